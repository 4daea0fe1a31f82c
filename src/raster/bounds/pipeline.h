/* The range of the canvas under any state, by running the plain pipeline at the ends of the ranges. */
#ifndef BLITREF_RASTER_BOUNDS_PIPELINE_H
#define BLITREF_RASTER_BOUNDS_PIPELINE_H

#include "raster/bounds/layer.h"

typedef struct blitref_outcomes {
    bool may_drop, may_blend;
    blitref_range canvas; /* these two: if it blends */
    float depth;
} blitref_outcomes;

blitref_outcomes blitref_run_pipeline_on_ranges(const blitref_draw_list *list, const blitref_layer *layer,
                                                blitref_range texel, blitref_range color,
                                                blitref_range canvas, float depth);

#endif
