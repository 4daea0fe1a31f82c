/* JPEG's cosine transform of 8x8 samples, in floats. It keeps lengths, so energy is the same on both sides.
 */
#ifndef BLITREF_VERIFY_FRAMING_JPEG_DCT_H
#define BLITREF_VERIFY_FRAMING_JPEG_DCT_H

#include "formats/picture/jpeg.h"

typedef struct blitref_block {
    float at[BLITREF_BLOCK_SIZE]; /* in rows */
} blitref_block;

/* A matrix and its transpose. */
typedef struct blitref_block_transform {
    blitref_block left, right;
} blitref_block_transform;

typedef struct blitref_dct {
    blitref_block_transform forward, inverse;
    blitref_block_transform
        worst; /* from how far each sample may be off to how far each coefficient may be */
} blitref_dct;

blitref_dct blitref_dct_make(void);
void blitref_block_apply(const blitref_block_transform *transform, blitref_block *block);

#endif
