#include "verify/coverage/recording.h"
#include "verify/thresholds.h"

#include <math.h>
#include <string.h>

static double changes_between(blitref_tick_cache *ticks, double from, double to) {
    return to > from ? (double)(blitref_picture_at(ticks, to) - blitref_picture_at(ticks, from)) : 0;
}

void blitref_note_covered_ticks(blitref_tick_cache *ticks, const blitref_timed_frames *track,
                                const blitref_timing_reading *reading, blitref_frames meant,
                                blitref_recording *result) {
    const double end = (double)ticks->length - 1, from = meant.count ? meant.first : 0;
    const double to = meant.count ? fmin(meant.first + (double)meant.count - 1, end) : end;
    double covered = 0, reached = NAN;
    result->first_tick = end;
    result->last_tick = 0;
    for (int64_t i = reading->judged.first; i <= reading->judged.last; i++) {
        const double t = fmax(0, fmin(track->frames[i].t, end));
        result->first_tick = fmin(result->first_tick, t);
        result->last_tick = fmax(result->last_tick, t);
        /* A frame speaks for the changes since the last, but a few frames far apart do not cover what lies
         * between. */
        if (i > reading->judged.first)
            covered += fmin(changes_between(ticks, fmax(reached, from), fmin(t, to)),
                            fmax(BLITREF_HICCUP_SECONDS * ticks->rate, 1));
        reached = t;
    }
    result->changes_declared = (int64_t)changes_between(ticks, from, to);
    result->changes_covered = (int64_t)fmin(
        covered, changes_between(ticks, fmax(result->first_tick, from), fmin(result->last_tick, to)));
    const double unseen[2][2] = {{0, ceil(result->first_tick) - 1}, {floor(result->last_tick) + 1, end}};
    for (size_t side = 0; side < 2; side++)
        if (unseen[side][1] - unseen[side][0] + 1 >= reading->unit)
            memcpy(result->unseen[result->unseen_count++], unseen[side], sizeof unseen[side]);
}
