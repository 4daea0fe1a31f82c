/* The causes of a still, in a recording. One frame is diagnosed, and what it suggests is tried on the others
 * that were kept: a frame alone cannot tell a wrong alpha from a wrong time, but several can. */
#ifndef BLITREF_VERIFY_RECORDING_STILLS_H
#define BLITREF_VERIFY_RECORDING_STILLS_H

#include "verify/recording/review.h"

typedef struct blitref_stills_found {
    blitref_causes causes;
    bool complete; /* they account for every frame that was kept whole */
    double offset; /* of the one clock by which they do; NaN: by each frame's own time */
    bool tried;
} blitref_stills_found;

/* `offset` is that of a law that was found, or NaN. */
blitref_status blitref_find_stills(blitref_review *review, const blitref_clock_reading *reading,
                                   double offset, blitref_stills_found *found, blitref_error *err);

#endif
