#include "report/result/parts.h"
#include "verify/compare/compare.h"
#include "verify/suite/case.h"

#include <inttypes.h>

enum { STRAYS_SHOWN = 10 };

static json_t *findings_json(const blitref_findings *findings, bool with_cause) {
    json_t *array = json_array();
    for (size_t i = 0; i < findings->count; i++) {
        const blitref_finding *finding = &findings->items[i];
        json_t *row = json_pack("{ss? so so}", "cause", with_cause ? blitref_cause_name(finding->kind) : NULL,
                                "element", blitref_text_json(finding->element), "text",
                                blitref_text_json(finding->text));
        array = blitref_json_push(array, blitref_json_optional(row, "cause"));
    }
    return array;
}

static json_t *figures_json(const blitref_case_result *result) {
    if (!result->measured)
        return json_object();
    return json_pack("{sI si so ss}", "differing_pixels", (json_int_t)result->differing_pixels, "max_error",
                     result->max_error, "rmse", blitref_number_json(result->rmse), "spread",
                     blitref_spread_name(result->spread));
}

static json_t *unseen_json(const blitref_case_result *result) {
    json_t *spans = json_array();
    for (size_t i = 0; i < result->unseen_count; i++)
        spans = blitref_json_push(spans, json_pack("[oo]", blitref_number_json(result->unseen[i][0]),
                                                   blitref_number_json(result->unseen[i][1])));
    return spans;
}

static void describe_case(json_t **result, const blitref_case_result *c) {
    const char *cause = c->causes.count ? c->causes.items[0].text : NULL, *reason = c->given->reason;
    const bool expected = c->outcome == BLITREF_CASE_EXPECTED;
    if (c->note || cause)
        blitref_set_summary(result, "%s", c->note ? c->note : cause);
    else if (c->verdict == BLITREF_DIFFERS)
        blitref_set_summary(result, "%" PRId64 " pixels differ, by up to %d: %s", c->differing_pixels,
                            c->max_error, blitref_spread_name(c->spread));
    else
        blitref_set_summary(result, "%s", blitref_case_outcome_name(c->outcome));
    if (c->note)
        blitref_add_note(result, "note", "%s", c->note);
    if (cause && !expected)
        blitref_add_note(result, "cause", "%s", cause);
    if (reason && c->outcome != BLITREF_CASE_PASSED)
        blitref_add_note(result, "expected", "%s%s", expected ? "" : "something else: ", reason);
    if (c->assumptions.count)
        blitref_add_note(result, "assumed", "%s%s", c->assumptions.items[0].text,
                         c->assumptions.count > 1 ? ", and more that --json lists" : "");
    if (c->traits.width)
        blitref_add_traits(result, &c->traits);
}

static json_t *case_json(const blitref_case_result *c) {
    const blitref_case *item = c->given;
    /* clang-format off */
    json_t *result = blitref_result_start("case", json_pack("{so ss ss ss so so so so so so sn sb so sb sb}",
        "name", blitref_text_json(item->name),
        "outcome", blitref_case_outcome_name(c->outcome),
        "verdict", blitref_verdict_name(c->verdict),
        "expect", blitref_verdict_name(item->expect),
        "reason", blitref_text_json(item->reason),
        "note", blitref_text_json(c->note),
        "t", c->has_time ? blitref_number_json(c->time) : json_null(),
        "causes", findings_json(&c->causes, true),
        "blind_spots", findings_json(&c->blind_spots, true),
        "assumptions", findings_json(&c->assumptions, false),
        "capture",
        "cut_off", c->cut_off,
        "unseen_ticks", unseen_json(c),
        "moving", c->moving,
        "has_scene", item->scene != NULL));
    /* clang-format on */
    describe_case(&result, c);
    return blitref_json_merge(result, figures_json(c));
}

json_t *blitref_suite_result_of(const blitref_suite_result *found) {
    const blitref_suite *suite = found->suite;
    json_t *cases = json_array(), *strays = json_array();
    for (size_t i = 0; i < found->count; i++)
        cases = blitref_json_push(cases, case_json(&found->cases[i]));
    for (size_t i = 0; i < suite->stray_count; i++)
        strays = blitref_json_push(strays, blitref_text_json(suite->strays[i]));
    /* clang-format off */
    json_t *result = blitref_result_start("suite", json_pack("{ss sI sI sI so so}",
        "verdict", blitref_verdict_name(found->verdict),
        "passed", (json_int_t)found->passed,
        "failed", (json_int_t)found->failed,
        "undetermined", (json_int_t)found->undetermined,
        "cases", cases,
        "strays", strays));
    /* clang-format on */
    char shard[96] = "";
    if (found->count < suite->count)
        snprintf(shard, sizeof shard, "; this shard holds %zu of the %zu cases", found->count, suite->count);
    blitref_set_summary(&result, "%zu passed, %zu failed, %zu undetermined%s", found->passed, found->failed,
                        found->undetermined, shard);
    for (size_t i = 0; i < suite->stray_count && i < STRAYS_SHOWN; i++)
        blitref_add_note(&result, "strays", "not checked: %s names no one screen", suite->strays[i]);
    blitref_note_the_rest(&result, "strays", (int64_t)suite->stray_count, STRAYS_SHOWN);
    return result;
}
