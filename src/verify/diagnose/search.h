/* Looking for one more mistake. Every form of every cause is scored on samples for each subject, and only
 * those that promise much are tried in full. */
#ifndef BLITREF_VERIFY_DIAGNOSE_SEARCH_H
#define BLITREF_VERIFY_DIAGNOSE_SEARCH_H

#include "verify/diagnose/candidates.h"

/* `known` may be NULL; it is a candidate in any case. The search is thorough if that is asked for, or if
 * nothing else clears up the box that it touches. */
void blitref_search(blitref_residual *residual, const blitref_mistake *known, bool thorough,
                    blitref_candidates *candidates);

#endif
