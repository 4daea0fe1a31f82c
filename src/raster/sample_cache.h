/* A scaled or turned quad that stays in place is sampled alike in every frame. Once it has been drawn often
 * enough to pay for it, its samples are kept, and are then drawn texel for pixel. */
#ifndef BLITREF_RASTER_SAMPLE_CACHE_H
#define BLITREF_RASTER_SAMPLE_CACHE_H

#include "raster/plan.h"

/* Starts zeroed, and follows one sequence of plans. */
typedef struct blitref_sample_cache {
    struct blitref_cached_samples *items; /* one for each quad */
    size_t count, capacity;
    int64_t texels; /* in all of them */
} blitref_sample_cache;

/* Gives each item of `next` whose samples are kept the DIRECT route, until the next call. `shown` is the plan
 * before it, and `tiles` are about to be drawn. */
blitref_status blitref_sample_cache_apply(blitref_sample_cache *cache, const blitref_plan *shown,
                                          blitref_plan *next, const blitref_box *tiles, size_t tile_count,
                                          const blitref_engine *engine, blitref_error *err);
void blitref_sample_cache_free(blitref_sample_cache *cache);

#endif
