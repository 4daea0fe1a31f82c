/* The rule for when a caveat touches a result: it does where another reading could change that result. */
#ifndef BLITREF_SCENE_CAVEATS_TOUCH_H
#define BLITREF_SCENE_CAVEATS_TOUCH_H

#include "scene/assumptions.h"
#include "scene/caveats/moment.h"

/* `id` may be BLITREF_NO_ASSUMPTION, for a caveat that is no named assumption. Where `element` is 0 it may
 * receive one that was touched. Ask at each time in turn: what a frozen frame repeats is not looked at again.
 */
blitref_status blitref_touches(blitref_moment *moment, blitref_assumption_id id, uint32_t *element,
                               bool *touches, blitref_error *err);

#endif
