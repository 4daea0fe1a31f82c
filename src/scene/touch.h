/* The rule for when a caveat touches a result: it does where another reading could change that result. */
#ifndef BLITREF_SCENE_TOUCH_H
#define BLITREF_SCENE_TOUCH_H

#include "base/error.h"
#include "scene/assumptions.h"

/* A scene at one time. Set the first two fields and zero the rest. */
typedef struct blitref_moment {
    const blitref_scene *scene;
    blitref_caveat_scope scope;
    double t;
    blitref_posed *posed;
    uint8_t *marks; /* for each id, how the element counts in the result */
    blitref_draw_list list, before, rival;
    bool frozen; /* the list is as it was at the time before */
} blitref_moment;

blitref_status blitref_moment_set(blitref_moment *moment, double t, blitref_error *err);
void blitref_moment_free(blitref_moment *moment);

/* `id` may be BLITREF_ASSUMPTION_COUNT, for a caveat that is no named assumption. Where `element` is 0 it may
 * receive one that was touched. Ask at each time in turn: what a frozen frame repeats is not looked at again.
 */
blitref_status blitref_touches(blitref_moment *moment, blitref_assumption_id id, uint32_t *element,
                               bool *touches, blitref_error *err);

#endif
