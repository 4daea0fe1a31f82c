/* A quad as the replay on ranges takes it. */
#ifndef BLITREF_RASTER_BOUNDS_LAYER_H
#define BLITREF_RASTER_BOUNDS_LAYER_H

#include "raster/bounds/lanes.h"
#include "raster/shape.h"

/* One texture coordinate at the centre of pixel (x, y): at_origin + x * per_x + y * per_y. */
typedef struct blitref_axis {
    double at_origin, per_x, per_y;
    double size;      /* of the quad, in texels */
    double edge_play; /* how far the placing of the corners can move it */
    double tap_play;  /* and the sampler, in all; 0 on texel centres */
} blitref_axis;

static inline double blitref_axis_at(const blitref_axis *axis, int32_t x, int32_t y) {
    return axis->at_origin + x * axis->per_x + y * axis->per_y;
}

typedef enum blitref_keeps { BLITREF_KEEPS_NONE, BLITREF_KEEPS_REST, BLITREF_KEEPS_ALL } blitref_keeps;

enum { BLITREF_SHAPE_GROUPS = 16 };

/* A quad made ready for the replay. */
typedef struct blitref_layer {
    blitref_box box;     /* holds every pixel that it may change; if empty, only `quad` is set */
    blitref_axis u, v;   /* of a rectangle, in its own units */
    double tap_shift;    /* texels by which a mistaken port samples off */
    blitref_range color; /* of the vertices: a port may keep the fractions that the reference drops */
    /* The usual blends are colour times alpha to a power, plus what is kept of the canvas. */
    bool usual;
    int32_t power;
    blitref_keeps keeps;
    bool rectangle;
    bool whole_texture;            /* a simple quad of texels that are known exactly: u and v are in texels */
    bool plain_target;             /* an opaque canvas of bytes, all written, with no sRGB */
    blitref_quad quad;             /* its state is resolved */
    blitref_axis texel_u, texel_v; /* of a rectangle */
    /* Of anything else: the box of each run of shapes, so that a pixel looks at few. */
    uint32_t shape_count, group_size;
    blitref_box groups[BLITREF_SHAPE_GROUPS];
} blitref_layer;

/* Fills in the rest from `quad` and `color`. False for a quad that reaches the canvas and has a corner past
 * BLITREF_MAX_COORDINATE; its box is then empty. */
bool blitref_layer_prepare(blitref_layer *layer, const blitref_draw_list *list);

typedef enum blitref_marking { BLITREF_LEAVES, BLITREF_HIDES, BLITREF_MARKS } blitref_marking;

/* Makes a quad that paints colour where the layer rounds, and black where it hides what lies below. Drawn on
 * black by the fast renderer, such quads show where a GPU can be a level off. */
blitref_marking blitref_layer_marker(const blitref_layer *layer, blitref_quad *marker);

#endif
