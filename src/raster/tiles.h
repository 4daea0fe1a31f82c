/* Drawing a plan: the canvas is cut into tiles of a few rows, and a thread takes a tile through all its
 * quads while it is in the cache. */
#ifndef BLITREF_RASTER_TILES_H
#define BLITREF_RASTER_TILES_H

#include "raster/plan.h"

enum { BLITREF_LEAST_TILE_ROWS = 16 };

/* The most rows for a tile of this target: a multiple of the least. */
int32_t blitref_tile_rows(const blitref_image *target, int32_t threads);

/* Draws `tiles`, boxes of the canvas that lie in the target and do not overlap, of at most blitref_tile_rows.
 * `options` has its engine resolved. After a failure the target is untouched. */
blitref_status blitref_draw_tiles(const blitref_plan *plan, const blitref_image *target,
                                  const blitref_draw_options *options, const blitref_box *tiles, size_t count,
                                  blitref_error *err);

#endif
