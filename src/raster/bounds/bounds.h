/* What a correct GPU may leave in a pixel: the draw list replayed on ranges of values.
 *
 * A GPU may place a corner 1/256 of a pixel off, weigh its taps to 1/256 of a texel, and round or truncate
 * each product. Where that leaves a choice between unlike things (covered or not, this texel or the next),
 * the readings are kept apart, so that a value between them is still wrong. */
#ifndef BLITREF_RASTER_BOUNDS_H
#define BLITREF_RASTER_BOUNDS_H

#include "blitref/draw.h"
#include "raster/bounds/lanes.h"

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

/* A quad made ready for the replay. */
typedef struct blitref_layer {
    blitref_box box; /* holds every pixel that it may change; if empty, only `quad` is set */
    blitref_axis u, v;
    double tap_shift;    /* texels by which a mistaken port samples off */
    blitref_range color; /* of the vertices: a port may keep the fractions that the reference drops */
    /* The usual blends are colour times alpha to a power, plus what is kept of the canvas. */
    bool usual;
    int32_t power;
    blitref_keeps keeps;
    blitref_quad quad; /* its state is resolved */
} blitref_layer;

/* Fills in the rest from `quad` and `color`. False for a quad that reaches the canvas and has a corner past
 * BLITREF_MAX_COORDINATE; its box is then empty. */
bool blitref_layer_prepare(blitref_layer *layer, const blitref_draw_list *list);

typedef enum blitref_marking { BLITREF_LEAVES, BLITREF_HIDES, BLITREF_MARKS } blitref_marking;

/* Makes a quad that paints colour where the layer rounds, and black where it hides what lies below. Drawn on
 * black by the fast renderer, such quads show where a GPU can be a level off. */
blitref_marking blitref_layer_marker(const blitref_layer *layer, blitref_quad *marker);

enum { BLITREF_LIGHT_STEPS = 4096 };

/* Ways to blend in linear light, which a mistaken port does. */
typedef struct blitref_light {
    float curve[256];                          /* from a stored value to light, both 0 to 255 */
    uint8_t stored_below[BLITREF_LIGHT_STEPS]; /* and back */
    bool decodes_taps, decodes_samples, decodes_tint, decodes_background;
} blitref_light;

/* Fills `stored_below` from the curve. */
void blitref_light_finish(blitref_light *light);

typedef struct blitref_surface_model {
    const blitref_draw_list *list; /* for all but its quads */
    const blitref_light *light;    /* NULL: values are blended as stored */
    float coarseness;              /* levels that a canvas of fewer bits loses at each layer */
} blitref_surface_model;

enum { BLITREF_MAX_READINGS_OF_PIXEL = 8 };

/* The pixel lies in one of these ranges. */
typedef struct blitref_bounds {
    blitref_range ranges[BLITREF_MAX_READINGS_OF_PIXEL];
    float depths[BLITREF_MAX_READINGS_OF_PIXEL];
    int32_t count;
} blitref_bounds;

void blitref_bounds_start(blitref_bounds *bounds, const blitref_surface_model *model);
void blitref_bounds_apply(blitref_bounds *bounds, const blitref_surface_model *model,
                          const blitref_layer *layer, int32_t x, int32_t y);
blitref_range blitref_bounds_hull(const blitref_bounds *bounds);

/* texels.c: what a layer may bring to a pixel. */
typedef struct blitref_choices {
    blitref_range ranges[4];
    int32_t count;
    bool may_miss; /* the layer may also leave the pixel alone */
} blitref_choices;

/* `curve` is NULL, or decodes the taps before they are mixed. */
void blitref_layer_texels(const blitref_layer *layer, int32_t x, int32_t y, const float *curve,
                          blitref_choices *texels);

/* blend.c: the canvas after a usual blend. */
blitref_range blitref_blend_range(const blitref_layer *layer, blitref_range texel, blitref_range canvas);
blitref_range blitref_blend_range_in_light(const blitref_layer *layer, const blitref_light *light,
                                           blitref_range texel, blitref_range canvas);
blitref_range blitref_modulate_range(blitref_range texel, blitref_range color);
blitref_range blitref_decode_range(const float *curve, blitref_range stored);
blitref_lanes blitref_decode_light(const float *curve, blitref_lanes stored);
blitref_range blitref_encode_light(const blitref_light *light, blitref_range range);

/* pipeline.c: the same for any state, by running the plain pipeline at the ends of the ranges. */
typedef struct blitref_outcomes {
    bool may_drop, may_blend;
    blitref_range canvas; /* these two: if it blends */
    float depth;
} blitref_outcomes;

blitref_outcomes blitref_run_pipeline_on_ranges(const blitref_draw_list *list, const blitref_layer *layer,
                                                blitref_range texel, blitref_range canvas, float depth);

#endif
