/* The blender. */
#ifndef BLITREF_RASTER_BLEND_H
#define BLITREF_RASTER_BLEND_H

#include "blitref/draw.h"

/* From the fragment's stages[1] and before, sets its factors and after. */
void blitref_run_blender(const blitref_blend *blend, blitref_arithmetic arithmetic,
                         blitref_fragment *fragment);

/* The same for an sRGB target, from a source in BLITREF_LIGHT_ONE. Each product is rounded. */
void blitref_run_blender_in_light(const blitref_blend *blend, const int32_t source[4],
                                  blitref_fragment *fragment);

#endif
