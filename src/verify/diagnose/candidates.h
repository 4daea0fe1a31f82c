/* Mistakes that have had a trial, and the order in which they are named. */
#ifndef BLITREF_VERIFY_DIAGNOSE_CANDIDATES_H
#define BLITREF_VERIFY_DIAGNOSE_CANDIDATES_H

#include "verify/diagnose/residual.h"

enum { BLITREF_MAX_CANDIDATES = 24 };

typedef struct blitref_candidate {
    blitref_mistake mistake;
    blitref_trial_result trial;
} blitref_candidate;

typedef struct blitref_candidates {
    blitref_candidate items[BLITREF_MAX_CANDIDATES]; /* the greatest gain first; of equals, the likelier */
    size_t count;
    bool thorough; /* the rare forms and the wide ranges were tried too */
} blitref_candidates;

/* Whether, given noise, it gains as much as the best. */
static inline bool blitref_gains_tie(const blitref_candidate *candidate, const blitref_candidate *best) {
    return candidate->trial.gain >= best->trial.gain - best->trial.gain / 100;
}

/* Of one form for one subject only the best is kept. */
void blitref_candidates_keep(blitref_candidates *found, const blitref_trial_scene *trial_scene,
                             const blitref_candidate *candidate);

/* Of two that give the same pixels: negative if `a` is named first. */
int blitref_candidate_order(const blitref_trial_scene *trial_scene, const blitref_candidate *a,
                            const blitref_candidate *b);

#endif
