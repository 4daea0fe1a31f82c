/* Which elements, and which classes of them, to experiment on. */
#ifndef BLITREF_VERIFY_DIAGNOSE_SUBJECTS_H
#define BLITREF_VERIFY_DIAGNOSE_SUBJECTS_H

#include "verify/diagnose/residual.h"

enum { BLITREF_MAX_SUBJECTS = 40, BLITREF_MAX_CLASSES = 7 };

typedef struct blitref_ranked_subject {
    blitref_subject subject;
    blitref_box box;
    double share; /* of the wrong pixels, in its box */
    double score;
} blitref_ranked_subject;

typedef struct blitref_ranked_subjects {
    blitref_ranked_subject elements[BLITREF_MAX_SUBJECTS]; /* the likeliest first */
    blitref_ranked_subject classes[BLITREF_MAX_CLASSES];   /* all elements first */
    size_t element_count, class_count;
} blitref_ranked_subjects;

void blitref_find_subjects(const blitref_residual *residual, blitref_ranked_subjects *subjects);

/* Whether that subject can suffer that form of mistake. */
bool blitref_form_applies(const blitref_trial_scene *trial_scene, const blitref_form *form,
                          blitref_subject subject);

#endif
