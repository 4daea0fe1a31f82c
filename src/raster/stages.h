/* The texture stages. */
#ifndef BLITREF_RASTER_STAGES_H
#define BLITREF_RASTER_STAGES_H

#include "blitref/draw.h"

/* From the fragment's texel and the vertex colour, sets its stages. */
void blitref_run_stages(const blitref_quad *quad, blitref_color color, blitref_arithmetic arithmetic,
                        blitref_fragment *fragment);

bool blitref_reads_texture(const blitref_combiner *combiner);

/* A stage argument without its modifiers. */
static inline int32_t blitref_argument_source(uint8_t argument) {
    return argument & ~(BLITREF_ARG_COMPLEMENT | BLITREF_ARG_ALPHA_REPLICATE);
}

/* One channel of an argument whose source has the colour `source`. */
int32_t blitref_argument_value(blitref_color source, uint8_t argument, size_t channel);

#endif
