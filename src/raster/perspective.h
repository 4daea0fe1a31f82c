/* Interpolation under perspective. A value over w is straight across the canvas, and so is 1 over w; each
 * pixel divides the one by the other, in integers. */
#ifndef BLITREF_RASTER_PERSPECTIVE_H
#define BLITREF_RASTER_PERSPECTIVE_H

#include "raster/placement.h"

enum {
    BLITREF_DIVISOR_BITS = 29, /* 1 over w is 2 to this at the nearest corner */
    BLITREF_MOST_DIVISOR = (1 << 30) - 1,
    BLITREF_SHARE_BITS = 22, /* of a quotient */
};

/* A texture position, with 16 fraction bits: `least` + (the quotient << `shift`). */
typedef struct blitref_position_ramp {
    blitref_ramp dividend;
    int64_t least, shift;
} blitref_position_ramp;

/* Each ramp is read from bit 16 to bit 47. */
typedef struct blitref_perspective {
    blitref_ramp divisor;
    blitref_position_ramp u, v;
    blitref_ramp colors[4]; /* a quotient's top 8 bits are the channel */
    /* How far u and v move from pixel to pixel along x, and along y, times the divisor's square. That is
     * straight too, and the first two stay the same along a row. `lod` makes up for their scale. */
    blitref_gradient steps[4];
    int32_t lod;
} blitref_perspective;

/* `colors` is NULL, or each channel at each corner, from 0 to 255. `sampler` is NULL if no level of detail is
 * needed. */
void blitref_perspective_make(const blitref_shape *shape, const blitref_weights *weights, blitref_box box,
                              const blitref_corner_values *colors, const blitref_sampler_state *sampler,
                              blitref_perspective *perspective);

/* At a covered pixel. A position has BLITREF_TEXEL_BITS. */
int64_t blitref_perspective_position(const blitref_perspective *perspective,
                                     const blitref_position_ramp *ramp, int32_t x, int32_t y);
blitref_color blitref_perspective_color(const blitref_perspective *perspective, int32_t x, int32_t y);
int32_t blitref_perspective_lod(const blitref_perspective *perspective, int32_t x, int32_t y);

/* Half the square of the step that `steps[0]` and `steps[1]` give; never 0. */
static inline uint32_t blitref_half_square(const blitref_gradient *steps, int32_t x, int32_t y) {
    const int32_t u = blitref_gradient_at(&steps[0], x, y), v = blitref_gradient_at(&steps[1], x, y);
    return ((uint32_t)(u * u) + (uint32_t)(v * v)) >> 1 | 1;
}

#endif
