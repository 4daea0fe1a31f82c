/* The few frames that are kept from a recording of any length, for experiments once it has ended. */
#ifndef BLITREF_VERIFY_RECORDING_KEPT_H
#define BLITREF_VERIFY_RECORDING_KEPT_H

#include "verify/recording/track/track.h"

enum {
    BLITREF_POOL = 16,
    BLITREF_WHOLE_POOL = 4,
    BLITREF_MAX_KEPT = 3 * BLITREF_POOL + BLITREF_WHOLE_POOL + 1
};

typedef struct blitref_kept {
    int64_t frame;
    double shown; /* the time at which the tracker drew it */
    double quantizer;
    blitref_image probe;
    blitref_image whole; /* no pixels, but in two of the pools */
} blitref_kept;

/* An even spread of the frames that it is offered. */
typedef struct blitref_pool {
    blitref_kept items[BLITREF_POOL];
    size_t count;
    int64_t offered;
    int32_t halvings;
} blitref_pool;

/* It starts zeroed. */
typedef struct blitref_kept_frames {
    blitref_pool opening, moving, troubled, whole;
    blitref_kept worst;
    float worst_error;
    int64_t stalled;
    double last_shown;
    /* Set by blitref_kept_frames_gather: all of those that are judged, each once, in order. */
    const blitref_kept *all[BLITREF_MAX_KEPT];
    size_t count;
} blitref_kept_frames;

/* Offers the frame that was tracked last. `slipped` says that the clock did not lead to it. */
blitref_status blitref_kept_frames_offer(blitref_kept_frames *samples, const blitref_tracker *tracker,
                                         int64_t frame, bool slipped, blitref_error *err);
void blitref_kept_frames_gather(blitref_kept_frames *samples, const blitref_recording *recording);
void blitref_kept_frames_free(blitref_kept_frames *samples);

#endif
