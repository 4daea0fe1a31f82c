/* Four floats, one for each channel of a colour, in levels of 0 to 255. */
#ifndef BLITREF_RASTER_BOUNDS_LANES_H
#define BLITREF_RASTER_BOUNDS_LANES_H

#include "blitref/base.h"

#include <string.h>

typedef uint16_t blitref_short_lanes __attribute__((vector_size(8)));
typedef float blitref_lanes __attribute__((vector_size(16)));
typedef int32_t blitref_whole_lanes __attribute__((vector_size(16)));

enum { BLITREF_ALPHA_LANE = 3 };

typedef struct blitref_range {
    blitref_lanes low, high;
} blitref_range;

static inline blitref_lanes blitref_lanes_all(float value) {
    return (blitref_lanes){value, value, value, value};
}

/* In two steps, each of which is one instruction. */
static inline blitref_lanes blitref_lanes_of(blitref_color color) {
    uint8_t bytes __attribute__((vector_size(4)));
    memcpy(&bytes, &color, sizeof bytes);
    const blitref_short_lanes shorts = __builtin_convertvector(bytes, blitref_short_lanes);
    return __builtin_convertvector(__builtin_convertvector(shorts, blitref_whole_lanes), blitref_lanes);
}

static inline blitref_color blitref_lanes_color(blitref_lanes lanes) {
    const blitref_whole_lanes whole = __builtin_convertvector(lanes, blitref_whole_lanes);
    return (blitref_color){(uint8_t)whole[0], (uint8_t)whole[1], (uint8_t)whole[2], (uint8_t)whole[3]};
}

/* `yes` where a comparison held, else `no`. */
static inline blitref_lanes blitref_lanes_pick(blitref_whole_lanes held, blitref_lanes yes,
                                               blitref_lanes no) {
    return (blitref_lanes)((held & (blitref_whole_lanes)yes) | (~held & (blitref_whole_lanes)no));
}

static inline blitref_lanes blitref_lanes_min(blitref_lanes a, blitref_lanes b) {
#ifdef __SSE__
    return __builtin_ia32_minps(a, b);
#else
    return blitref_lanes_pick(a < b, a, b);
#endif
}

static inline blitref_lanes blitref_lanes_max(blitref_lanes a, blitref_lanes b) {
#ifdef __SSE__
    return __builtin_ia32_maxps(a, b);
#else
    return blitref_lanes_pick(a > b, a, b);
#endif
}

static inline blitref_lanes blitref_lanes_abs(blitref_lanes a) {
    return (blitref_lanes)((blitref_whole_lanes)a & INT32_MAX);
}

static inline blitref_lanes blitref_lanes_saturate(blitref_lanes a) {
    return blitref_lanes_min(blitref_lanes_max(a, blitref_lanes_all(0)), blitref_lanes_all(255));
}

/* These two are for values that are not negative. The thousandth lies above the error of the floats and below
 * 1/255, so a product over 255 that is whole stays whole. */
static inline blitref_lanes blitref_lanes_floor(blitref_lanes a) {
    return __builtin_convertvector(__builtin_convertvector(a + 0.001F, blitref_whole_lanes), blitref_lanes);
}

static inline blitref_lanes blitref_lanes_ceil(blitref_lanes a) {
    return blitref_lanes_floor(a + 0.998F);
}

static inline blitref_range blitref_whole_levels(blitref_range range) {
    return (blitref_range){blitref_lanes_floor(range.low), blitref_lanes_ceil(range.high)};
}

/* The levels that a GPU may make of a colour, which was perhaps rounded from finer values. */
static inline blitref_range blitref_range_near(blitref_color color, bool rounded) {
    const blitref_lanes levels = blitref_lanes_of(color);
    const blitref_lanes play =
        blitref_lanes_min(blitref_lanes_min(levels, 255 - levels), blitref_lanes_all(rounded));
    return (blitref_range){levels - play, levels + play};
}

static inline blitref_range blitref_range_of(blitref_color color) {
    const blitref_lanes lanes = blitref_lanes_of(color);
    return (blitref_range){lanes, lanes};
}

static inline blitref_range blitref_range_empty(void) {
    return (blitref_range){blitref_lanes_all(255), blitref_lanes_all(0)};
}

static inline blitref_range blitref_range_hull(blitref_range a, blitref_range b) {
    return (blitref_range){blitref_lanes_min(a.low, b.low), blitref_lanes_max(a.high, b.high)};
}

static inline blitref_range blitref_range_widen(blitref_range range, blitref_lanes by) {
    return (blitref_range){blitref_lanes_saturate(range.low - by), blitref_lanes_saturate(range.high + by)};
}

#endif
