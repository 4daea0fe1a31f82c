/* A clock's numbers. How its counters run is a game's to say; see game.h. */
#ifndef BLITREF_SCENE_CLOCK_H
#define BLITREF_SCENE_CLOCK_H

#include "base/error.h"
#include "blitref/scene.h"

/* From 0 up to the period, for a time before 0 too. */
double blitref_wrap(double t, double period);

blitref_status blitref_clock_check(const blitref_clock *clock, blitref_error *err);

/* The scene's clock, hold and rest go together. */
blitref_status blitref_timeline_check(const blitref_scene_desc *scene, blitref_error *err);

/* The clock that the children of `group` (0: the scene) see. Its `end` is 0 if there is none. */
const blitref_clock *blitref_clock_around(const blitref_scene *scene, uint32_t group);

double blitref_clock_period(const blitref_clock *clock);
double blitref_clock_wait(const blitref_clock *clock);

#endif
