/* The page of `fit`. */
#include "report/page/page.h"

#include "verify/fit/model.h"

#include <math.h>
#include <string.h>

enum { MAX_PLOTTED = 72000, POINTS_IN_A_SEGMENT = 32 };

/* With enough keys any law passes through every sample, which shows nothing. */
static bool only_joins_samples(const blitref_fit *fit) {
    return fit->keys_proposed && fit->verdict == BLITREF_DIFFERS;
}

/* The curve from key to key, wherever the samples lie. A hold rises only at the very end of its segment. */
static json_t *law_json(blitref_page *page, const blitref_fit *fit) {
    const blitref_curve *curve = blitref_curves;
    while (strcmp(curve->name, fit->candidates->curve) != 0)
        curve++;
    json_t *line = blitref_points_json("The law", "line");
    const size_t count = fit->keys.count, skip = 1 + count * POINTS_IN_A_SEGMENT / MAX_PLOTTED;
    const int32_t parts = curve->law == BLITREF_FIT_EASED ? POINTS_IN_A_SEGMENT : 1;
    for (size_t i = 0; i < count; i += skip) {
        const blitref_fit_key from = fit->keys.items[i], to = fit->keys.items[i + (i + 1 < count)];
        blitref_points_add(page, line, from.t, from.value);
        for (int32_t part = 1; part < parts && to.t > from.t; part++) {
            const double t = from.t + (to.t - from.t) * part / parts;
            blitref_points_add(page, line, t, blitref_curve_between(curve, from, to, t));
        }
        if (curve->law == BLITREF_FIT_HOLD)
            blitref_points_add(page, line, to.t, from.value);
    }
    return line;
}

static double sample_at(const void *fit, int64_t index) {
    return ((const blitref_fit *)fit)->samples[index].measured;
}

static void add_samples_alone(blitref_page *page, const blitref_fit *fit) {
    blitref_page_push(
        page, "charts",
        json_pack("{ss ss si s[o]}", "title", "The samples", "unit", "sample", "height", 340, "series",
                  blitref_series_json("Measured", "dots", 0, (int64_t)fit->sample_count, sample_at, fit)));
}

/* A sample that the law does not explain has no time of its own, and is drawn a tick after the one before. */
static void add_chart(blitref_page *page, const blitref_fit *fit) {
    json_t *declared = law_json(page, fit), *keys = blitref_points_json("Key", "keys");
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
    }
    for (size_t i = 0; i < fit->keys.count; i += 1 + fit->keys.count / MAX_PLOTTED)
        blitref_points_add(page, keys, fit->keys.items[i].t, fit->keys.items[i].value);
    blitref_page_push(page, "charts",
                      json_pack("{ss ss si s[oooo] s[o]}", "title", "Declared against measured", "unit",
                                "tick", "height", 340, "series", declared, keys, measured, stray, "marks",
                                skips));
}

blitref_status blitref_report_fit(const char *path, const blitref_fit *fit, const char *name,
                                  blitref_error *err) {
    blitref_page page = blitref_page_start("fit");
    blitref_page_subject(&page, "series", name);
    blitref_page_add_result_and_tables(&page, blitref_fit_result(fit));
    (only_joins_samples(fit) ? add_samples_alone : add_chart)(&page, fit);
    return blitref_page_write(&page, BLITREF_OK, path, err);
}
