#include "scene/clock.h"

#include "scene/scene.h"

#include <math.h>

double blitref_wrap(double t, double period) {
    const double within = fmod(t, period);
    return within < 0 ? within + period : within;
}

blitref_status blitref_clock_check(const blitref_clock *clock, blitref_error *err) {
    if (!(clock->rate >= 0 && clock->loop >= 0 && clock->wait >= 0 && clock->end >= 0) ||
        !isfinite(clock->rate + clock->loop + clock->wait + clock->end))
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "a clock's values must be finite and not negative");
    if (clock->end > 0 && !blitref_rules_of_formats())
        return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                            "a clock runs by a game's rules, which libblitref-core lacks; link libblitref");
    return BLITREF_OK;
}

blitref_status blitref_timeline_check(const blitref_scene_desc *scene, blitref_error *err) {
    BLITREF_TRY(blitref_clock_check(&scene->clock, err));
    if (scene->clock.end == 0 && (scene->hold || scene->at_rest))
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "the scene has no clock, so no %s",
                            scene->hold ? "place to hold" : "rest; give a time");
    if (scene->hold < 0 || scene->clock.end + scene->hold >= BLITREF_MAX_TICK)
        return blitref_fail(err, BLITREF_ERR_LIMIT, "with its hold the timeline must be from 1 to %d frames",
                            BLITREF_MAX_TICK);
    return BLITREF_OK;
}

const blitref_clock *blitref_clock_around(const blitref_scene *scene, uint32_t group) {
    while (group && scene->elements[group - 1].desc.clock.end == 0)
        group = scene->elements[group - 1].desc.parent;
    return group ? &scene->elements[group - 1].desc.clock : &scene->desc.clock;
}

double blitref_clock_period(const blitref_clock *clock) {
    return clock->loop > 0 ? clock->loop : clock->end;
}

double blitref_clock_wait(const blitref_clock *clock) {
    return fmin(clock->wait, clock->end);
}
