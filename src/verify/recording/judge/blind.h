/* A recording is blind to what a still is blind to at every time that it covers. */
#ifndef BLITREF_VERIFY_RECORDING_BLIND_H
#define BLITREF_VERIFY_RECORDING_BLIND_H

#include "verify/recording/review.h"

blitref_status blitref_find_recording_blind_spots(blitref_review *review, blitref_error *err);

#endif
