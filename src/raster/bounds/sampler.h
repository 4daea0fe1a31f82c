/* The range of a sample, under any sampler. */
#ifndef BLITREF_RASTER_BOUNDS_SAMPLER_H
#define BLITREF_RASTER_BOUNDS_SAMPLER_H

#include "raster/bounds/texels.h"

#include <math.h>

/* One texture coordinate, in texels of the full size. */
typedef struct blitref_coordinate {
    double at, per_x, per_y;
    double play; /* how far a GPU's may be off, before its sampler */
} blitref_coordinate;

typedef struct blitref_footprint {
    blitref_coordinate u, v;
    double lod_play;    /* more than the sampler's own */
    const float *curve; /* NULL, or decodes the taps before they are mixed */
} blitref_footprint;

/* Adds what the sampler of the resolved state may give. From an sRGB texture that is light, with fractions.
 */
void blitref_sample_range(const blitref_texture *texture, const blitref_state *state,
                          const blitref_footprint *footprint, blitref_choices *choices);

/* The light that a GPU may decode sRGB bytes to. */
blitref_range blitref_srgb_range(blitref_range stored);

/* Each pixel's centre lies on a texel's, where a filter has nothing to weigh. */
static inline bool blitref_on_centres(double at, double per_x, double per_y) {
    return fabs(per_x - nearbyint(per_x)) <= 1e-9 && fabs(per_y - nearbyint(per_y)) <= 1e-9 &&
           fabs(at - 0.5 - nearbyint(at - 0.5)) <= 1e-6;
}

/* The mix of four taps, top-left to bottom-right, with the second's share from `left` to `right` and the
 * third's from `top` to `bottom`. */
static inline blitref_range blitref_mix_range(const blitref_lanes taps[4], float left, float right, float top,
                                              float bottom) {
    const blitref_lanes a = taps[0], b = taps[1], c = taps[2], d = taps[3];
    const float across = (left + right) / 2;
    const float down = (top + bottom) / 2;
    const blitref_lanes upper = a + (b - a) * across;
    const blitref_lanes lower = c + (d - c) * across;
    const blitref_lanes mixed = upper + (lower - upper) * down;
    /* A sampler may round or truncate after each of its two steps, but stays among its taps. */
    const blitref_lanes play = blitref_lanes_abs((b - a) + (d - c - b + a) * down) * (right - across) +
                               blitref_lanes_abs(lower - upper) * (bottom - down) + 1;
    const blitref_lanes least = blitref_lanes_min(blitref_lanes_min(a, b), blitref_lanes_min(c, d));
    const blitref_lanes most = blitref_lanes_max(blitref_lanes_max(a, b), blitref_lanes_max(c, d));
    return (blitref_range){blitref_lanes_max(least, blitref_lanes_floor(mixed - play)),
                           blitref_lanes_min(most, blitref_lanes_floor(mixed + play))};
}

#endif
