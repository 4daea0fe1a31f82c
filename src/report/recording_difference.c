#include "report/compare.h"
#include "report/time.h"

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
