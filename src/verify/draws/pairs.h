/* Which frame goes with which tick, and which draw with which. */
#ifndef BLITREF_VERIFY_DRAWS_PAIRS_H
#define BLITREF_VERIFY_DRAWS_PAIRS_H

#include "verify/draws/summary.h"

enum { BLITREF_MAX_LEAD_IN = 3600 }; /* frames by which either timeline may start earlier */

/* The reference's frame N goes best with the capture's N + this. Of equals, the nearest to `likely`. */
int64_t blitref_find_offset(const blitref_timeline_summary *reference,
                            const blitref_timeline_summary *capture, int64_t likely);

/* Sets `partner` in both: first between equal draws, then between the nearest that show the same texels. */
void blitref_pair_draws(blitref_frame_summary *reference, blitref_frame_summary *capture);

#endif
