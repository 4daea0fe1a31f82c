#include "verify/recording/review.h"

#include "base/array.h"

#include <stdlib.h>

blitref_status blitref_review_blame(blitref_review *review, blitref_cause cause, blitref_frame_span span,
                                    blitref_error *err) {
    blitref_recording *result = review->result;
    const size_t count = result->causes.count;
    size_t causes = count, spans = count;
    if (!cause.sentence || BLITREF_RESERVE(result->causes.items, causes, count + 1, err) != BLITREF_OK ||
        BLITREF_RESERVE(result->spans, spans, count + 1, err) != BLITREF_OK) {
        free(cause.sentence);
        return blitref_fail_memory(err);
    }
    for (size_t i = 0; i < count; i++)
        cause.group = blitref_max(cause.group, result->causes.items[i].group + 1);
    cause.box = blitref_image_box(&review->tracker.whole.image);
    result->causes.items[count] = cause;
    result->spans[result->causes.count++] = span;
    return BLITREF_OK;
}

blitref_status blitref_review_span(blitref_review *review, blitref_frame_test test, blitref_frame_span *span,
                                   blitref_error *err) {
    *span = (blitref_frame_span){0, review->result->frame_count - 1};
    for (bool holds = false; !holds && span->first < span->last; span->first += !holds)
        BLITREF_TRY(test.holds(review, test.context, span->first, &holds, err));
    for (bool holds = false; !holds && span->first < span->last; span->last -= !holds)
        BLITREF_TRY(test.holds(review, test.context, span->last, &holds, err));
    return BLITREF_OK;
}

void blitref_forget_slips(blitref_recording *recording) {
    recording->timing.dropped = recording->timing.repeated = 0;
    recording->timing.possible_speed = 0;
    for (int64_t i = 0; i < recording->frame_count; i++) {
        recording->frames[i].dropped = 0;
        recording->frames[i].repeated = false;
    }
}

double blitref_recording_due(const blitref_recording *recording, int64_t frame) {
    const double seconds = recording->frames[frame].seconds - recording->frames[0].seconds;
    return recording->steady
               ? round((recording->timing.offset + recording->timing.rate * seconds) * 1e6) / 1e6
               : recording->frames[frame].t;
}

void blitref_recording_free(blitref_recording *recording) {
    if (!recording)
        return;
    free(recording->frames);
    free(recording->spans);
    free(recording->readings.items);
    blitref_causes_free(&recording->causes);
    blitref_blind_spots_free(&recording->blind_spots);
    blitref_caveats_free(&recording->caveats);
    *recording = (blitref_recording){0};
}
