/* A law between keys, as a series would record it. */
#ifndef BLITREF_VERIFY_FIT_MODEL_H
#define BLITREF_VERIFY_FIT_MODEL_H

#include "base/error.h"
#include "verify/curves.h"

#include <math.h>

/* A series, and how finely it was measured. */
typedef struct blitref_measured {
    const double *values;
    size_t count;
    double resolution; /* 1 for whole numbers, 0.01 for two decimals */
    double tolerance;
    double range;
    double *chance_bits; /* that each sample takes with no law, told after the one before */
} blitref_measured;

typedef struct blitref_model {
    const blitref_measured *series;
    const blitref_fit_keys *keys;
    const blitref_curve *curve;
    bool down; /* values are rounded down, not to nearest */
    double phase;
} blitref_model;

/* The exact values that would be recorded as a sample: from `low` up to, but not, `high`. */
typedef struct blitref_band {
    double low, high;
} blitref_band;

static inline blitref_band blitref_band_of(const blitref_model *model, double sample) {
    const blitref_measured *s = model->series;
    /* Below any real difference, and above what a double's arithmetic loses. */
    const double slack = 1e-9;
    if (model->down)
        return (blitref_band){sample - s->tolerance - slack, sample + 1 + s->tolerance - slack};
    return (blitref_band){sample - s->resolution / 2 - s->tolerance - slack,
                          sample + s->resolution / 2 + s->tolerance + slack};
}

static inline bool blitref_in_band(blitref_band band, double value) {
    return value >= band.low && value < band.high;
}

static inline double blitref_curve_between(const blitref_curve *curve, blitref_fit_key a, blitref_fit_key b,
                                           double t) {
    return a.value + (b.value - a.value) * curve->shape((t - a.t) / (b.t - a.t));
}

/* The last key at or before `t`, or the first. `guess` is tried before any other. */
size_t blitref_key_before(const blitref_fit_keys *keys, double t, size_t guess);
/* `key` is the one before `t`. */
double blitref_model_value(const blitref_model *model, size_t key, double t);

/* The phase on which most samples agree. */
blitref_status blitref_likely_phase(const blitref_model *model, double *phase, blitref_error *err);

#endif
