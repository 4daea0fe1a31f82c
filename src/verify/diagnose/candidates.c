#include "verify/diagnose/candidates.h"

#include "verify/diagnose/fitting.h"

/* An element before its group, and that before a class. But the usual mistakes of the whole frame come first,
 * and so does the scene's clock if only one element moves. */
static int64_t breadth(const blitref_trial_scene *trial_scene, const blitref_candidate *candidate) {
    const blitref_subject subject = candidate->mistake.subject;
    if (subject.reach == BLITREF_REACH_ELEMENT)
        return trial_scene->family_ends[subject.id] - subject.id;
    const bool whole = (candidate->mistake.form->frame && !(candidate->mistake.form->flags & BLITREF_RARE)) ||
                       (candidate->mistake.kind == BLITREF_CAUSE_CLOCK && trial_scene->moving_count == 1 &&
                        subject.reach == BLITREF_REACH_ALL);
    return whole ? 0 : BLITREF_MAX_ELEMENTS + (int64_t)subject.reach;
}

int blitref_candidate_order(const blitref_trial_scene *trial_scene, const blitref_candidate *a,
                            const blitref_candidate *b) {
    const blitref_mistake *first = &a->mistake, *second = &b->mistake;
    const int64_t differences[] = {
        blitref_mistake_freedom(first) - blitref_mistake_freedom(second),
        (int64_t)(first->form->flags & BLITREF_UNLIKELY) - (int64_t)(second->form->flags & BLITREF_UNLIKELY),
        (int64_t)first->kind - (int64_t)second->kind,
        breadth(trial_scene, a) - breadth(trial_scene, b),
        first->kind == second->kind ? first->form - second->form : 0,
        (int64_t)second->subject.id - (int64_t)first->subject.id,
    };
    for (size_t i = 0; i < BLITREF_COUNT(differences); i++)
        if (differences[i] != 0)
            return differences[i] < 0 ? -1 : 1;
    return 0;
}

static bool outranks(const blitref_trial_scene *trial_scene, const blitref_candidate *a,
                     const blitref_candidate *b) {
    if (a->trial.gain != b->trial.gain)
        return a->trial.gain > b->trial.gain;
    return blitref_candidate_order(trial_scene, a, b) < 0;
}

void blitref_candidates_keep(blitref_candidates *found, const blitref_trial_scene *trial_scene,
                             const blitref_candidate *candidate) {
    size_t place = 0;
    while (place < found->count &&
           (found->items[place].mistake.form != candidate->mistake.form ||
            !blitref_subject_equal(found->items[place].mistake.subject, candidate->mistake.subject)))
        place++;
    place -= place == BLITREF_MAX_CANDIDATES;
    if (candidate->trial.gain == 0 ||
        (place < found->count && !outranks(trial_scene, candidate, &found->items[place])))
        return;
    found->count += place == found->count;
    for (; place > 0 && outranks(trial_scene, candidate, &found->items[place - 1]); place--)
        found->items[place] = found->items[place - 1];
    found->items[place] = *candidate;
}
