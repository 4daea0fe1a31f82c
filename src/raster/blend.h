/* The blender. */
#ifndef BLITREF_RASTER_BLEND_H
#define BLITREF_RASTER_BLEND_H

#include "blitref/draw.h"

/* From the fragment's stages[1] and before, sets its factors and after. */
void blitref_run_blender(const blitref_blend *blend, blitref_arithmetic arithmetic,
                         blitref_fragment *fragment);

#endif
