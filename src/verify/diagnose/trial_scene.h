/* A scene at one time as a port with some mistakes would draw it. One more mistake can be tried and taken
 * back in time that grows only with the elements that it affects. */
#ifndef BLITREF_VERIFY_DIAGNOSE_TRIAL_SCENE_H
#define BLITREF_VERIFY_DIAGNOSE_TRIAL_SCENE_H

#include "verify/check/box_index.h"
#include "verify/check/conventions.h"
#include "verify/diagnose/mistake.h"

/* An element's place in a row of sprites that follow one another from left to right, such as glyphs. */
typedef struct blitref_glyph_run {
    int32_t sprites, spaces;         /* before it */
    double left, right, top, bottom; /* as declared, on the canvas */
} blitref_glyph_run;

typedef struct blitref_trial_element {
    blitref_layer layer; /* of a group only the colour counts */
    blitref_layer_extras extras;
    double rank;  /* layers are drawn in ascending rank */
    double place; /* its rank as declared: a whole number, or 0 if this frame does not have it */
    bool twice;
    uint32_t sprite;          /* in a recorded scene: the first element that has its texture */
    blitref_blend_kind blend; /* as declared */
    blitref_glyph_run run;
    blitref_range passed_color; /* what its children's is multiplied by */
    blitref_pose pose;
    double t; /* that its keys see */
} blitref_trial_element;

typedef struct blitref_edited_mesh {
    blitref_vertex *vertices;
    size_t capacity;
} blitref_edited_mesh;

typedef struct blitref_trial_scene {
    const blitref_scene *scene;
    blitref_texture_cache *texture_cache;
    blitref_draw_list canvas; /* it has no quads */
    uint32_t end;             /* the id after the last element's */
    uint32_t *family_ends;    /* these three: by id */
    blitref_trial_element *trial_elements;
    blitref_box_index index; /* of the layers' boxes */
    uint32_t moving_count;   /* elements with several keys */
    bool has_followers;
    bool recorded; /* its draws come from `list`, and have no poses */
    bool has_unknown_draw;
    blitref_draw_list list;
    double list_time;
    /* The conventions in force are those accepted, those assumed and those among the mistakes. The first two
     * count from the next blitref_trial_scene_set on. */
    blitref_cause_set accepted, assumed, conventions;

    double t;
    const blitref_mistake *mistakes[BLITREF_MAX_MISTAKES + 1];
    /* The order in which they edit a quad, whichever was found first: a blend before its premultiplying. */
    const blitref_mistake *by_kind[BLITREF_MAX_MISTAKES + 1];
    size_t mistake_count;
    blitref_display display;
    bool unplaceable; /* a quad lies past BLITREF_MAX_COORDINATE, and is left out */

    int64_t work; /* of placing elements and of the trials made on it; see work.h */

    blitref_family tried; /* what the mistake on trial has replaced, which waits in `saved` */
    blitref_trial_element *saved;
    blitref_edited_mesh *meshes; /* two for each id: one may be in `saved` */
    blitref_box left, entered;   /* in the shown frame, around what it changed: as that was, and as it is */
} blitref_trial_scene;

/* The texture cache is borrowed. Release the trial scene after a failure too. */
blitref_status blitref_trial_scene_create(blitref_trial_scene *trial_scene, const blitref_scene *scene,
                                          blitref_texture_cache *texture_cache, blitref_error *err);
void blitref_trial_scene_free(blitref_trial_scene *trial_scene);

/* The mistakes are borrowed until the next call. */
blitref_status blitref_trial_scene_set(blitref_trial_scene *trial_scene, double t,
                                       const blitref_mistake *const *mistakes, size_t count,
                                       blitref_error *err);

/* Puts one more in, until blitref_trial_scene_undo. Gives a box of the shown frame around all that may have
 * changed. */
blitref_box blitref_trial_scene_try(blitref_trial_scene *trial_scene, const blitref_mistake *mistake);
void blitref_trial_scene_undo(blitref_trial_scene *trial_scene);

/* Whether the mistake on trial changes how the element is drawn. */
bool blitref_trial_scene_changed(const blitref_trial_scene *trial_scene, uint32_t id);

/* Whether the element or one inside it has several keys; for 0, whether any has. */
bool blitref_trial_scene_moves(const blitref_trial_scene *trial_scene, uint32_t id);
bool blitref_subject_holds(const blitref_trial_scene *trial_scene, blitref_subject subject, uint32_t id);

/* A box of the shown frame around an element and its children, as if none of them were transparent. */
blitref_box blitref_trial_scene_outline(const blitref_trial_scene *trial_scene, uint32_t id);

/* Likewise around the elements that reach an unknown rule, which a port may rightly draw. */
blitref_box blitref_trial_scene_withheld(const blitref_trial_scene *trial_scene);

static inline blitref_box blitref_trial_scene_frame(const blitref_trial_scene *trial_scene) {
    return (blitref_box){0, 0, trial_scene->canvas.width, trial_scene->canvas.height};
}

static inline blitref_box blitref_trial_scene_shown(const blitref_trial_scene *trial_scene, blitref_box box) {
    return blitref_display_box(&trial_scene->display, &trial_scene->canvas, box);
}

#endif
