/* The few mistakes that together explain the most of a frame. */
#ifndef BLITREF_VERIFY_DIAGNOSE_HYPOTHESIS_H
#define BLITREF_VERIFY_DIAGNOSE_HYPOTHESIS_H

#include "verify/diagnose/regions.h"
#include "verify/diagnose/search.h"

typedef struct blitref_hypothesis {
    blitref_mistake mistakes[BLITREF_MAX_MISTAKES];
    size_t count;
    int64_t cost, wrong; /* of what it leaves */
} blitref_hypothesis;

/* Assumes all of the hypothesis but the mistake at `left_out`, which may be past the last. */
void blitref_hypothesis_assume(blitref_residual *residual, const blitref_hypothesis *hypothesis,
                               size_t left_out);

void blitref_hypothesis_drop(blitref_hypothesis *hypothesis, size_t index);

enum { BLITREF_MAX_HYPOTHESES = 9 };

typedef struct blitref_hypotheses {
    blitref_hypothesis items[BLITREF_MAX_HYPOTHESES]; /* the best first; one of them has no mistake */
    size_t count;
} blitref_hypotheses;

/* `first` receives the candidates for a lone mistake. */
void blitref_hypotheses_build(blitref_residual *residual, blitref_hypotheses *hypotheses,
                              blitref_candidates *first);

/* pairs.c: two mistakes that together seem to explain most of the error. No mistake is assumed. */
bool blitref_find_pair(blitref_residual *residual, blitref_mistake pair[2]);

/* confirm.c: what one mistake of a hypothesis does, given the others. */
typedef struct blitref_effect {
    int64_t fixed;   /* pixels that it puts right */
    int64_t left;    /* pixels that it changes and that are wrong all the same */
    int64_t bare;    /* those of them that nothing extra is drawn over */
    int64_t beside;  /* pixels that stay wrong in the box that it touches, changed or not */
    int64_t squared; /* the squared misses that it takes away */
    blitref_box box; /* around the fixed pixels */
    blitref_box touched;
} blitref_effect;

/* Drops each mistake that the frame does not bear out, and leaves the rest assumed. */
void blitref_hypothesis_confirm(blitref_residual *residual, blitref_hypothesis *hypothesis,
                                blitref_effect effects[BLITREF_MAX_MISTAKES]);

/* alternatives.c: leaves, the likeliest first, the best of the candidates and those that give the same
 * pixels. */
void blitref_keep_alternatives(blitref_residual *residual, blitref_candidates *candidates);

#endif
