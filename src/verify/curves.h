/* The ways from one key to the next that ports use. */
#ifndef BLITREF_VERIFY_CURVES_H
#define BLITREF_VERIFY_CURVES_H

#include "blitref/fit.h"

typedef struct blitref_curve {
    const char *name;
    blitref_fit_law law;
    double (*shape)(double progress); /* from 0 to 1, and never falling */
} blitref_curve;

/* The straight line comes first, then the hold, then the easings, the most usual first. */
enum { BLITREF_USUAL_CURVES = 13, BLITREF_CURVES = 25 };
extern const blitref_curve blitref_curves[BLITREF_CURVES];

#endif
