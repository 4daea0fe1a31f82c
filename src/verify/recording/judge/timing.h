/* What the frames' times say about the port's clock, and about the capture. */
#ifndef BLITREF_VERIFY_RECORDING_TIMING_H
#define BLITREF_VERIFY_RECORDING_TIMING_H

#include "verify/recording/review.h"

/* Also marks the frames that are outside, and fills in the result's timing. */
blitref_status blitref_measure_clock(blitref_review *review, blitref_clock_reading *reading,
                                     blitref_error *err);

/* Fills in the ticks that the result covers, and those that it does not. */
void blitref_note_coverage(blitref_review *review, const blitref_clock_reading *reading);

#endif
