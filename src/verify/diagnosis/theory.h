/* The few mistakes that together explain the most of a frame. */
#ifndef BLITREF_VERIFY_THEORY_H
#define BLITREF_VERIFY_THEORY_H

#include "verify/diagnosis/search.h"

typedef struct blitref_theory {
    blitref_mistake mistakes[BLITREF_MAX_MISTAKES];
    size_t count;
    int64_t cost, wrong; /* of what it leaves */
} blitref_theory;

/* Assumes all of the theory but the mistake at `left_out`, which may be past the last. */
void blitref_theory_assume(blitref_inquiry *inquiry, const blitref_theory *theory, size_t left_out);

void blitref_theory_drop(blitref_theory *theory, size_t index);

enum { BLITREF_MAX_THEORIES = 5 };

typedef struct blitref_theories {
    blitref_theory items[BLITREF_MAX_THEORIES]; /* the best first; one of them has no mistake */
    size_t count;
} blitref_theories;

/* `first` receives the candidates for a lone mistake. */
void blitref_theories_build(blitref_inquiry *inquiry, blitref_theories *theories, blitref_candidates *first);

/* pairs.c: two mistakes that together seem to explain most of the error. No mistake is assumed. */
bool blitref_find_pair(blitref_inquiry *inquiry, blitref_mistake pair[2]);

/* vetting.c: what one mistake of a theory does, given the others. */
typedef struct blitref_effect {
    int64_t fixed;   /* pixels that it puts right */
    int64_t left;    /* pixels that it changes and that are wrong all the same */
    int64_t beside;  /* pixels that stay wrong in the box that it touches, changed or not */
    int64_t squared; /* the squared misses that it takes away */
    blitref_box box; /* around the fixed pixels */
    blitref_box touched;
} blitref_effect;

/* Drops each mistake that the frame does not bear out, and leaves the rest assumed. */
void blitref_theory_vet(blitref_inquiry *inquiry, blitref_theory *theory,
                        blitref_effect effects[BLITREF_MAX_MISTAKES]);

/* rivals.c: leaves, the likeliest first, the best of the candidates and those that give the same pixels. */
void blitref_keep_rivals(blitref_inquiry *inquiry, blitref_candidates *candidates);

#endif
