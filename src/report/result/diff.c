/* `diff` on two pictures, two folders or two recordings. */
#include "formats/source/color.h"
#include "report/result/parts.h"

#include <inttypes.h>

static void summarise_pair(json_t **result, const blitref_pair *pair) {
    const blitref_difference *d = &pair->difference;
    if (pair->problem)
        blitref_set_summary(result, "%s", pair->problem);
    else if (d->verdict == BLITREF_UNDETERMINED)
        blitref_set_summary(result,
                            "no picture could have failed: the mask, the tolerance and the outliers excuse "
                            "every pixel; narrow them");
    else if (d->verdict == BLITREF_DIFFERS)
        blitref_set_summary(result, "%" PRId64 " pixel%s", d->differing_pixels,
                            blitref_plural(d->differing_pixels));
    else if (d->max_error)
        blitref_set_summary(result, "within the %s", d->differing_pixels ? "outliers allowed" : "tolerance");
    else
        blitref_set_summary(result, "%s, in %" PRId64 " pixels%s",
                            pair->traits.exact ? "exact" : "within the loss of saving", d->compared_pixels,
                            pair->same_bytes ? " (the files have the same bytes)" : "");
}

json_t *blitref_pair_result(const blitref_pair *pair) {
    static const char *const states[] = {"compared", "sizes", "missing", "unreadable", "moving"};
    const blitref_difference *difference = &pair->difference;
    const bool compared = pair->state == BLITREF_PAIR_COMPARED;
    json_t *result = blitref_result_start(
        "pair", compared ? blitref_difference_json(difference)
                         : json_pack("{ss sn sn sn so}", "verdict", blitref_verdict_name(difference->verdict),
                                     "differing_pixels", "max_error", "rmse", "problem",
                                     blitref_text_json(pair->problem)));
    result = blitref_json_set(result, "state", json_string(states[pair->state]));
    if (pair->name)
        result = blitref_json_set(result, "name", blitref_text_json(pair->name));
    summarise_pair(&result, pair);
    if (!compared && pair->state != BLITREF_PAIR_SIZES)
        return result;
    result = blitref_json_merge(
        result, json_pack("{sb s[ii]}", "same_bytes", pair->same_bytes, "size", pair->width, pair->height));
    blitref_note_difference(&result, difference);
    blitref_add_traits(&result, &pair->traits);
    if (compared && difference->verdict == BLITREF_DIFFERS)
        blitref_add_note(&result, "next", "`blitref verify` on the same two pictures says why they differ");
    return result;
}

json_t *blitref_diff_result_of(const blitref_diff_result *found) {
    if (!found->folders)
        return blitref_pair_result(found->pairs);
    json_t *pairs = json_array();
    size_t absent = 0;
    for (const blitref_pair *pair = found->pairs; pair < found->pairs + found->count; pair++) {
        pairs = blitref_json_push(pairs, blitref_pair_result(pair));
        absent += pair->state == BLITREF_PAIR_MISSING || pair->state == BLITREF_PAIR_UNREADABLE;
    }
    /* clang-format off */
    json_t *result = blitref_result_start("folders", json_pack("{ss sI sI si so sI sI sI so}",
        "verdict", blitref_verdict_name(found->verdict),
        "differing_pixels", (json_int_t)found->differing_pixels,
        "compared_pixels", (json_int_t)found->compared_pixels,
        "max_error", found->max_error,
        "rmse", blitref_number_json(found->rmse),
        "passed", (json_int_t)found->passed,
        "failed", (json_int_t)found->failed,
        "undetermined", (json_int_t)found->undetermined,
        "pairs", pairs));
    /* clang-format on */
    char missing[64] = "", undetermined[64] = "";
    if (absent)
        snprintf(missing, sizeof missing, ", %zu missing or unreadable", absent);
    if (found->undetermined)
        snprintf(undetermined, sizeof undetermined, ", %zu undetermined", found->undetermined);
    blitref_set_summary(&result, "of %zu pair%s, %zu match, %zu differ%s%s", found->count,
                        blitref_plural((int64_t)found->count), found->passed, found->failed - absent, missing,
                        undetermined);
    return result;
}

static void summarise_recordings(json_t **result, const blitref_recording_difference *d) {
    if (d->differing_frames)
        blitref_set_summary(result, "%" PRId64 " of %" PRId64 " frames, %" PRId64 " pixels in all",
                            d->differing_frames, d->pair_count, d->differing_pixels);
    else if (d->verdict == BLITREF_DIFFERS)
        blitref_set_summary(result, "in timing alone, over %" PRId64 " frames", d->pair_count);
    else
        blitref_set_summary(result, "%" PRId64 " frame%s %s", d->pair_count,
                            d->pair_count == 1 ? " is" : "s are",
                            d->max_error ? "within the tolerance" : "the same");
}

static void note_side(json_t **result, const char *name, const blitref_source_info *source,
                      int64_t unpaired) {
    if (unpaired)
        blitref_add_note(result, "unseen", "not compared: %" PRId64 " frames that only %s covers", unpaired,
                         name);
    if (source->matrix_assumed)
        blitref_add_note(result, "colour", "%s has no colour tags: %s assumed", name,
                         blitref_matrix_name(source->matrix));
    blitref_note_source(result, name, source);
}

json_t *blitref_recordings_result(const blitref_recording_difference *d) {
    json_t *worst = d->max_error
                        ? json_pack("{sI sI so}", "reference", (json_int_t)d->pairs[d->worst].reference,
                                    "capture", (json_int_t)d->pairs[d->worst].capture, "difference",
                                    blitref_difference_json(&d->worst_difference))
                        : json_null();
    /* clang-format off */
    json_t *result = blitref_result_start("recordings", json_pack("{ss ss? sI si so sI sI s{sI sI sI} s{sI sI} so so so}",
        "verdict", blitref_verdict_name(d->verdict),
        "reason", d->reason,
        "differing_pixels", (json_int_t)d->differing_pixels,
        "max_error", d->max_error,
        "rmse", blitref_number_json(d->rmse),
        "frames", (json_int_t)d->pair_count,
        "differing_frames", (json_int_t)d->differing_frames,
        "timing", "offset", (json_int_t)d->offset, "dropped", (json_int_t)d->dropped, "repeated", (json_int_t)d->repeated,
        "not_compared", "reference", (json_int_t)d->reference_only, "capture", (json_int_t)d->capture_only,
        "worst", worst,
        "reference", blitref_source_json(&d->reference),
        "capture", blitref_source_json(&d->capture)));
    /* clang-format on */
    summarise_recordings(&result, d);
    if (d->reason)
        blitref_add_note(&result, "reason", "%s", d->reason);
    blitref_add_note(&result, "timing", "offset %" PRId64 ", %" PRId64 " dropped, %" PRId64 " repeated",
                     d->offset, d->dropped, d->repeated);
    note_side(&result, "the reference", &d->reference, d->reference_only);
    note_side(&result, "the capture", &d->capture, d->capture_only);
    if (!d->differing_frames)
        return result;
    blitref_add_note(&result, "worst", "frame %" PRId64 " against frame %" PRId64,
                     d->pairs[d->worst].reference, d->pairs[d->worst].capture);
    blitref_note_difference(&result, &d->worst_difference);
    blitref_add_note(&result, "next",
                     d->reference.lossy || d->capture.lossy
                         ? "one is lossy: `blitref verify` on the same two allows for that"
                         : "`blitref verify` on the same two says why they differ");
    return result;
}
