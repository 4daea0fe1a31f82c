/* A capture's motion against its scene's. */
#ifndef BLITREF_VERIFY_MOTION_STRETCHES_H
#define BLITREF_VERIFY_MOTION_STRETCHES_H

#include "blitref/motion.h"

/* A stretch of a scene, and what a capture shows in that time. */
typedef struct blitref_stretch {
    bool hold;               /* the scene stands still; otherwise it is a ramp */
    double first, last;      /* ticks */
    double seconds;          /* of a hold: as declared... */
    double shown_seconds;    /* ...and of the capture's frozen run there, or 0 */
    int64_t frozen;          /* that run's place in the capture's `frozen`, or -1 */
    int64_t declared, shown; /* of a ramp: changes of picture at the capture's frame times */
    bool right; /* a hold: as long as declared, give or take one of the capture's steps at each end;
                 * a ramp: at least half of its states are shown */
} blitref_stretch;

typedef struct blitref_stretches {
    double offset; /* the tick at the capture's first frame, found from when the two move */
    blitref_stretch *items;
    size_t count;
} blitref_stretches;

/* Lays the motion of a capture over that of its scene. This looks at when they move, not at what they
 * show; blitref_verify_recording checks the pictures. */
blitref_status blitref_compare_motion(const blitref_motion *scene, const blitref_motion *capture,
                                      blitref_stretches *stretches, blitref_error *err);
void blitref_stretches_free(blitref_stretches *stretches);

#endif
