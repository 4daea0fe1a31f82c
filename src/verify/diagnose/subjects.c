#include "verify/diagnose/subjects.h"

#include "base/array.h"
#include "scene/scene.h"
#include "verify/diagnose/edits.h"

enum { POLLED = 256, MARGIN = 2, SPRITE_CLASSES = 3 };

static double share_in(const blitref_residual *residual, blitref_box box) {
    if (blitref_box_empty(blitref_box_intersect(box, residual->tally.box)))
        return 0;
    const size_t polled = residual->pool_count < POLLED ? residual->pool_count : POLLED;
    int32_t inside = 0;
    for (size_t i = 0; i < polled; i++)
        inside += ((uint32_t)(residual->pool[i].x - box.x) < (uint32_t)box.width) &
                  ((uint32_t)(residual->pool[i].y - box.y) < (uint32_t)box.height);
    return inside / (double)polled;
}

/* The likeliest box holds many of the wrong pixels and few others. */
static blitref_ranked_subject weigh(const blitref_residual *residual, uint32_t id, blitref_box box) {
    if (!blitref_box_empty(box))
        box = (blitref_box){box.x - MARGIN, box.y - MARGIN, box.width + 2 * MARGIN, box.height + 2 * MARGIN};
    const double share = share_in(residual, box);
    const double density = share * (double)residual->tally.wrong / (double)(blitref_box_area(box) + 1);
    return (blitref_ranked_subject){
        {BLITREF_REACH_ELEMENT, id}, box, share, share * sqrt(sqrt(fmin(density, 1)))};
}

/* A hidden or clear element that is drawn larger, or with another sprite, shows only beside its own box. */
static bool lies_by_the_error(const blitref_residual *residual, blitref_box box) {
    return share_in(residual, (blitref_box){box.x - 2 * box.width, box.y - 2 * box.height, 5 * box.width,
                                            5 * box.height}) > 0.5;
}

/* A moving element that is declared elsewhere, or nowhere, may be drawn where it is at another time. */
static blitref_box whereabouts(const blitref_residual *residual, uint32_t id) {
    static const double shifts[] = {-16, -4, 4, 16};
    const blitref_subject subject = {BLITREF_REACH_ELEMENT, id};
    blitref_box box = {0};
    for (size_t i = 0; i <= BLITREF_COUNT(shifts); i++) {
        const blitref_cause_kind kind = i == 0 ? BLITREF_CAUSE_HOLD : BLITREF_CAUSE_CLOCK;
        blitref_mistake mistake = blitref_mistake_make(kind, blitref_cause_row_of(kind)->forms, subject);
        mistake.amounts[0] = i == 0 ? 0 : shifts[i - 1];
        box = blitref_box_union(box, blitref_trial_scene_try(residual->trial_scene, &mistake));
        blitref_trial_scene_undo(residual->trial_scene);
    }
    return box;
}

/* A class is a subject if it has several members and is not the whole scene. */
static void add_class(const blitref_residual *residual, blitref_ranked_subjects *subjects,
                      blitref_subject subject) {
    const blitref_trial_scene *trial_scene = residual->trial_scene;
    for (size_t i = 0; i < subjects->class_count; i++)
        if (subjects->classes[i].subject.reach == subject.reach &&
            subjects->classes[i].subject.id == subject.id)
            return;
    size_t members = 0;
    blitref_box box = {0};
    for (uint32_t id = 1; id < trial_scene->end; id++)
        if (blitref_subject_holds(trial_scene, subject, id)) {
            members++;
            box =
                blitref_box_union(box, blitref_trial_scene_shown(trial_scene, trial_scene->index.boxes[id]));
        }
    const double share = share_in(residual, box);
    if (members > 1 && members < trial_scene->scene->quad_count && share > 0 &&
        subjects->class_count < BLITREF_MAX_CLASSES)
        subjects->classes[subjects->class_count++] = (blitref_ranked_subject){subject, box, share};
}

/* The elements that are cut from one picture are a class of their own if they show several of its sprites. */
static bool add_atlas(const blitref_residual *residual, blitref_ranked_subjects *subjects, uint32_t sprite) {
    const blitref_trial_scene *trial_scene = residual->trial_scene;
    const blitref_subject atlas = {BLITREF_REACH_ATLAS, sprite};
    for (uint32_t id = 1; !trial_scene->recorded && id < trial_scene->end; id++)
        if (trial_scene->trial_elements[id].sprite != sprite &&
            blitref_subject_holds(trial_scene, atlas, id)) {
            add_class(residual, subjects, atlas);
            return true;
        }
    return false;
}

