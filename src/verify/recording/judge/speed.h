/* Whether the clock's slips are a wrong speed, or a capture's drops and repeats. */
#ifndef BLITREF_VERIFY_RECORDING_SPEED_H
#define BLITREF_VERIFY_RECORDING_SPEED_H

#include "verify/recording/review.h"

/* Slips that are too small for drops: their sum, that of their sizes, and the ticks that they came in. */
typedef struct blitref_creep {
    double sum, sizes, ticks;
} blitref_creep;

/* `turn` is the ticks from one frame to the next, as a rule. */
void blitref_measure_speed(blitref_review *review, const blitref_creep *creep, double turn,
                           blitref_clock_reading *reading);

#endif
