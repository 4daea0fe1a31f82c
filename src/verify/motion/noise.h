/* Telling an encoder's noise from real change, by what the stream itself shows. */
#ifndef BLITREF_VERIFY_MOTION_NOISE_H
#define BLITREF_VERIFY_MOTION_NOISE_H

#include "blitref/motion.h"
#include "verify/motion/blocks.h"

typedef struct blitref_noisy_frame {
    int32_t like;     /* the remembered frame that is nearest, if nearer than the frame before; else -1 */
    uint8_t distance; /* to that one, in levels */
    bool refresh;
} blitref_noisy_frame;

/* It starts zeroed. */
typedef struct blitref_noise_meter {
    blitref_blocks now, before;
    blitref_noisy_frame *frames;
    size_t count, capacity;
    uint8_t *memory; /* a ring of earlier pictures' rounded means */
    int32_t *remembered;
    size_t slots, stored;
    double quantizer; /* of the first frame */
} blitref_noise_meter;

/* Takes the next frame, and gives its change from the one before. */
blitref_status blitref_noise_add(blitref_noise_meter *meter, const blitref_stored_frame *frame,
                                 blitref_box region, float *change, blitref_error *err);

/* Sets the thresholds, each frame's state and their number from each frame's change. */
void blitref_noise_judge(const blitref_noise_meter *meter, blitref_motion *motion);

void blitref_noise_free(blitref_noise_meter *meter);

#endif
