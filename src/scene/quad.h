/* From a posed element to its draw. */
#ifndef BLITREF_SCENE_QUAD_H
#define BLITREF_SCENE_QUAD_H

#include "scene/scene.h"

/* The texels of `sprite` that a key shows. Zeros where that is all of its texture. */
blitref_source_rect blitref_source_of(const blitref_sprite *sprite, const blitref_key *key, uint32_t keyed);

/* Narrows the clip of `posed` to `rect`, which lies in its own space. */
void blitref_clip_to(const blitref_scene *scene, const double rect[4], blitref_posed *posed);

void blitref_quad_of(const blitref_scene *scene, uint32_t id, const blitref_posed *posed, blitref_quad *quad);

#endif
