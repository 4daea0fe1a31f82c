/* The plain pipeline, one fragment at a time. It defines the answer; all else in this folder is speed.
 * Every state here is resolved (raster/state.h). */
#ifndef BLITREF_RASTER_FRAGMENT_H
#define BLITREF_RASTER_FRAGMENT_H

#include "raster/piece.h"

/* The alpha test and the depth test. */
bool blitref_passes(blitref_compare compare, float incoming, float stored);

/* All of it, for a covered pixel. The caller sets `before` and `depth_before`, and zeroes the rest once for
 * each piece; or for each pixel, if it reads more than `after` and `depth_after`. */
void blitref_shade(const blitref_draw_list *list, const blitref_quad *quad, const blitref_piece *piece,
                   int32_t x, int32_t y, blitref_fragment *fragment);

/* Its last steps: the tests, the blender and the write, from stages[1]. `light` is the same source in
 * BLITREF_LIGHT_ONE, and is read only for an sRGB target. */
blitref_outcome blitref_merge(const blitref_draw_list *list, const blitref_quad *quad, const int32_t *light,
                              blitref_fragment *fragment);

/* The colour that the canvas starts with. */
blitref_color blitref_clear_color(const blitref_draw_list *list);

#endif
