/* Which conventions a frame shows. Since each only widens the bounds, all are put in, and those that are not
 * needed are taken out again, the widest first. */
#ifndef BLITREF_VERIFY_DIAGNOSE_FIND_CONVENTIONS_H
#define BLITREF_VERIFY_DIAGNOSE_FIND_CONVENTIONS_H

#include "verify/diagnose/hypothesis.h"

/* Assumes, beside the hypothesis, those that put a fair share of the wrong pixels right together with their
 * neighbours. False if there is no new one. */
bool blitref_assume_conventions(blitref_residual *residual, const blitref_hypothesis *hypothesis);

typedef struct blitref_found_convention {
    blitref_cause_kind kind;
    blitref_effect effect;
    blitref_blame blame;
    blitref_candidates rivals; /* mistakes that give the same pixels */
} blitref_found_convention;

typedef struct blitref_found_conventions {
    blitref_found_convention items[BLITREF_CAUSE_WHOLE_PIXELS - BLITREF_CAUSE_ATLAS_BLEED + 1];
    size_t count;
} blitref_found_conventions;

/* Keeps those of the assumed conventions that the whole frame bears out. A wide one gives way to a mistake
 * that explains the same pixels, which then joins the hypothesis. That is left assumed. */
void blitref_confirm_conventions(blitref_residual *residual, blitref_hypothesis *hypothesis,
                                 blitref_found_conventions *found);

#endif
