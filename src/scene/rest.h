/* The rival readings of a screen's still picture. */
#ifndef BLITREF_SCENE_REST_H
#define BLITREF_SCENE_REST_H

#include "blitref/scene.h"

/* Turns the element's key at the wait into its key under the scene's reading of "rest". */
void blitref_rest_key(const blitref_scene *scene, uint32_t id, blitref_key *key);

#endif
