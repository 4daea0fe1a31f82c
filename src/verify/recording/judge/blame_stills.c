/* The causes of a still that were found, with their spans. */
#include "base/array.h"
#include "verify/recording/judge/blame.h"

#include <stdlib.h>

static blitref_status shows_at(blitref_review *review, const void *context, int64_t frame, bool *shows,
                               blitref_error *err) {
    const blitref_cause *cause = context;
    const blitref_recording *result = review->result;
    blitref_tracker *tracker = &review->tracker;
    *shows =
        !result->frames[frame].outside && (result->frames[frame].wrong || (result->steady && cause->mistake));
    if (!*shows || !cause->mistake)
        return BLITREF_OK;
    const double t = blitref_recording_due(result, frame);
    BLITREF_TRY(blitref_view_paint(&tracker->whole, t, NULL, err));
    BLITREF_TRY(blitref_draw_causes(review->scene, t, cause, 1, &tracker->frame, err));
    BLITREF_TRY(blitref_sample_frame(&tracker->scratch, &tracker->frame, 1, err));
    *shows = blitref_apart(&tracker->scratch, &tracker->whole.image) > 0;
    return BLITREF_OK;
}

static blitref_status is_wrong(blitref_review *review, const void *context, int64_t frame, bool *wrong,
                               blitref_error *err) {
    (void)context;
    (void)err;
    *wrong = review->result->frames[frame].wrong;
    return BLITREF_OK;
}

blitref_status blitref_blame_stills(blitref_review *review, blitref_stills_found *found, blitref_error *err) {
    blitref_recording *result = review->result;
    result->causes = found->causes;
    found->causes = (blitref_causes){0};
    result->spans = calloc(result->causes.count + 1, sizeof *result->spans);
    if (!result->spans)
        return blitref_fail_memory(err);
    for (size_t i = 0; i < result->causes.count; i++)
        BLITREF_TRY(blitref_review_span(review, (blitref_frame_test){shows_at, &result->causes.items[i]},
                                        &result->spans[i], err));
    if (found->complete && (result->causes.count || !result->wrong_frames))
        return BLITREF_OK;
    for (size_t i = 0; i < result->causes.count; i++)
        if (result->causes.items[i].kind == BLITREF_CAUSE_UNEXPLAINED)
            return BLITREF_OK;
    blitref_cause rest = {BLITREF_CAUSE_UNEXPLAINED, .hint = "Verify one of those frames as a still."};
    blitref_frame_span span;
    BLITREF_TRY(blitref_review_span(review, (blitref_frame_test){is_wrong}, &span, err));
    rest.sentence = blitref_format("Some frames are wrong in a way that no known cause explains.");
    return blitref_review_blame(review, rest, span, err);
}
