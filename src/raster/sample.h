/* The sampler and the colour key. */
#ifndef BLITREF_RASTER_SAMPLE_H
#define BLITREF_RASTER_SAMPLE_H

#include "blitref/draw.h"

/* Sets the fragment's u, v, index, is_key and texel, from a position with BLITREF_TEXEL_BITS. */
void blitref_sample(const blitref_quad *quad, int64_t u, int64_t v, blitref_fragment *fragment);

#endif
