/* What the tests of a region read: an even sample of its wrong pixels, and of the edges that changed. */
#ifndef BLITREF_VERIFY_DIAGNOSE_PICTURE_EVIDENCE_H
#define BLITREF_VERIFY_DIAGNOSE_PICTURE_EVIDENCE_H

#include "raster/bounds/lanes.h"
#include "verify/check/picture_pair.h"

#include <math.h>

enum { BLITREF_EVIDENCE_SAMPLES = 1536, BLITREF_EXAMINED_REGIONS = 24 };

/* Of red, green and blue: the change from the left of a place to its right, and from above it to below. */
typedef struct blitref_color_gradient {
    blitref_lanes x, y;
} blitref_color_gradient;

typedef struct blitref_changed_edge {
    float at[2];
    blitref_color_gradient in[BLITREF_SIDES];
    blitref_side stronger; /* the original, if the port has lost the edge; the port, if it has gained it */
} blitref_changed_edge;

typedef struct blitref_wrong_pixel {
    float at[2];
    blitref_lanes in[BLITREF_SIDES];
    float error, allowance;
} blitref_wrong_pixel;

/* The samples are in no order, so the first few are an even sample too. */
typedef struct blitref_region_evidence {
    const blitref_picture_pair *pair;
    blitref_box box;
    float reach; /* pixels from a gradient's place to either end of it */
    blitref_changed_edge edges[BLITREF_EVIDENCE_SAMPLES];
    blitref_wrong_pixel pixels[BLITREF_EVIDENCE_SAMPLES];
    int32_t edge_count, pixel_count;
    double edges_each;  /* changed edges that one sample stands for */
    double usual_error; /* the mean, with each pixel weighed by its error */
} blitref_region_evidence;

void blitref_gather_evidence(const blitref_picture_pair *pair, blitref_box box,
                             blitref_region_evidence *evidence);

/* Pixels of a box are visited this far apart, so that a large region costs no more than a small one. */
static inline int32_t blitref_region_step(blitref_box box, int32_t most_pixels) {
    int32_t step = 1;
    while (blitref_box_area(box) > (int64_t)most_pixels * step * step)
        step++;
    return step;
}

/* The image is packed RGBA. Outside it stands its nearest pixel. */
static inline blitref_lanes blitref_color_at(const blitref_image *image, int32_t x, int32_t y) {
    blitref_color color;
    memcpy(&color,
           image->pixels + 4 * ((ptrdiff_t)blitref_clamp(y, 0, image->height - 1) * image->width +
                                blitref_clamp(x, 0, image->width - 1)),
           sizeof color);
    color.a = 0;
    return blitref_lanes_of(color);
}

/* A pixel's centre has whole coordinates. */
static inline blitref_lanes blitref_color_between(const blitref_image *image, float x, float y) {
    const int32_t left = (int32_t)(x + 64) - 64, top = (int32_t)(y + 64) - 64;
    const float across = x - (float)left, down = y - (float)top;
    blitref_lanes upper = blitref_color_at(image, left, top);
    if (across > 0)
        upper += (blitref_color_at(image, left + 1, top) - upper) * across;
    if (down <= 0)
        return upper;
    blitref_lanes lower = blitref_color_at(image, left, top + 1);
    if (across > 0)
        lower += (blitref_color_at(image, left + 1, top + 1) - lower) * across;
    return upper + (lower - upper) * down;
}

static inline blitref_color_gradient blitref_color_gradient_at(const blitref_image *image, float x, float y,
                                                               float reach_x, float reach_y) {
    return (blitref_color_gradient){
        blitref_color_between(image, x + reach_x, y) - blitref_color_between(image, x - reach_x, y),
        blitref_color_between(image, x, y + reach_y) - blitref_color_between(image, x, y - reach_y)};
}

static inline float blitref_color_dot(blitref_lanes a, blitref_lanes b) {
    const blitref_lanes products = a * b;
    return products[0] + products[1] + products[2];
}

/* A lossy pair is compared at a lower saturation than it is shown at. */
static inline blitref_lanes blitref_color_as_shown(const blitref_picture_pair *pair, blitref_lanes color) {
    const float grey = blitref_color_dot(color, (blitref_lanes){77, 150, 29}) / 256;
    return pair->framing.terms.lossy ? (color - grey) / BLITREF_LOSSY_SATURATION + grey : color;
}

static inline blitref_lanes blitref_color_as_compared(const blitref_picture_pair *pair, blitref_lanes color) {
    const float grey = blitref_color_dot(color, (blitref_lanes){77, 150, 29}) / 256;
    return pair->framing.terms.lossy ? (color - grey) * BLITREF_LOSSY_SATURATION + grey : color;
}

static inline float blitref_color_distance(blitref_lanes a, blitref_lanes b) {
    const blitref_lanes gaps = blitref_lanes_abs(a - b);
    const float most = gaps[0] > gaps[1] ? gaps[0] : gaps[1];
    return most > gaps[2] ? most : gaps[2];
}

static inline float blitref_gradient_dot(blitref_color_gradient a, blitref_color_gradient b) {
    const blitref_lanes products = a.x * b.x + a.y * b.y;
    return products[0] + products[1] + products[2];
}

static inline blitref_color_gradient blitref_gradient_less(blitref_color_gradient a,
                                                           blitref_color_gradient b) {
    return (blitref_color_gradient){a.x - b.x, a.y - b.y};
}

static inline float blitref_gradient_energy(blitref_color_gradient g) {
    return blitref_gradient_dot(g, g);
}

/* 1 for no miss, falling to 0 where it reaches the limit. */
static inline float blitref_closeness(float miss, float limit) {
    return miss <= 0 ? 1 : miss < limit ? 1 - miss / limit : 0;
}

#endif
