/* Where on the timeline a recording's first frames lie. */
#ifndef BLITREF_VERIFY_RECORDING_PLACE_H
#define BLITREF_VERIFY_RECORDING_PLACE_H

#include "verify/recording/track/view.h"

typedef struct blitref_landmark {
    blitref_image probe;
    double ticks; /* since the recording began */
    double t;     /* the result */
} blitref_landmark;

/* One frame may fit many ticks: a fade in looks like a fade out. So they are placed together, in order, and
 * as evenly as their pictures allow. Time is linear in the scene's length. */
blitref_status blitref_place_landmarks(blitref_view *probe, blitref_landmark *landmarks, size_t count,
                                       blitref_error *err);

#endif
