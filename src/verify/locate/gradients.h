/* Gradients at any size, from summed-area tables, and the points of a sprite that a search looks for. */
#ifndef BLITREF_VERIFY_LOCATE_GRADIENTS_H
#define BLITREF_VERIFY_LOCATE_GRADIENTS_H

#include "verify/compare/scope.h"
#include "verify/framing/summed_area.h"

/* The tables that gradients are read from hold quarters of a level, which may be negative. */
enum { BLITREF_QUARTERS = 4 };

typedef struct blitref_edge_slope {
    double x, y;
} blitref_edge_slope;

/* A window that reaches `reach_x` and `reach_y` from (x, y) is halved both ways. The gradient is the mean of
 * its right half less that of its left, and of its lower half less its upper. Outside the table all is 0. */
blitref_edge_slope blitref_gradient_at(const blitref_summed_area *table, double x, double y, double reach_x,
                                       double reach_y);

/* What of a sprite is looked for, and in what. */
typedef enum blitref_signal {
    BLITREF_SIGNAL_BRIGHTNESS, /* its brightness, in the screenshot's: for a sprite that hides what is under
                                  it */
    BLITREF_SIGNAL_ADDED,      /* its brightness, in what the screenshot has more than the scene so far */
    BLITREF_SIGNAL_OUTLINE,    /* its alpha, in where the two differ: for a sprite of one colour */
    BLITREF_SIGNALS,
} blitref_signal;

typedef struct blitref_sprite_point {
    float u, v;     /* in texels */
    float x, y;     /* the gradient, of length 1 */
    float strength; /* its length before that, in levels */
    float worth;    /* less than that, where it depends on what lies behind the sprite */
} blitref_sprite_point;

enum { BLITREF_POINT_LEVELS = 12, BLITREF_MAX_POINTS = 1024 };

typedef struct blitref_point_list {
    blitref_sprite_point *items; /* spread over the sprite, the worthiest first */
    int32_t count;
} blitref_point_list;

/* At level k the windows reach 2^k texels. */
typedef struct blitref_sprite_points {
    int32_t width, height;
    blitref_box visible; /* around the texels that are not nearly clear */
    int32_t coarsest;    /* the last level that still shows enough of the sprite to tell it from others */
    blitref_point_list lists[BLITREF_SIGNALS][BLITREF_POINT_LEVELS];
} blitref_sprite_points;

/* Release the points after a failure too. */
blitref_status blitref_sprite_points_find(const blitref_texture *texture, blitref_sprite_points *points,
                                          blitref_error *err);
void blitref_sprite_points_free(blitref_sprite_points *points);

static inline uint32_t blitref_luma_quarters(const uint8_t *rgb) {
    return (uint32_t)(rgb[0] + 2 * rgb[1] + rgb[2]);
}

#endif
