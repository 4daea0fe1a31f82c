#include "verify/diagnosis/suspects.h"

#include "base/array.h"
#include "scene/scene.h"

enum { POLLED = 256, MARGIN = 2, SPRITE_CLASSES = 3 };

static double share_in(const blitref_inquiry *inquiry, blitref_box box) {
    if (blitref_box_empty(blitref_box_intersect(box, inquiry->tally.box)))
        return 0;
    const size_t polled = inquiry->pool_count < POLLED ? inquiry->pool_count : POLLED;
    int32_t inside = 0;
    for (size_t i = 0; i < polled; i++)
        inside += ((uint32_t)(inquiry->pool[i].x - box.x) < (uint32_t)box.width) &
                  ((uint32_t)(inquiry->pool[i].y - box.y) < (uint32_t)box.height);
    return inside / (double)polled;
}

/* The likeliest box holds many of the wrong pixels and few others. */
static blitref_suspect weigh(const blitref_inquiry *inquiry, uint32_t id, blitref_box box) {
    if (!blitref_box_empty(box))
        box = (blitref_box){box.x - MARGIN, box.y - MARGIN, box.width + 2 * MARGIN, box.height + 2 * MARGIN};
    const double share = share_in(inquiry, box);
    const double density = share * (double)inquiry->tally.wrong / (double)(blitref_box_area(box) + 1);
    return (blitref_suspect){{BLITREF_REACH_ELEMENT, id}, box, share, share * sqrt(sqrt(fmin(density, 1)))};
}

/* A moving element that is declared elsewhere, or nowhere, may be drawn where it is at another time. */
static blitref_box whereabouts(const blitref_inquiry *inquiry, uint32_t id) {
    static const double shifts[] = {-16, -4, 4, 16};
    const blitref_subject subject = {BLITREF_REACH_ELEMENT, id};
    blitref_box box = {0};
    for (size_t i = 0; i <= BLITREF_COUNT(shifts); i++) {
        const blitref_cause_kind kind = i == 0 ? BLITREF_CAUSE_HOLD : BLITREF_CAUSE_CLOCK;
        blitref_mistake mistake = blitref_mistake_make(kind, blitref_cause_row_of(kind)->forms, subject);
        mistake.amounts[0] = i == 0 ? 0 : shifts[i - 1];
        box = blitref_box_union(box, blitref_draft_try(inquiry->draft, &mistake));
        blitref_draft_undo(inquiry->draft);
    }
    return box;
}

/* A class is a suspect if it has several members and is not the whole scene. */
static void add_class(const blitref_inquiry *inquiry, blitref_suspects *suspects, blitref_subject subject) {
    const blitref_draft *draft = inquiry->draft;
    for (size_t i = 0; i < suspects->class_count; i++)
        if (suspects->classes[i].subject.reach == subject.reach &&
            suspects->classes[i].subject.id == subject.id)
            return;
    size_t members = 0;
    blitref_box box = {0};
    for (uint32_t id = 1; id < draft->end; id++)
        if (blitref_subject_holds(draft, subject, id)) {
            members++;
            box = blitref_box_union(box, blitref_draft_shown(draft, draft->index.boxes[id]));
        }
    const double share = share_in(inquiry, box);
    if (members > 1 && members < draft->scene->quad_count && share > 0 &&
        suspects->class_count < BLITREF_MAX_CLASSES)
        suspects->classes[suspects->class_count++] = (blitref_suspect){subject, box, share};
}

void blitref_find_suspects(const blitref_inquiry *inquiry, blitref_suspects *suspects) {
    const blitref_draft *draft = inquiry->draft;
    suspects->element_count = 0;
    for (uint32_t id = 1; id < draft->end; id++) {
        blitref_suspect suspect = weigh(inquiry, id, blitref_draft_outline(draft, id));
        if (suspect.share == 0 && draft->scene->elements[id - 1].desc.key_count > 1 && !draft->has_followers)
            suspect = weigh(inquiry, id, whereabouts(inquiry, id));
        /* One that is off the canvas may still be drawn on it. It comes last. */
        if (suspect.share > 0 || blitref_box_empty(blitref_draft_outline(draft, id)))
            BLITREF_RANK(suspects->elements, suspects->element_count, BLITREF_MAX_SUSPECTS, suspect, score,
                         >);
    }
    suspects->classes[0] = (blitref_suspect){{BLITREF_REACH_ALL}, blitref_draft_frame(draft), 1};
    suspects->class_count = 1;
    add_class(inquiry, suspects, (blitref_subject){BLITREF_REACH_ADDITIVE});
    add_class(inquiry, suspects, (blitref_subject){BLITREF_REACH_OVER});
    for (size_t i = 0; i < suspects->element_count && i < SPRITE_CLASSES; i++) {
        const uint32_t sprite = draft->scene->elements[suspects->elements[i].subject.id - 1].desc.sprite;
        if (sprite)
            add_class(inquiry, suspects, (blitref_subject){BLITREF_REACH_SPRITE, sprite});
    }
}

static bool has_moving_member(const blitref_draft *draft, blitref_subject subject) {
    if (subject.reach == BLITREF_REACH_ELEMENT || subject.reach == BLITREF_REACH_ALL)
        return blitref_draft_moves(draft, subject.id);
    for (uint32_t id = 1; id < draft->end; id++)
        if (blitref_subject_holds(draft, subject, id) && blitref_draft_moves(draft, id))
            return true;
    return false;
}

bool blitref_form_befalls(const blitref_draft *draft, const blitref_form *form, blitref_subject subject) {
    const bool single = subject.reach == BLITREF_REACH_ELEMENT;
    if (form->time && !has_moving_member(draft, subject))
        return false;
    if (form->flags & BLITREF_AFTER_CURVES && !draft->display.curved)
        return false;
    if (form->frame || form->flags & BLITREF_ONLY_ALL)
        return subject.reach == BLITREF_REACH_ALL;
    if (form->flags & BLITREF_ONLY_SINGLY)
        return single;
    return single || subject.reach == BLITREF_REACH_ALL || !(form->flags & BLITREF_NO_CLASS);
}
