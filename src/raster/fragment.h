/* The plain pipeline, one fragment at a time. It defines the answer; all else in this folder is speed.
 * Every state here is resolved (raster/state.h). */
#ifndef BLITREF_RASTER_FRAGMENT_H
#define BLITREF_RASTER_FRAGMENT_H

#include "raster/placement.h"

/* The alpha test and the depth test. */
bool blitref_passes(blitref_compare compare, float incoming, float stored);

/* All of it, for a covered pixel. The caller zeroes the fragment but for `before` and `depth_before`. */
void blitref_shade(const blitref_draw_list *list, const blitref_quad *quad,
                   const blitref_placement *placement, int32_t x, int32_t y, blitref_fragment *fragment);

/* The colour that the canvas starts with. */
blitref_color blitref_clear_color(const blitref_draw_list *list);

#endif
