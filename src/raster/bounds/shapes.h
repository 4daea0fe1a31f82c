/* What the triangles, lines or points of a layer may bring to a pixel. */
#ifndef BLITREF_RASTER_BOUNDS_SHAPES_H
#define BLITREF_RASTER_BOUNDS_SHAPES_H

#include "raster/bounds/texels.h"

/* One shape that may cover the pixel. */
typedef struct blitref_shape_hit {
    blitref_choices choices; /* as if it does */
    int32_t near_edges;      /* how many edges may leave the pixel out */
    double edge[4];          /* of a triangle with one: its ends, x and y, with the inside to the right */
} blitref_shape_hit;

/* Sets the layer's box and groups. False for a quad that cannot be drawn. */
bool blitref_layer_place_shapes(blitref_layer *layer, const blitref_draw_list *list);

/* Finds the next hit from shape `*index` on, and moves past it. `curve` is as for blitref_layer_texels. */
bool blitref_next_hit(const blitref_layer *layer, int32_t x, int32_t y, const float *curve, uint32_t *index,
                      blitref_shape_hit *hit);

/* The pixel lies on an edge that the two share, so that just one of them covers it. */
bool blitref_hits_meet(const blitref_shape_hit *a, const blitref_shape_hit *b);

#endif
