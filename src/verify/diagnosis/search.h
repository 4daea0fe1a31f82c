/* Looking for one more mistake. Every form of every cause is scored on samples for each suspect, and only
 * those that promise much are tried in full. */
#ifndef BLITREF_VERIFY_SEARCH_H
#define BLITREF_VERIFY_SEARCH_H

#include "verify/diagnosis/inquiry.h"

enum { BLITREF_MAX_CANDIDATES = 24 };

typedef struct blitref_candidate {
    blitref_mistake mistake;
    blitref_trial trial;
} blitref_candidate;

typedef struct blitref_candidates {
    blitref_candidate items[BLITREF_MAX_CANDIDATES]; /* the greatest gain first; of equals, the likelier */
    size_t count;
    bool thorough; /* the rare forms and the wide ranges were tried too */
} blitref_candidates;

/* `known` may be NULL; it is a candidate in any case. The search is thorough if that is asked for, or if
 * nothing else clears up the box that it touches. */
void blitref_search(blitref_inquiry *inquiry, const blitref_mistake *known, bool thorough,
                    blitref_candidates *candidates);

/* Of two that give the same pixels: negative if `a` is named first. */
int blitref_candidate_order(const blitref_draft *draft, const blitref_candidate *a,
                            const blitref_candidate *b);

#endif
