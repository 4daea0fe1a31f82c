/* The rival readings of a screen's still picture. */
#ifndef BLITREF_SCENE_REST_H
#define BLITREF_SCENE_REST_H

#include "blitref/scene.h"

/* The element's key under the scene's reading of "rest", given its key at the wait. */
blitref_key blitref_resting_key(const blitref_scene *scene, uint32_t id, blitref_key at_wait);

#endif
