/* One frame of a recording, and its check at a given time. */
#ifndef BLITREF_VERIFY_CHECK_OBSERVATION_H
#define BLITREF_VERIFY_CHECK_OBSERVATION_H

#include "verify/align/tick_cache.h"
#include "verify/framing/loss.h"

typedef struct blitref_observation {
    blitref_measured_frame measured;
    blitref_image screen; /* RGBA of the scene's size; no pixels unless they are needed */
    bool lossless;        /* those are the pixels that the port drew */
} blitref_observation;

void blitref_observation_free(blitref_observation *frame);

/* Levels beyond the allowance, over all samples, that are put down to an encoder. */
int64_t blitref_strays_allowed(const blitref_measured_frame *frame);

/* Whether the frame is too far from that thumbnail for its loss to be in any doubt. */
bool blitref_is_decisive(const blitref_measured_frame *frame, const uint8_t *reference);

/* As the checker takes it. It borrows the observation, which has its screen. */
blitref_observed blitref_observed_of(blitref_observation *frame);

typedef enum blitref_fit_level { BLITREF_FAILS, BLITREF_PASSES, BLITREF_IS_EXACT } blitref_fit_level;

/* With the cache's mistakes put in. A failure sticks in the cache. */
blitref_fit_level blitref_check_observation(blitref_tick_cache *ticks, blitref_observation *frame, double t);

/* For a lossless frame whose time is an estimate: whether each pixel passes at some time within a hair of it.
 * What moves takes another texel at a moment that no search hits. */
bool blitref_passes_around(blitref_tick_cache *ticks, const blitref_observation *frame, double t);

#endif
