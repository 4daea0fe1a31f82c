/* The plain pipeline, one fragment at a time. It defines the answer; all else in this folder is speed.
 * Every state here is resolved (raster/state.h). */
#ifndef BLITREF_RASTER_FRAGMENT_H
#define BLITREF_RASTER_FRAGMENT_H

#include "raster/placement.h"

/* A sum of products of two bytes, back to the range of a byte. */
static inline int32_t blitref_div255(int32_t value, blitref_arithmetic arithmetic) {
    return (value + (arithmetic == BLITREF_ROUND ? 127 : 0)) / 255;
}

/* sample.c: sets the fragment's u, v, index, is_key and texel, from a position with BLITREF_TEXEL_BITS. */
void blitref_sample(const blitref_quad *quad, int64_t u, int64_t v, blitref_fragment *fragment);

/* stages.c: from the fragment's texel, sets its stages. */
void blitref_run_stages(const blitref_quad *quad, blitref_arithmetic arithmetic, blitref_fragment *fragment);

bool blitref_reads_texture(const blitref_combiner *combiner);

/* blend.c: from the fragment's stages[1] and before, sets its factors and after. */
void blitref_run_blender(const blitref_blend *blend, blitref_arithmetic arithmetic,
                         blitref_fragment *fragment);

/* The alpha test and the depth test. */
bool blitref_passes(blitref_compare compare, float incoming, float stored);

/* All of it, for a covered pixel. The caller zeroes the fragment but for `before` and `depth_before`. */
void blitref_shade(const blitref_draw_list *list, const blitref_quad *quad,
                   const blitref_placement *placement, int32_t x, int32_t y, blitref_fragment *fragment);

/* The colour that the canvas starts with. */
blitref_color blitref_clear_color(const blitref_draw_list *list);

#endif
