/* The game's two counters. The main one runs through the opening, holds at `wait` until the closing starts,
 * and runs on to `end`. The loop counter never stops. */
#include "formats/sylpheed/rules.h"

#include "scene/clock.h"

#include <math.h>

static double own_ticks(const blitref_scene_desc *scene, const blitref_clock *clock, double ticks) {
    return clock->rate > 0 && clock->rate != scene->rate ? ticks * clock->rate / scene->rate : ticks;
}

double blitref_sylpheed_read_clock(const blitref_scene_desc *scene, const blitref_clock *clock, bool loop,
                                   double elapsed) {
    const double ticks = own_ticks(scene, clock, elapsed);
    if (loop)
        return blitref_wrap(ticks, blitref_clock_period(clock));
    if (clock->repeats) {
        const double within = blitref_wrap(ticks, clock->end);
        return within == 0 && ticks > 0 ? clock->end : within;
    }
    /* A scene with no clock of its own never closes. */
    const double closing =
        scene->clock.end > 0 ? elapsed - (blitref_clock_wait(&scene->clock) + scene->hold) : 0;
    if (closing <= 0)
        return fmin(fmax(ticks, 0), blitref_clock_wait(clock));
    return fmin(clock->wait + own_ticks(scene, clock, closing), clock->end);
}

bool blitref_sylpheed_never_close(blitref_scene_desc *scene, double t) {
    if (scene->hold || t <= scene->clock.wait)
        return false;
    scene->hold = BLITREF_MAX_TICK;
    return true;
}
