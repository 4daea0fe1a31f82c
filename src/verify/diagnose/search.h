/* Looking for one more mistake. Every form of every cause is scored on samples for each subject, and only
 * those that promise much are tried in full. */
#ifndef BLITREF_VERIFY_DIAGNOSE_SEARCH_H
#define BLITREF_VERIFY_DIAGNOSE_SEARCH_H

#include "verify/diagnose/candidates.h"

typedef enum blitref_depth {
    BLITREF_DEPTH_USUAL,     /* the usual forms alone */
    BLITREF_DEPTH_AS_NEEDED, /* thorough if nothing else clears up the box that it touches */
    BLITREF_DEPTH_THOROUGH,
} blitref_depth;

/* `known` may be NULL; it is a candidate in any case. */
void blitref_search(blitref_residual *residual, const blitref_mistake *known, blitref_depth depth,
                    blitref_candidates *candidates);

#endif
