/* What a correct GPU may leave in a pixel: the draw list replayed on ranges of values.
 *
 * Where the precisions in precision.h leave a choice between unlike things (covered or not, this texel or the
 * next), the readings are kept apart, so that a value between them is still wrong. */
#ifndef BLITREF_RASTER_BOUNDS_H
#define BLITREF_RASTER_BOUNDS_H

#include "raster/bounds/blend.h"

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

/* One more reading. Those that touch become one, as do those for which there is no room. */
void blitref_bounds_add(blitref_bounds *bounds, blitref_range range, float depth);

#endif
