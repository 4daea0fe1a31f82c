/* Verifying a recording. One pass follows it along the timeline (follow.c). What is left of it then, a few
 * bytes a frame and some samples, is read for its clock (timing.c) and, where something is wrong, tried
 * against other laws of motion (laws.c) and against the causes of a still (stills.c). */
#ifndef BLITREF_VERIFY_RECORDING_REVIEW_H
#define BLITREF_VERIFY_RECORDING_REVIEW_H

#include "verify/recording/track/kept.h"

#include <math.h>

/* Sees each frame once it has been tracked. */
typedef struct blitref_frame_watcher {
    blitref_status (*see)(void *context, const blitref_tracker *tracker, bool same, blitref_error *err);
    void *context;
} blitref_frame_watcher;

typedef struct blitref_review {
    const blitref_scene *scene;
    blitref_recording_options options;
    blitref_frame_watcher watcher;
    blitref_recording *result;
    blitref_tracker tracker;
    blitref_kept_frames samples;
    uint8_t *ignore;
    double quantizer; /* the mean over the frames */
} blitref_review;

/* Takes over `sentence`; NULL is a failure to allocate it. */
blitref_status blitref_review_blame(blitref_review *review, blitref_cause cause, blitref_frame_span span,
                                    blitref_error *err);

/* Ticks from the first frame to this one, at the scene's rate. */
static inline double blitref_elapsed(const blitref_review *review, int64_t frame) {
    const blitref_recorded_frame *frames = review->result->frames;
    return round((frames[frame].seconds - frames[0].seconds) * review->tracker.desc.rate * 1e6) / 1e6;
}

/* The tick of the first frame, as this one has it. */
static inline double blitref_offset_at(const blitref_review *review, int64_t frame) {
    return review->result->frames[frame].t - blitref_elapsed(review, frame);
}

/* For drops and repeats that a cause has shown to be its own doing. */
void blitref_forget_slips(blitref_recording *recording);

typedef struct blitref_clock_reading {
    int64_t first_change; /* -1: the picture never changes */
    double unit;          /* ticks from one frame to the next, as a rule, but at least one */
    double usual_offset;  /* the median over the frames that change */
    int64_t slips;        /* frames that the clock did not lead to */
    bool uneven;          /* it slips often or far: worth trying other laws */
    bool wrong_speed, lacks_states;
    bool straight; /* it keeps closely to that wrong speed, so no other law need be tried */
    /* The worst stall, leap or wrong hold that is too long to be the capture's; empty if there is none. */
    blitref_frame_span fault;
    double fault_ticks; /* how far the clock gains there; negative if it loses */
    bool fault_in_hold;
} blitref_clock_reading;

typedef struct blitref_frame_test {
    blitref_status (*holds)(blitref_review *review, const void *context, int64_t frame, bool *holds,
                            blitref_error *err);
    const void *context;
} blitref_frame_test;

/* From the first frame for which the test holds to the last. */
blitref_status blitref_review_span(blitref_review *review, blitref_frame_test test, blitref_frame_span *span,
                                   blitref_error *err);

#endif
