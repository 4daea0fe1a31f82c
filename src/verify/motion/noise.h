/* Telling an encoder's noise from real change, by the pictures alone. Noise stays near the picture that it
 * spoils, while small real changes add up. So a frame moves if it is a fair step among a few frames that
 * together go further than the noise, and the noise is measured on the frames that go nowhere. */
#ifndef BLITREF_VERIFY_MOTION_NOISE_H
#define BLITREF_VERIFY_MOTION_NOISE_H

#include "blitref/motion.h"
#include "verify/motion/blocks.h"
#include "verify/thresholds.h"

typedef struct blitref_noisy_frame {
    /* In eighths of a level, the change from 1, 2, 3... frames before; 0 where that was not needed. */
    uint8_t drift[BLITREF_DRIFT_FRAMES];
    int32_t like;     /* the remembered frame that is nearest, if nearer than the frame before; else -1 */
    uint8_t distance; /* to that one, in levels */
    bool key;         /* the encoder starts afresh */
    bool refreshed;   /* it has just done so on a picture that stands still */
    bool moved;
} blitref_noisy_frame;

/* It starts zeroed. */
typedef struct blitref_noise_meter {
    blitref_blocks recent[BLITREF_DRIFT_FRAMES + 1]; /* a ring */
    blitref_noisy_frame *frames;
    size_t count, capacity, last_key;
    uint8_t *memory; /* a ring of earlier pictures' rounded means */
    int32_t *remembered;
    size_t slots, stored;
} blitref_noise_meter;

/* Takes the next frame, and gives its change from the one before. */
blitref_status blitref_noise_add(blitref_noise_meter *meter, const blitref_stored_frame *frame,
                                 blitref_box region, float *change, blitref_error *err);

/* Sets the thresholds, each frame's state and their number from each frame's change. */
void blitref_noise_judge(blitref_noise_meter *meter, blitref_motion *motion);

void blitref_noise_free(blitref_noise_meter *meter);

#endif
