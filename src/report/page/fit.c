/* The page of `fit`. */
#include "report/page/page.h"

#include "report/json/json.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { MAX_SEGMENT_ROWS = 5000, MAX_PLOTTED = 72000 };

static void add_verdict(blitref_page *page, const blitref_fit *fit) {
    const blitref_fit_candidate *best = fit->candidates;
    const bool rounds = strcmp(best->rounding, "none") != 0;
    json_t *how = blitref_phrase("the law `%s`%s%s explains %" PRId64 " of %zu samples.", best->curve,
                                 !rounds                               ? ""
                                 : strcmp(best->rounding, "down") == 0 ? ", rounded down"
                                                                       : ", rounded to nearest",
                                 rounds ? "," : "", best->explained, fit->sample_count);
    if (fit->verdict == BLITREF_MATCH) {
        blitref_page_verdict(page, fit->verdict, json_incref(how));
        blitref_page_set(page, "verdict_word", json_string(blitref_fit_law_name(fit->law)));
    } else {
        blitref_page_verdict(page, fit->verdict,
                             json_string(fit->verdict == BLITREF_DIFFERS
                                             ? "No law explains the series."
                                             : "These samples cannot tell the laws from chance; measure more "
                                               "ticks between the keys."));
        blitref_page_set(page, "detail", how ? blitref_phrase("At best, %s", json_string_value(how)) : NULL);
    }
    json_decref(how);
    blitref_page_fact(page, "Samples", json_integer((json_int_t)fit->sample_count));
    blitref_page_fact(page, fit->keys_proposed ? "Keys, as proposed" : "Keys",
                      json_integer((json_int_t)fit->keys.count));
    blitref_page_fact(page, "Ticks skipped", json_integer(best->skipped));
    blitref_page_fact(page, "Ticks repeated", json_integer(best->repeated));
    blitref_page_fact(page, "Clock phase", blitref_phrase("%.4g", best->phase));
    blitref_page_fact(page, "Evidence", blitref_phrase("%.0f bits", best->evidence));
}

/* A sample that the law does not explain has no time of its own, and is drawn a tick after the one before. */
static void add_chart(blitref_page *page, const blitref_fit *fit) {
    json_t *declared = blitref_points_json("Predicted", "line"), *keys = blitref_points_json("Key", "keys");
    json_t *measured = blitref_points_json("Measured", "dots"),
           *stray = blitref_points_json("Not explained", "crosses");
    json_t *skips = blitref_marks_json("Skipped ticks", "drop");
    const size_t step = 1 + fit->sample_count / MAX_PLOTTED;
    double t = fit->keys.count ? fit->keys.items[0].t - 1 : -1, explained_at = NAN;
    for (size_t i = 0; i < fit->sample_count; i++) {
        const blitref_fit_sample *sample = &fit->samples[i];
        const bool explained = !isnan(sample->t);
        if (explained && sample->t - explained_at > 1.5)
            blitref_marks_add(page, skips, (sample->t + t) / 2, (sample->t + t) / 2);
        explained_at = sample->t;
        t = explained ? sample->t : t + 1;
        if (i % step)
            continue;
        blitref_points_add(page, explained ? measured : stray, t, sample->measured);
        if (explained)
            blitref_points_add(page, declared, t, sample->predicted);
    }
    for (size_t i = 0; i < fit->keys.count; i += 1 + fit->keys.count / MAX_PLOTTED)
        blitref_points_add(page, keys, fit->keys.items[i].t, fit->keys.items[i].value);
    blitref_page_push(page, "charts",
                      json_pack("{ss ss si s[oooo] s[o]}", "title", "Declared against measured", "unit",
                                "tick", "height", 340, "series", declared, keys, measured, stray, "marks",
                                skips));
}

static void add_tables(blitref_page *page, const blitref_fit *fit) {
    json_t *segments = json_array(), *laws = json_array();
    for (size_t i = 0; i < fit->segment_count && i < MAX_SEGMENT_ROWS; i++) {
        const blitref_fit_segment *s = &fit->segments[i];
        segments = blitref_json_push(
            segments,
            json_pack("{s[oIooI]}", "cells",
                      blitref_phrase("%g:%g to %g:%g", s->from.t, s->from.value, s->to.t, s->to.value),
                      (json_int_t)s->samples, blitref_number_json(s->predicted_step),
                      blitref_number_json(s->modal_count ? s->modal_step : NAN), (json_int_t)s->modal_count));
    }
    for (const blitref_fit_candidate *c = fit->candidates; c < fit->candidates + fit->candidate_count; c++)
        laws =
            blitref_json_push(laws, json_pack("{s[sssIIo]}", "cells", c->curve, blitref_fit_law_name(c->law),
                                              c->rounding, (json_int_t)c->explained, (json_int_t)c->skipped,
                                              blitref_number_json(round(c->evidence))));
    blitref_page_push(page, "tables",
                      json_pack("{ss ss? s[sssss] so}", "title", "Segments", "note",
                                fit->segment_count > MAX_SEGMENT_ROWS ? "Only the first are listed." : NULL,
                                "columns", "Keys", "Samples", "Predicted step", "Modal step", "Times", "rows",
                                segments));
    blitref_page_push(
        page, "tables",
        json_pack("{ss so s[ssssss] so}", "title", "Laws tried", "note",
                  blitref_phrase("Best first. A hold could give only %" PRId64 " values.", fit->hold_values),
                  "columns", "Curve", "Law", "Rounding", "Explained", "Skipped", "Evidence, bits", "rows",
                  laws));
}

blitref_status blitref_report_fit(const char *path, const blitref_fit *fit, const char *name,
                                  blitref_error *err) {
    blitref_page page = blitref_page_start("fit");
    blitref_page_subject(&page, "series", name);
    blitref_page_add_result(&page, blitref_fit_json(fit));
    add_verdict(&page, fit);
    add_chart(&page, fit);
    add_tables(&page, fit);
    return blitref_page_write(&page, BLITREF_OK, path, err);
}
