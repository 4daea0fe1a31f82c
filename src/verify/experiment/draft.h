/* A scene at one time as a port with some mistakes would draw it. One more mistake can be tried and taken
 * back in time that grows only with the elements that it befalls. */
#ifndef BLITREF_VERIFY_DRAFT_H
#define BLITREF_VERIFY_DRAFT_H

#include "verify/experiment/index.h"
#include "verify/experiment/mistake.h"

typedef struct blitref_actor {
    blitref_layer layer; /* of a group only the colour counts */
    double rank;
    blitref_range passed_color; /* what its children's is multiplied by */
    blitref_pose pose;
    double t; /* that its keys see */
} blitref_actor;

typedef struct blitref_draft {
    const blitref_scene *scene;
    blitref_wardrobe *wardrobe;
    blitref_draw_list canvas; /* it has no quads */
    uint32_t end;             /* the id after the last element's */
    uint32_t *family_ends;    /* these three: by id */
    blitref_actor *actors;
    blitref_box_index index; /* of the layers' boxes */
    uint32_t moving_count;   /* elements with several keys */
    bool has_followers;

    double t;
    const blitref_mistake *mistakes[BLITREF_MAX_MISTAKES + 1];
    /* The order in which they edit a quad, whichever was found first: a blend before its premultiplying. */
    const blitref_mistake *by_kind[BLITREF_MAX_MISTAKES + 1];
    size_t mistake_count;
    blitref_display display;
    bool unplaceable; /* a quad lies past BLITREF_MAX_COORDINATE, and is left out */

    blitref_family tried; /* what the mistake on trial has replaced, which waits in `saved` */
    blitref_actor *saved;
    blitref_box left, entered; /* in the shown frame, around what it changed: as that was, and as it is */
} blitref_draft;

/* The wardrobe is borrowed. Release the draft after a failure too. */
blitref_status blitref_draft_create(blitref_draft *draft, const blitref_scene *scene,
                                    blitref_wardrobe *wardrobe, blitref_error *err);
void blitref_draft_free(blitref_draft *draft);

/* The mistakes are borrowed until the next call. */
blitref_status blitref_draft_set(blitref_draft *draft, double t, const blitref_mistake *const *mistakes,
                                 size_t count, blitref_error *err);

/* Puts one more in, until blitref_draft_undo. Gives a box of the shown frame around all that may have
 * changed. */
blitref_box blitref_draft_try(blitref_draft *draft, const blitref_mistake *mistake);
void blitref_draft_undo(blitref_draft *draft);

/* Whether the mistake on trial changes how the element is drawn. */
bool blitref_draft_changed(const blitref_draft *draft, uint32_t id);

/* Whether the element or one inside it has several keys; for 0, whether any has. */
bool blitref_draft_moves(const blitref_draft *draft, uint32_t id);
bool blitref_subject_holds(const blitref_draft *draft, blitref_subject subject, uint32_t id);

/* A box of the shown frame around an element and its children, as if none of them were transparent. */
blitref_box blitref_draft_outline(const blitref_draft *draft, uint32_t id);

static inline blitref_box blitref_draft_frame(const blitref_draft *draft) {
    return (blitref_box){0, 0, draft->canvas.width, draft->canvas.height};
}

static inline blitref_box blitref_draft_shown(const blitref_draft *draft, blitref_box box) {
    return blitref_display_box(&draft->display, &draft->canvas, box);
}

#endif
