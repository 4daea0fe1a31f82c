/* Texts and panels: a group whose children, one for each glyph or slice, are made from its description. */
#ifndef BLITREF_SCENE_PARTS_H
#define BLITREF_SCENE_PARTS_H

#include "scene/scene.h"

/* A group that is being given its parts. A failure sticks in `status`. */
typedef struct blitref_parts {
    blitref_scene *scene;
    blitref_scene before;       /* what to go back to */
    blitref_element_desc whole; /* as it was given */
    uint32_t group;
    blitref_status status;
    blitref_error *err;
} blitref_parts;

/* Adds the group. Where its keys set no size it has `size`, which is NULL if they may not. */
blitref_parts blitref_parts_begin(blitref_scene *scene, const blitref_element_desc *whole, const double *size,
                                  blitref_error *err);

/* Adds a child, drawn as the whole asks, and named as the whole with `suffix` after it. */
void blitref_parts_add(blitref_parts *parts, const char *suffix, uint32_t sprite, double x, double y);

/* After a failure the scene is as it was. `id` may be NULL. */
blitref_status blitref_parts_end(blitref_parts *parts, uint32_t *id);

/* Where slice 0 to 8 of a panel of that size lies: x, y, width and height. */
void blitref_slice_place(const int32_t margins[4], double width, double height, int32_t slice,
                         double place[4]);

#endif
