/* A timeline of whole pictures, as a recording is: one opaque quad a frame. */
#ifndef BLITREF_SCENE_PICTURE_TIMELINE_H
#define BLITREF_SCENE_PICTURE_TIMELINE_H

#include "base/error.h"
#include "blitref/scene.h"

typedef struct blitref_picture_timeline {
    blitref_scene_desc desc; /* its size, rate and length */
    const int32_t *pictures; /* a number for each tick; ticks with the same number show one picture */
    /* Into opaque RGBA of that size. One call is made at a time. */
    blitref_status (*draw)(void *context, int32_t picture, const blitref_image *image, blitref_error *err);
    void (*free)(void *context); /* may be NULL */
    void *context;
} blitref_picture_timeline;

/* `pictures` and the context must last until `free` is called: when the scene is freed, or this fails. */
blitref_status blitref_scene_of_pictures(const blitref_picture_timeline *timeline, blitref_scene **scene,
                                         blitref_error *err);

#endif
