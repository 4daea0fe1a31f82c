/* A scene whose draw lists were recorded, as in a trace, and are not worked out from keys. Its elements only
 * name the draws. */
#ifndef BLITREF_SCENE_RECORDED_H
#define BLITREF_SCENE_RECORDED_H

#include "base/error.h"
#include "blitref/scene.h"
#include "raster/unknown.h"

/* The calls may come from several threads at once, and for frames in any order. */
typedef struct blitref_recorder {
    blitref_status (*draw_list)(void *context, const blitref_readings *assume, int64_t frame,
                                blitref_draw_list *list, blitref_error *err);
    /* Those that touch `box` in `count` frames from `first` on. */
    blitref_status (*caveats)(void *context, const blitref_readings *assume, int64_t first, int64_t count,
                              blitref_box box, blitref_caveats *caveats, blitref_error *err);
    void (*free)(void *context);
    void *context;
    /* NULL, or says more quickly than the lists could that a frame after the first is the one before. */
    bool (*repeats)(const void *context, int64_t frame);
    /* NULL, or for blitref_recorded_is_void and blitref_recorded_other_reading. */
    bool (*is_void)(void *context, int64_t frame);
    bool (*other_reading)(void *context, int64_t frame, blitref_readings *assume);
} blitref_recorder;

/* For blitref_scene_draw_list and blitref_scene_caveats. Frame N lasts from time N to N + 1, and the first
 * and the last frame stand for the times before and after them. */
blitref_status blitref_recorded_draw_list(const blitref_scene *scene, double t, blitref_draw_list *list,
                                          blitref_error *err);
blitref_status blitref_recorded_caveats(const blitref_scene *scene, blitref_frames frames,
                                        const blitref_caveat_scope *scope, blitref_caveats *caveats,
                                        blitref_error *err);

/* Whether the time is that of a recorded frame which no capture shows: the program drew nothing in it, or its
 * window had another size. All of it is unknown, so any capture would fit it. */
bool blitref_recorded_is_void(const blitref_scene *scene, double t);

/* Where the API allows a driver anything in part of the frame at `t`, one thing that drivers do may still be
 * known. `view` is then the scene under that reading; it borrows all that the scene has, and is not freed. */
bool blitref_recorded_other_reading(const blitref_scene *scene, double t, blitref_scene *view);

/* For blitref_scene_pose: each draw's place and vertex colour, and zeros for an element that the frame lacks.
 */
blitref_status blitref_recorded_pose(const blitref_scene *scene, double t, blitref_posed *posed,
                                     blitref_error *err);

#endif
