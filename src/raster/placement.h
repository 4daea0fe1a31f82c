/* Where a quad lies, in integers: which pixels it covers and where each of them samples. */
#ifndef BLITREF_RASTER_PLACEMENT_H
#define BLITREF_RASTER_PLACEMENT_H

#include "raster/shape.h"

enum {
    BLITREF_SUBPIXELS = 256, /* corners snap to this grid */
    BLITREF_TEXEL_BITS = 32, /* fraction bits of a sampling position */
};

/* A pixel is on the covered side when at_origin + x * per_x + y * per_y >= 0. */
typedef struct blitref_edge {
    int64_t at_origin, per_x, per_y;
} blitref_edge;

/* One texture coordinate as a function of the pixel. Unsigned, since far outside the quad it may wrap. */
typedef struct blitref_ramp {
    uint64_t at_origin, per_x, per_y;
} blitref_ramp;

/* The same for a smaller number, with 16 fraction bits. */
typedef struct blitref_gradient {
    uint32_t at_origin, per_x, per_y;
} blitref_gradient;

typedef struct blitref_corner_values {
    double at[3];
} blitref_corner_values;

/* A real value as a function of the pixel, from the top-left pixel of a placement's box. */
typedef struct blitref_slope {
    double at_box, per_x, per_y;
} blitref_slope;

/* How much of a shape's second and third corner a pixel takes, without perspective. */
typedef struct blitref_weights {
    blitref_slope second, third;
} blitref_weights;

typedef struct blitref_placement {
    blitref_box box; /* holds every covered pixel of the canvas; if empty, the rest is not set */
    bool upright;    /* the quad covers exactly its box */
    blitref_ramp u, v;
    blitref_edge edges[4]; /* unless it is upright */
} blitref_placement;

/* Pixels [start, end) of one row; empty if end <= start. */
typedef struct blitref_span {
    int32_t start, end;
} blitref_span;

/* Fails for a corner that is not a number, or lies past BLITREF_MAX_COORDINATE while the quad may be seen.
 * For a quad that is not a rectangle, only the box is set. */
blitref_status blitref_place(const blitref_draw_list *list, const blitref_quad *quad,
                             blitref_placement *placement, blitref_error *err);

/* One shape of a quad that is not a rectangle. Its ramps leave perspective out, and its box the clip,
 * so that a clip changes no pixel that it keeps. */
blitref_status blitref_place_shape(const blitref_draw_list *list, const blitref_shape *shape,
                                   blitref_placement *placement, blitref_weights *weights,
                                   blitref_error *err);

/* From texels, rounded as the start of a ramp is. */
int64_t blitref_position_from(double texels);

/* The covered pixels of row `y`, which lies in the box. */
blitref_span blitref_covered_span(const blitref_placement *placement, int32_t y);

/* The same for each row of `box`, a part of the placement's, and within its columns. */
void blitref_covered_spans(const blitref_placement *placement, blitref_box box, blitref_span *spans);

bool blitref_covers(const blitref_placement *placement, int32_t x, int32_t y);

/* The coordinate at the centre of a covered pixel, before it is clamped to the texture. */
static inline int64_t blitref_ramp_at(const blitref_ramp *ramp, int32_t x, int32_t y) {
    return (int64_t)(ramp->at_origin + (uint64_t)x * ramp->per_x + (uint64_t)y * ramp->per_y);
}

/* The whole part. */
static inline int32_t blitref_gradient_at(const blitref_gradient *gradient, int32_t x, int32_t y) {
    return (int32_t)(gradient->at_origin + (uint32_t)x * gradient->per_x + (uint32_t)y * gradient->per_y) >>
           16;
}

/* A position or a step with BLITREF_TEXEL_BITS, in texels. */
static inline double blitref_in_texels(int64_t fixed) {
    return (double)fixed * 0x1p-32;
}

/* The value that is these at the three corners. */
static inline blitref_slope blitref_slope_through(const blitref_weights *weights, double first, double second,
                                                  double third) {
    const double a = second - first, b = third - first;
    return (blitref_slope){first + a * weights->second.at_box + b * weights->third.at_box,
                           a * weights->second.per_x + b * weights->third.per_x,
                           a * weights->second.per_y + b * weights->third.per_y};
}

static inline double blitref_slope_at(const blitref_slope *slope, double x, double y) {
    return slope->at_box + x * slope->per_x + y * slope->per_y;
}

#endif
