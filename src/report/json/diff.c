#include "report/json/json.h"

static json_t *figures_json(const blitref_pair *pair) {
    if (pair->state == BLITREF_PAIR_COMPARED)
        return blitref_difference_json(&pair->difference);
    return json_pack("{ss sn sn sn so}", "verdict", blitref_verdict_name(pair->difference.verdict),
                     "differing_pixels", "max_error", "rmse", "problem", blitref_text_json(pair->problem));
}

static json_t *pair_json(const blitref_pair *pair) {
    static const char *const states[] = {"compared", "sizes", "missing", "unreadable", "moving"};
    json_t *object = pair->name ? json_pack("{so}", "name", blitref_text_json(pair->name)) : json_object();
    object = blitref_json_merge(object, figures_json(pair));
    object = blitref_json_merge(object, json_pack("{ss}", "state", states[pair->state]));
    if (pair->state != BLITREF_PAIR_COMPARED && pair->state != BLITREF_PAIR_SIZES)
        return object;
    return blitref_json_merge(object,
                              json_pack("{sb s[ii] so}", "same_bytes", pair->same_bytes, "size", pair->width,
                                        pair->height, "capture", blitref_capture_traits_json(&pair->traits)));
}

json_t *blitref_diff_json(const blitref_diff_result *result) {
    if (!result->folders)
        return pair_json(result->pairs);
    json_t *pairs = json_array();
    for (size_t i = 0; i < result->count; i++)
        pairs = blitref_json_push(pairs, pair_json(&result->pairs[i]));
    /* clang-format off */
    return json_pack("{ss sI sI si so sI sI sI so}",
        "verdict", blitref_verdict_name(result->verdict),
        "differing_pixels", (json_int_t)result->differing_pixels,
        "compared_pixels", (json_int_t)result->compared_pixels,
        "max_error", result->max_error,
        "rmse", blitref_number_json(result->rmse),
        "passed", (json_int_t)result->passed,
        "failed", (json_int_t)result->failed,
        "undetermined", (json_int_t)result->undetermined,
        "pairs", pairs);
    /* clang-format on */
}

json_t *blitref_recording_difference_json(const blitref_recording_difference *d) {
    json_t *worst = d->max_error
                        ? json_pack("{sI sI so}", "reference", (json_int_t)d->pairs[d->worst].reference,
                                    "capture", (json_int_t)d->pairs[d->worst].capture, "difference",
                                    blitref_difference_json(&d->worst_difference))
                        : json_null();
    return json_pack(
        "{ss ss? sI si so sI sI s{sI sI sI} s{sI sI} so so so}", "verdict", blitref_verdict_name(d->verdict),
        "reason", d->reason, "differing_pixels", (json_int_t)d->differing_pixels, "max_error", d->max_error,
        "rmse", blitref_number_json(d->rmse), "frames", (json_int_t)d->pair_count, "differing_frames",
        (json_int_t)d->differing_frames, "timing", "offset", (json_int_t)d->offset, "dropped",
        (json_int_t)d->dropped, "repeated", (json_int_t)d->repeated, "not_compared", "reference",
        (json_int_t)d->reference_only, "capture", (json_int_t)d->capture_only, "worst", worst, "reference",
        blitref_source_json(&d->reference), "capture", blitref_source_json(&d->capture));
}
