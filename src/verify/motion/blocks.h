/* A frame in small: its hash, and the means of its 8x8 blocks, in which most of an encoder's noise cancels.
 * A thumbnail's means are rounded to whole levels, which is as much as a slow fade moves in a frame. */
#ifndef BLITREF_VERIFY_MOTION_BLOCKS_H
#define BLITREF_VERIFY_MOTION_BLOCKS_H

#include "verify/framing/thumbnail.h"

/* Of the colours in `region`. Neither alpha nor the order of a pixel's bytes counts. */
uint64_t blitref_frame_hash(const blitref_stored_frame *frame, blitref_box region);

/* It starts zeroed, and is released with free(means). */
typedef struct blitref_blocks {
    float *means; /* the three channels, one after the other, in rows */
    size_t count;
    int32_t columns[3], rows[3];
} blitref_blocks;

/* Reads the frame's planes if it has them, else its pixels. Every call must have a region of one size. */
blitref_status blitref_blocks_measure(blitref_blocks *blocks, const blitref_stored_frame *frame,
                                      blitref_box region, blitref_error *err);

/* In levels: the greatest change in the mean of 16x16 samples, or a part of that in 8x8. */
float blitref_blocks_change(const blitref_blocks *a, const blitref_blocks *b);

#endif
