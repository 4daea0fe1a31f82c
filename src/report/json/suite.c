#include "report/json/json.h"
#include "verify/compare/compare.h"
#include "verify/suite/case.h"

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

static json_t *case_json(const blitref_case_result *result) {
    const blitref_case *item = result->given;
    /* clang-format off */
    json_t *object = json_pack("{so ss ss ss so so so so so so so sb so so}",
        "name", blitref_text_json(item->name),
        "outcome", blitref_case_outcome_name(result->outcome),
        "verdict", blitref_verdict_name(result->verdict),
        "expect", blitref_verdict_name(item->expect),
        "reason", blitref_text_json(item->reason),
        "note", blitref_text_json(result->note),
        "t", result->has_time ? blitref_number_json(result->time) : json_null(),
        "causes", findings_json(&result->causes, true),
        "blind_spots", findings_json(&result->blind_spots, true),
        "assumptions", findings_json(&result->assumptions, false),
        "capture", result->traits.width ? blitref_capture_traits_json(&result->traits) : json_null(),
        "cut_off", result->cut_off,
        "unseen_ticks", unseen_json(result),
        "moving", json_boolean(result->moving));
    /* clang-format on */
    return blitref_json_merge(object, figures_json(result));
}

json_t *blitref_suite_json(const blitref_suite_result *result) {
    json_t *cases = json_array(), *strays = json_array();
    for (size_t i = 0; i < result->count; i++)
        cases = blitref_json_push(cases, case_json(&result->cases[i]));
    for (size_t i = 0; i < result->suite->stray_count; i++)
        strays = blitref_json_push(strays, blitref_text_json(result->suite->strays[i]));
    /* clang-format off */
    return json_pack("{ss sI sI sI so so}",
        "verdict", blitref_verdict_name(result->verdict),
        "passed", (json_int_t)result->passed,
        "failed", (json_int_t)result->failed,
        "undetermined", (json_int_t)result->undetermined,
        "cases", cases,
        "strays", strays);
    /* clang-format on */
}
