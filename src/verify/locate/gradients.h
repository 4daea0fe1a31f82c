/* Gradients at any size, from summed-area tables, and the points of a sprite that a search looks for. */
#ifndef BLITREF_VERIFY_LOCATE_GRADIENTS_H
#define BLITREF_VERIFY_LOCATE_GRADIENTS_H

#include "verify/compare/scope.h"

/* sums[y * (width + 1) + x] is the sum of all values above row y and left of column x. */
typedef struct blitref_area_table {
    double *sums;
    int32_t width, height;
} blitref_area_table;

/* The caller frees `sums`. */
blitref_status blitref_area_table_create(int32_t width, int32_t height, blitref_area_table *table,
                                         blitref_error *err);

/* Rows are put in from the top: write a row's values here, then call blitref_area_table_sum_row. */
static inline double *blitref_area_table_row(const blitref_area_table *table, int32_t y) {
    return table->sums + (size_t)(y + 1) * (size_t)(table->width + 1) + 1;
}
void blitref_area_table_sum_row(const blitref_area_table *table, int32_t y);

/* The box may leave the table. */
static inline double blitref_table_sum(const blitref_area_table *table, blitref_box box) {
    box = blitref_box_intersect(box, (blitref_box){0, 0, table->width, table->height});
    const double *top = table->sums + (size_t)box.y * (size_t)(table->width + 1) + box.x;
    const double *bottom = top + (size_t)box.height * (size_t)(table->width + 1);
    return bottom[box.width] - bottom[0] - top[box.width] + top[0];
}

typedef struct blitref_edge_slope {
    double x, y;
} blitref_edge_slope;

/* A window that reaches `reach_x` and `reach_y` from (x, y) is halved both ways. The gradient is the mean of
 * its right half less that of its left, and of its lower half less its upper. Outside the table all is 0. */
blitref_edge_slope blitref_gradient_at(const blitref_area_table *table, double x, double y, double reach_x,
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

static inline double blitref_rgb_luma(const uint8_t *rgb) {
    return (rgb[0] + 2 * rgb[1] + rgb[2]) * 0.25;
}

#endif
