/* Where two mistakes affect the same pixels, neither need gain anything without the other. So each plain one
 * is put in whatever it scores, and a second is sought on top of it. All of this is on samples. */
#include "base/array.h"
#include "verify/diagnose/fitting.h"
#include "verify/diagnose/hypothesis.h"
#include "verify/diagnose/subjects.h"

enum { PAIRED_ELEMENTS = 4, PAIRED_CLASSES = 2, OPENINGS = 8 };

typedef struct opening {
    blitref_mistake mistake;
    float misfit;
} opening;

typedef struct pairing {
    blitref_residual *residual;
    blitref_subject subjects[PAIRED_CLASSES + PAIRED_ELEMENTS];
    size_t subject_count;
    blitref_samples bare;       /* under no mistake */
    blitref_samples samples;    /* under the first of a pair */
    opening openings[OPENINGS]; /* the best by themselves */
    size_t opening_count;
    blitref_mistake *pair;
    blitref_score best;
} pairing;

static bool usual(const pairing *p, const blitref_form *form, blitref_subject subject) {
    return !(form->flags & (BLITREF_RARE | BLITREF_LAST_RESORT)) && !blitref_residual_spent(p->residual) &&
           blitref_form_applies(p->residual->trial_scene, form, subject);
}

/* An amount of colour takes few steps to fit, and one of place or time takes many. */
static bool quick(const blitref_form *form) {
    return form->unknown <= BLITREF_UNKNOWN_COLOR || form->unknown == BLITREF_UNKNOWN_EXPONENT;
}

static void try_second(pairing *p, const blitref_mistake *first, blitref_mistake second) {
    const blitref_score score =
        second.form->unknown == BLITREF_UNKNOWN_NONE
            ? blitref_samples_score(&p->samples, BLITREF_MAX_SAMPLES, p->residual, &second, p->best.misfit)
            : blitref_fit_amounts(p->residual, &p->samples, &second, BLITREF_EFFORT_USUAL);
    if (score.gain > 0 && score.misfit < p->best.misfit) {
        p->best = score;
        p->pair[0] = *first;
        p->pair[1] = second;
    }
}

/* Unless it is `thorough`, amounts are fitted only if they are quick, for the first's subject or the frame,
 * or under a mistake of the frame for the likeliest element. */
static void seek_second(pairing *p, const blitref_mistake *first, bool thorough) {
    blitref_residual *residual = p->residual;
    /* Only the time can be refused, and that was accepted when it was set. */
    (void)blitref_trial_scene_set(residual->trial_scene, residual->t, &first, 1, NULL);
    blitref_samples_retake(&p->samples, residual);
    for (const blitref_subject *subject = p->subjects; subject < p->subjects + p->subject_count; subject++) {
        const bool same = blitref_subject_equal(*subject, first->subject);
        const bool near = same || (first->form->frame && subject == p->subjects);
        for (blitref_cause_kind kind = 0; kind < BLITREF_CAUSE_KINDS; kind++)
            for (const blitref_form *form = blitref_cause_row_of(kind)->forms; form->sentence; form++)
                if (usual(p, form, *subject) && !(same && kind == first->kind) &&
                    (thorough || form->unknown == BLITREF_UNKNOWN_NONE ||
                     ((near || form->frame) && quick(form))))
                    try_second(p, first, blitref_mistake_make(kind, form, *subject));
    }
    (void)blitref_trial_scene_set(residual->trial_scene, residual->t, NULL, 0, NULL);
}

static void open_with(pairing *p, blitref_mistake first) {
    const blitref_score score = blitref_fit_amounts(p->residual, &p->bare, &first, BLITREF_EFFORT_USUAL);
    const blitref_box touched = blitref_trial_scene_try(p->residual->trial_scene, &first);
    blitref_trial_scene_undo(p->residual->trial_scene);
    if (blitref_box_empty(touched))
        return;
    const opening alone = {first, score.misfit};
    /* The wider bounds of 16 bits gain a little on anything. */
    if (score.gain > 0 && first.kind != BLITREF_CAUSE_16_BIT)
        BLITREF_RANK(p->openings, p->opening_count, OPENINGS, alone, misfit, <);
    if (first.form->unknown == BLITREF_UNKNOWN_NONE && p->best.cost > 0)
        seek_second(p, &first, false);
}

bool blitref_find_pair(blitref_residual *residual, blitref_mistake pair[2]) {
    pairing p = {residual, .pair = pair, .best = {INT64_MAX, INFINITY}};
    blitref_ranked_subjects subjects;
    blitref_find_subjects(residual, &subjects);
    for (size_t i = 0; i < subjects.element_count && i < PAIRED_ELEMENTS; i++)
        p.subjects[p.subject_count++] = subjects.elements[i].subject;
    for (size_t i = 0; i < subjects.class_count && i < PAIRED_CLASSES; i++)
        p.subjects[p.subject_count++] = subjects.classes[i].subject;
    blitref_samples_draw(&p.bare, residual, residual->tally.box);
    p.samples = p.bare;
    for (size_t i = 0; i < p.subject_count; i++)
        for (blitref_cause_kind kind = 0; kind < BLITREF_CAUSE_KINDS; kind++)
            for (const blitref_form *form = blitref_cause_row_of(kind)->forms; form->sentence; form++)
                if (usual(&p, form, p.subjects[i]))
                    open_with(&p, blitref_mistake_make(kind, form, p.subjects[i]));
    for (size_t i = 0; i < p.opening_count && p.best.cost > 0; i++)
        seek_second(&p, &p.openings[i].mistake, true);
    return p.best.cost <= p.bare.cost_before / 2;
}
