/* The pose between keys. */
#ifndef BLITREF_SCENE_KEYS_H
#define BLITREF_SCENE_KEYS_H

#include "blitref/scene.h"

/* Maps the share of the time between two keys, from 0 up to 1, to the share of the way. */
typedef double (*blitref_law)(double share);

/* `law` is NULL for the scene's own: a straight line. */
blitref_pose blitref_keys_at(const blitref_key *keys, size_t count, double t, blitref_law law);

#endif
