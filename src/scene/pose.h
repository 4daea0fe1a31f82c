/* A scene and a time to a draw list, with the edits that an experiment makes on the way. */
#ifndef BLITREF_SCENE_POSE_H
#define BLITREF_SCENE_POSE_H

#include "scene/keys.h"

typedef struct blitref_edit {
    uint32_t element;   /* 0: every element */
    double clock_shift; /* ticks added to the time of the element, and so of its children */
    blitref_law law;    /* replaces the curves between the element's own keys */
    /* Changes the element's own pose and pivot, before its parent's are applied. */
    void (*alter)(void *context, uint32_t element, blitref_pose *pose, double pivot[2]);
    void *context;
    /* NULL, or picks the elements to edit in place of `element`. */
    bool (*picks)(void *context, uint32_t element);
    uint32_t ignored_fields; /* of its keys: yaw, pitch and those past BLITREF_FIELDS_POSE */
    bool stretches_slices;   /* a panel is stretched as one sprite */
} blitref_edit;

/* blitref_scene_draw_list, with `edit_count` edits applied in order. */
blitref_status blitref_scene_draw_list_edited(const blitref_scene *scene, double t, const blitref_edit *edits,
                                              size_t edit_count, blitref_draw_list *list, blitref_error *err);

/* The red, green, blue and alpha of an element's own keys at their time `t`, with the fractions that the
 * reference drops and a port may keep. A channel that is not on its way between two values is NAN. */
void blitref_scene_exact_color(const blitref_scene *scene, uint32_t id, double t, double exact[4]);

/* An element that reaches an unknown rule keeps its quad, which `explain` replays up to that step, but fails
 * the alpha test everywhere. This gives any quad with its element's own test, to ask where it would draw. */
blitref_quad blitref_quad_as_declared(const blitref_scene *scene, const blitref_quad *quad);

/* The elements from `first` to before `end`. */
typedef struct blitref_family {
    uint32_t first, end;
} blitref_family;

/* Is shown the elements from `first` to before `end`, in order. A group's quad has no size. */
typedef struct blitref_pose_visitor {
    uint32_t first, end;
    void (*visit)(void *context, const blitref_posed *posed, const blitref_quad *quad);
    void *context;
} blitref_pose_visitor;

/* Poses those elements alone, in time that does not grow with the rest of the scene. */
blitref_status blitref_scene_visit(const blitref_scene *scene, double t, const blitref_edit *edits,
                                   size_t edit_count, const blitref_pose_visitor *visitor,
                                   blitref_error *err);

#endif
