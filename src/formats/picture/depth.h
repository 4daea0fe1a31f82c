/* Samples of other than 8 bits, back to the 8-bit values that they were made from.
 * The standard widens a value by scaling, so that white is all ones. FFmpeg shifts it instead, so that white
 * is 0xff00, and no tag says which was done. The samples do: they lie on the one grid or the other. */
#ifndef BLITREF_FORMATS_PICTURE_DEPTH_H
#define BLITREF_FORMATS_PICTURE_DEPTH_H

#include <stddef.h>
#include <stdint.h>

/* How many samples lie off each grid. Start with zeros. */
typedef struct blitref_widening {
    int64_t off_scaled, off_shifted;
} blitref_widening;

void blitref_widening_add(blitref_widening *widening, const uint16_t *samples, size_t count, int32_t depth);

/* What a sample is multiplied by to give 8-bit levels. */
float blitref_narrowing_gain(blitref_widening widening, int32_t depth);

static inline float blitref_scaled_gain(int32_t depth) {
    return 255 / (float)((1 << depth) - 1);
}

static inline float blitref_shifted_gain(int32_t depth) {
    return 256 / (float)(1 << depth);
}

static inline uint8_t blitref_nearest_level(float value) {
    const int32_t level = (int32_t)(value + 0.5F);
    return (uint8_t)(level < 0 ? 0 : level > 255 ? 255 : level);
}

#endif
