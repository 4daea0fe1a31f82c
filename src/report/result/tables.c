/* The lists of a document as tables, which the text and the page both show. This reads only the document. */
#include "report/result/result.h"

static json_t *figure_cell(const json_t *item, const char *field, int decimals, const char *unit) {
    json_t *value = json_object_get(item, field);
    return json_is_number(value)
               ? json_pack("{so sO}", "text",
                           blitref_phrase("%.*f%s", decimals, json_number_value(value), unit), "rank", value)
               : json_null();
}

static json_t *verdict_cell(const char *verdict, const char *word) {
    const int rank = strcmp(verdict, "differs") == 0 ? 0 : strcmp(verdict, "match") == 0 ? 2 : 1;
    return json_pack("{ss ss si}", "verdict", verdict, "word", word, "rank", rank);
}

static json_t *spread_cell(const json_t *item) {
    return blitref_text_json(blitref_text_is(item, "verdict", "differs") &&
                                     !blitref_text_is(item, "spread", "none")
                                 ? blitref_text_at(item, "spread")
                                 : NULL);
}

static json_t *table_of(json_t *title, json_t *columns, const json_t *items,
                        json_t *(*row_of)(const json_t *item)) {
    json_t *rows = json_array();
    for (size_t i = 0; i < json_array_size(items); i++)
        rows = blitref_json_push(rows, row_of(json_array_get(items, i)));
    return json_pack("{so so so}", "title", title, "columns", columns, "rows", rows);
}

static json_t *pair_row(const json_t *pair) {
    const bool absent =
        blitref_text_is(pair, "state", "missing") || blitref_text_is(pair, "state", "unreadable");
    const char *verdict = blitref_text_at(pair, "verdict");
    const bool figures_say_it =
        blitref_text_is(pair, "state", "compared") && strcmp(verdict, "undetermined") != 0;
    json_t *cells =
        json_pack("[Oooooo]", json_object_get(pair, "name"),
                  verdict_cell(verdict, absent ? blitref_text_at(pair, "state") : verdict),
                  figure_cell(pair, "differing_pixels", 0, ""), figure_cell(pair, "max_error", 0, ""),
                  figure_cell(pair, "rmse", 3, ""), spread_cell(pair));
    return figures_say_it ? json_pack("{so}", "cells", cells)
                          : json_pack("{so s[{ss sO}]}", "cells", cells, "notes", "label", "note", "text",
                                      json_object_get(pair, "summary"));
}

/* Its colour says whether the case passes, and its word what was found. */
static json_t *outcome_cell(const json_t *item) {
    const char *verdict = blitref_text_at(item, "verdict"), *outcome = blitref_text_at(item, "outcome");
    if (strcmp(outcome, "expected") == 0)
        return verdict_cell("match", strcmp(verdict, "differs") == 0 ? "differs (expected)"
                                                                     : "undetermined (expected)");
    const bool plain = strcmp(outcome, "passed") == 0 || strcmp(outcome, "failed") == 0 ||
                       strcmp(outcome, "undetermined") == 0;
    return plain ? verdict_cell(verdict, verdict) : verdict_cell("differs", outcome);
}

static json_t *first_cause_cell(const json_t *item) {
    const json_t *first = blitref_item_at(item, "causes", 0);
    const char *element = blitref_text_at(first, "element");
    const double pixels = blitref_number_at(item, "differing_pixels");
    if (first)
        return blitref_phrase("%s%s%s", blitref_text_at(first, "cause"), element ? " " : "",
                              element ? element : "");
    return pixels > 0 && blitref_text_is(item, "verdict", "differs")
               ? blitref_phrase("%.0f pixel%s", pixels, blitref_plural((int64_t)pixels))
               : json_null();
}

static json_t *case_row(const json_t *item) {
    const size_t spots = json_array_size(json_object_get(item, "blind_spots"));
    const bool sought = blitref_true_at(item, "has_scene") && !blitref_text_is(item, "verdict", "differs");
    return json_pack(
        "{s[Ooooo] sO}", "cells", json_object_get(item, "name"), outcome_cell(item), first_cause_cell(item),
        spread_cell(item),
        sought ? json_pack("{so sI}", "text", blitref_phrase("%zu", spots), "rank", (json_int_t)spots)
               : json_null(),
        "notes", json_object_get(item, "notes"));
}

static json_t *source_row(const json_t *item) {
    return json_pack(
        "{s[Oooooo]}", "cells", json_object_get(item, "name"), figure_cell(item, "frames", 0, ""),
        figure_cell(item, "seconds", 2, ""), figure_cell(item, "moving_percent", 1, "%"),
        figure_cell(item, "longest_frozen_seconds", 2, " s"), figure_cell(item, "distinct_states", 0, ""));
}

static double tick_of(const json_t *stretch, size_t end) {
    return json_number_value(blitref_item_at(stretch, "ticks", end));
}

