/* A scaled or turned quad that stays in place is sampled alike in every frame. Once it has been drawn often
 * enough to pay for it, its samples are kept as a stamp, which is then drawn texel for pixel. */
#ifndef BLITREF_RASTER_STAMPS_H
#define BLITREF_RASTER_STAMPS_H

#include "raster/plan.h"

/* Starts zeroed, and follows one sequence of plans. */
typedef struct blitref_stamps {
    struct blitref_stamp *items; /* one for each quad */
    size_t count, capacity;
    int64_t texels; /* in all of them */
} blitref_stamps;

/* Gives each item of `next` that has a stamp the DIRECT route, until the next call. `shown` is the plan
 * before it, and `tiles` are about to be drawn. */
blitref_status blitref_stamps_apply(blitref_stamps *stamps, const blitref_plan *shown, blitref_plan *next,
                                    const blitref_box *tiles, size_t tile_count, const blitref_engine *engine,
                                    blitref_error *err);
void blitref_stamps_free(blitref_stamps *stamps);

#endif
