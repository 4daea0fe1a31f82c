/* The curves from one key to the next. They use only operations that IEEE 754 fixes. */
#ifndef BLITREF_SCENE_CURVES_H
#define BLITREF_SCENE_CURVES_H

#include "blitref/fit.h"
#include "blitref/scene.h"

typedef struct blitref_curve {
    const char *name;
    blitref_fit_law law;
    double (*shape)(double progress); /* from 0 at 0 to 1 at 1 */
} blitref_curve;

/* The straight line, the hold, the easings with the most usual first, and last those that turn back. */
enum { BLITREF_NAMED_CURVES = 34 };
extern const blitref_curve blitref_curves[BLITREF_NAMED_CURVES];

blitref_status blitref_easing_check(const blitref_easing *easing, blitref_error *err);

/* The share of the way after that share of the time. A Hermite curve's slopes are not in it. */
double blitref_easing_at(const blitref_easing *easing, double progress);

/* What a Hermite curve's slopes add to the value, for each tick between the two keys. */
double blitref_easing_slopes(const blitref_easing *easing, double progress);

#endif
