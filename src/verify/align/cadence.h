/* Whether a path's slips are a wrong speed, or a recorder's drops and repeats. A wrong speed slips to a
 * steady cadence, so that at this speed few slips are left to be told. */
#ifndef BLITREF_VERIFY_ALIGN_CADENCE_H
#define BLITREF_VERIFY_ALIGN_CADENCE_H

#include "verify/align/tracker.h"

typedef struct blitref_cadence {
    double speed;
    double bits;   /* by which it shortens the account of the slips, after paying for itself */
    bool straight; /* next to no slip is left */
} blitref_cadence;

/* The best speed by the frames that are marked as changed and lie before tick `end`, or one of no bits.
 * `unit` is the ticks from one frame to the next, and at least one. */
blitref_cadence blitref_find_cadence(const blitref_timed_frames *track, double end, double unit);

#endif
