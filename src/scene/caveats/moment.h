/* Which of a scene's elements count in the result at one time. */
#ifndef BLITREF_SCENE_CAVEATS_MOMENT_H
#define BLITREF_SCENE_CAVEATS_MOMENT_H

#include "blitref/scene.h"
#include "raster/plan.h"

enum {
    BLITREF_MARK_SHOWS = 1, /* it, or a child of it, is in the result */
    BLITREF_MARK_LEADS = 2, /* a follower of it is */
    BLITREF_MAX_COVERS = 32,
};

/* Set the first two fields and zero the rest. */
typedef struct blitref_moment {
    const blitref_scene *scene;
    blitref_caveat_scope scope;
    double t;
    blitref_posed *posed;
    uint8_t *marks; /* for each id, how the element counts in the result */
    blitref_draw_list list, before, rival;
    bool frozen; /* the list is as it was at the time before */
    blitref_plan plan;
    size_t covers[BLITREF_MAX_COVERS], cover_count; /* the quads that may hide others, largest first */
} blitref_moment;

blitref_status blitref_moment_set(blitref_moment *moment, double t, blitref_error *err);
void blitref_moment_free(blitref_moment *moment);

/* The part of the result that a quad draws in, covered or not. */
blitref_box blitref_moment_box(const blitref_moment *moment, const blitref_quad *quad);

/* Whether `quad`, drawn at `index` of the list, is in the result: not if one later quad hides all of it. */
bool blitref_moment_shows(const blitref_moment *moment, size_t index, const blitref_quad *quad);

/* An element with no quad to look at: a group with no children, or one that is left out for its tilt. */
bool blitref_moment_is_missing(const blitref_moment *moment, uint32_t id);

#endif
