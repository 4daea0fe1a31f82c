/* The one pass over a recording. Its first few pictures are held back until they have been placed. */
#ifndef BLITREF_VERIFY_RECORDING_FOLLOW_H
#define BLITREF_VERIFY_RECORDING_FOLLOW_H

#include "verify/recording/review.h"

/* Fills in the result's frames, source and traits. */
blitref_status blitref_follow(blitref_review *review, blitref_source *source, blitref_error *err);

#endif