static json_t *stretch_row(const json_t *s) {
    const bool hold = json_object_get(s, "right") != NULL;
    const bool right = hold ? blitref_true_at(s, "right") : !blitref_true_at(s, "lacks_states");
    return json_pack(
        "{s[soooo]}", "cells", hold ? "hold" : "ramp",
        blitref_phrase("%g to %g", tick_of(s, 0), tick_of(s, 1)),
        hold ? figure_cell(s, "declared_seconds", 2, " s") : figure_cell(s, "declared_states", 0, " states"),
        hold ? figure_cell(s, "shown_seconds", 2, " s") : figure_cell(s, "shown_states", 0, " states"),
        verdict_cell(right ? "match" : "differs", right  ? "as declared"
                                                  : hold ? "not as declared"
                                                         : "lacks states"));
}

/* Its holds and its ramps, merged in order of time. */
static json_t *stretches_table(const json_t *source, const json_t *against) {
    json_t *stretches = json_array();
    size_t holds = 0, ramps = 0;
    for (json_t *hold, *ramp; (hold = blitref_item_at(against, "holds", holds)) !=
                              (ramp = blitref_item_at(against, "ramps", ramps));) {
        const bool hold_first = hold && (!ramp || tick_of(hold, 0) < tick_of(ramp, 0));
        stretches = blitref_json_push(stretches, json_incref(hold_first ? hold : ramp));
        holds += hold_first;
        ramps += !hold_first;
    }
    json_t *table = stretches
                        ? table_of(blitref_phrase("%s, from tick %g: %s", blitref_text_at(source, "name"),
                                                  blitref_number_at(against, "offset"),
                                                  blitref_text_at(against, "summary")),
                                   json_pack("[sssss]", "stretch", "ticks", "declared", "shown", "verdict"),
                                   stretches, stretch_row)
                        : NULL;
    json_decref(stretches);
    return table;
}

static json_t *motion_tables(const json_t *result) {
    json_t *several = json_object_get(result, "sources");
    json_t *sources = several ? json_incref(several) : json_pack("[O]", result);
    json_t *tables = sources
                         ? json_pack("[o]", table_of(json_string("Sources"),
                                                     json_pack("[ssssss]", "source", "frames", "seconds",
                                                               "moving", "longest frozen", "distinct states"),
                                                     sources, source_row))
                         : NULL;
    for (size_t i = 0; i < json_array_size(sources); i++) {
        const json_t *source = json_array_get(sources, i),
                     *against = json_object_get(source, "against_scene");
        if (against)
            tables = blitref_json_push(tables, stretches_table(source, against));
    }
    json_decref(sources);
    return tables;
}

static json_t *segment_row(const json_t *s) {
    double ends[4];
    for (size_t i = 0; i < 4; i++)
        ends[i] = json_number_value(blitref_item_at(s, i < 2 ? "from" : "to", i % 2));
    const double times = blitref_number_at(s, "modal_count");
    return json_pack("{s[oooo]}", "cells",
                     blitref_phrase("%g:%g to %g:%g", ends[0], ends[1], ends[2], ends[3]),
                     figure_cell(s, "samples", 0, ""), figure_cell(s, "predicted_step", 2, ""),
                     times > 0 ? blitref_phrase("%g (%.0f time%s)", blitref_number_at(s, "modal_step"), times,
                                                blitref_plural((int64_t)times))
                               : json_null());
}

static json_t *law_row(const json_t *c) {
    return json_pack("{s[OOooo]}", "cells", json_object_get(c, "curve"), json_object_get(c, "rounding"),
                     figure_cell(c, "explained", 0, ""), figure_cell(c, "skipped", 0, ""),
                     figure_cell(c, "evidence_bits", 0, ""));
}

static json_t *fit_tables(const json_t *result) {
    if (blitref_true_at(result, "keys_proposed") && blitref_text_is(result, "law", "none"))
        return json_array();
    json_t *best = json_array(), *candidate;
    for (size_t i = 0; (candidate = blitref_item_at(result, "candidates", i)); i++) {
        size_t first = 0;
        while (!blitref_text_is(blitref_item_at(result, "candidates", first), "law",
                                blitref_text_at(candidate, "law")))
            first++;
        if (first == i)
            best = blitref_json_push(best, json_incref(candidate));
    }
    json_t *tables =
        best ? json_pack("[oo]",
                         table_of(json_string("Segments"),
                                  json_pack("[ssss]", "segment", "samples", "predicted step", "modal step"),
                                  json_object_get(result, "segments"), segment_row),
                         table_of(json_string("Laws"),
                                  json_pack("[sssss]", "best of each law", "rounding", "explained", "skipped",
                                            "evidence, bits"),
                                  best, law_row))
             : NULL;
    json_decref(best);
    return tables;
}

json_t *blitref_result_tables(const json_t *result) {
    if (blitref_text_is(result, "kind", "folders"))
        return json_pack(
            "[o]", table_of(json_string("Pairs"),
                            json_pack("[ssssss]", "picture", "verdict", "pixels", "max", "RMSE", "error"),
                            json_object_get(result, "pairs"), pair_row));
    if (blitref_text_is(result, "kind", "suite"))
        return json_pack(
            "[o]", table_of(json_string("Cases"),
                            json_pack("[sssss]", "case", "verdict", "first cause", "error", "blind spots"),
                            json_object_get(result, "cases"), case_row));
    if (blitref_text_is(result, "kind", "motion"))
        return motion_tables(result);
    return blitref_text_is(result, "kind", "fit") ? fit_tables(result) : json_array();
}
