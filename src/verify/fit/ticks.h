/* A law at whole ticks, and the ticks at which it shows a sample. The paths of an alignment ask the same
 * few questions again and again, so recent answers are kept. */
#ifndef BLITREF_VERIFY_FIT_TICKS_H
#define BLITREF_VERIFY_FIT_TICKS_H

#include "verify/fit/model.h"

enum { BLITREF_STARTS = 6, BLITREF_KEPT_TICKS = 1024, BLITREF_KEPT_SEGMENTS = 64, BLITREF_KEPT_STARTS = 256 };

#define BLITREF_NO_TICK INT32_MIN

typedef struct blitref_tick {
    int32_t tick;
    uint32_t key; /* as blitref_key_before gives it */
    double value;
} blitref_tick;

/* The ticks from one key up to the next. */
typedef struct blitref_segment {
    size_t key;
    int32_t low, high;
    double least, most;
    bool rising;
    double sample; /* that was last looked for in all of it... */
    int32_t first; /* ...and what was found */
} blitref_segment;

/* The last tick that shows `sample`, in each of the first segments that do. */
typedef struct blitref_starts {
    double sample;
    int32_t count, ticks[BLITREF_STARTS];
} blitref_starts;

typedef struct blitref_ticks {
    const blitref_model *model;
    double least, most; /* of all keys */
    blitref_tick ticks[BLITREF_KEPT_TICKS];
    blitref_segment segments[BLITREF_KEPT_SEGMENTS];
    blitref_starts starts[BLITREF_KEPT_STARTS];
} blitref_ticks;

/* The model is borrowed, and may not change. */
void blitref_ticks_begin(blitref_ticks *ticks, const blitref_model *model);

blitref_tick blitref_tick_find(const blitref_ticks *ticks, int32_t tick);

static inline blitref_tick blitref_tick_at(blitref_ticks *ticks, int32_t tick) {
    blitref_tick *kept = &ticks->ticks[(uint32_t)tick % BLITREF_KEPT_TICKS];
    if (kept->tick != tick)
        *kept = blitref_tick_find(ticks, tick);
    return *kept;
}

/* The first tick after `tick` that shows the sample, in each of the first two segments nearby that do.
 * Gives their number. */
int32_t blitref_ticks_after(blitref_ticks *ticks, int32_t tick, double sample, int32_t found[2]);

/* It lasts until the next call. */
const blitref_starts *blitref_starts_of(blitref_ticks *ticks, double sample);

#endif