void blitref_find_subjects(const blitref_residual *residual, blitref_ranked_subjects *subjects) {
    const blitref_trial_scene *trial_scene = residual->trial_scene;
    subjects->element_count = 0;
    for (uint32_t id = 1; id < trial_scene->end; id++) {
        if (trial_scene->trial_elements[id].place == 0)
            continue;
        const blitref_box outline = blitref_trial_scene_outline(trial_scene, id);
        blitref_ranked_subject ranked = weigh(residual, id, outline);
        if (ranked.share == 0 && trial_scene->scene->elements[id - 1].desc.key_count > 1 &&
            !trial_scene->has_followers && !blitref_residual_spent(residual))
            ranked = weigh(residual, id, whereabouts(residual, id));
        /* One that is off the canvas may still be drawn on it. Those with no share come last. */
        if (ranked.share > 0 || blitref_box_empty(outline) || lies_by_the_error(residual, outline))
            BLITREF_RANK(subjects->elements, subjects->element_count, BLITREF_MAX_SUBJECTS, ranked, score, >);
    }
    subjects->classes[0] =
        (blitref_ranked_subject){{BLITREF_REACH_ALL}, blitref_trial_scene_frame(trial_scene), 1};
    subjects->class_count = 1;
    add_class(residual, subjects, (blitref_subject){BLITREF_REACH_ADDITIVE});
    add_class(residual, subjects, (blitref_subject){BLITREF_REACH_OVER});
    bool has_atlas = false;
    for (size_t i = 0; i < subjects->element_count && i < SPRITE_CLASSES; i++) {
        const uint32_t sprite = trial_scene->trial_elements[subjects->elements[i].subject.id].sprite;
        if (sprite)
            add_class(residual, subjects, (blitref_subject){BLITREF_REACH_SPRITE, sprite});
        has_atlas = has_atlas || (sprite && add_atlas(residual, subjects, sprite));
    }
}

static bool has_moving_member(const blitref_trial_scene *trial_scene, blitref_subject subject) {
    if (subject.reach == BLITREF_REACH_ELEMENT || subject.reach == BLITREF_REACH_ALL)
        return blitref_trial_scene_moves(trial_scene, subject.id);
    for (uint32_t id = 1; id < trial_scene->end; id++)
        if (blitref_subject_holds(trial_scene, subject, id) && blitref_trial_scene_moves(trial_scene, id))
            return true;
    return false;
}

/* It saves fitting amounts that could change nothing. */
static bool has_what_it_edits(const blitref_trial_scene *trial_scene, const blitref_form *form,
                              blitref_subject subject) {
    const bool single = subject.reach == BLITREF_REACH_ELEMENT;
    const bool of_atlas = form->unknown == BLITREF_UNKNOWN_TEXELS || form->unknown == BLITREF_UNKNOWN_CELL;
    if (form->unknown == BLITREF_UNKNOWN_SPRITE && trial_scene->scene->sprite_count == 0)
        return false;
    if (form->unknown == BLITREF_UNKNOWN_SPRITE || form->unknown == BLITREF_UNKNOWN_CELL)
        return single && trial_scene->trial_elements[subject.id].sprite;
    if (!form->needs && !of_atlas && form->quad != blitref_edit_clip && form->quad != blitref_edit_spacing)
        return true;
    for (uint32_t id = single ? subject.id : 1;
         id < (single ? trial_scene->family_ends[subject.id] : trial_scene->end); id++) {
        const blitref_trial_element *element = &trial_scene->trial_elements[id];
        if (form->needs ? form->needs(trial_scene, id)
            : of_atlas  ? element->extras.atlas || blitref_quad_has_source(&element->layer.quad)
            : form->quad == blitref_edit_clip ? element->layer.quad.clipped
                                              : element->run.sprites > 1 && id != subject.id)
            return true;
    }
    return false;
}

bool blitref_form_applies(const blitref_trial_scene *trial_scene, const blitref_form *form,
                          blitref_subject subject) {
    const bool single = subject.reach == BLITREF_REACH_ELEMENT;
    if (!form->time && !form->keys && !form->pose && !form->quad && !form->frame)
        return false;
    /* Anything passes once it lies under an unknown draw. */
    if (trial_scene->has_unknown_draw &&
        (form->quad == blitref_edit_before || form->quad == blitref_edit_reversed))
        return false;
    if (form->pose && trial_scene->recorded && form->pose != blitref_edit_alpha &&
        form->pose != blitref_edit_tint && form->pose != blitref_edit_swap_tint)
        return false;
    if (!has_what_it_edits(trial_scene, form, subject))
        return false;
    if (form->flags & BLITREF_ONLY_GROUPS)
        return single && trial_scene->family_ends[subject.id] > subject.id + 1;
    if (form->time && !has_moving_member(trial_scene, subject))
        return false;
    if (form->flags & BLITREF_AFTER_CURVES && !trial_scene->display.curved)
        return false;
    if (form->frame || form->flags & BLITREF_ONLY_ALL)
        return subject.reach == BLITREF_REACH_ALL;
    if (form->flags & BLITREF_ONLY_SINGLY)
        return single;
    return single || subject.reach == BLITREF_REACH_ALL || !(form->flags & BLITREF_NO_CLASS);
}
