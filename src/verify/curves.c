#include "verify/curves.h"

#include <math.h>

static double linear(double p) {
    return p;
}

static double hold(double p) {
    return p < 1 ? 0 : 1;
}

static double smoothstep(double p) {
    return p * p * (3 - 2 * p);
}

static double smootherstep(double p) {
    return p * p * p * (p * (6 * p - 15) + 10);
}

static double quadratic_in(double p) {
    return p * p;
}

static double cubic_in(double p) {
    return p * p * p;
}

static double quartic_in(double p) {
    return p * p * p * p;
}

static double quintic_in(double p) {
    return p * p * p * p * p;
}

static double exponential_in(double p) {
    return p > 0 ? exp2(10 * p - 10) : 0;
}

static double circular_in(double p) {
    return 1 - sqrt(fmax(0, 1 - p * p));
}

static double sine_in(double p) {
    return 1 - cos(p * M_PI / 2);
}

/* An easing's `out` form is its `in` form turned half way round, and `in-out` is one after the other. */
#define OUT_FORMS(family)                                                         \
    static double family##_out(double p) {                                        \
        return 1 - family##_in(1 - p);                                            \
    }                                                                             \
    static double family##_in_out(double p) {                                     \
        return p < 0.5 ? family##_in(2 * p) / 2 : 1 - family##_in(2 - 2 * p) / 2; \
    }

OUT_FORMS(quadratic)
OUT_FORMS(cubic)
OUT_FORMS(quartic)
OUT_FORMS(quintic)
OUT_FORMS(exponential)
OUT_FORMS(circular)

static double sine_out(double p) {
    return sin(p * M_PI / 2);
}

static double sine_in_out(double p) {
    return (1 - cos(p * M_PI)) / 2;
}

const blitref_curve blitref_curves[BLITREF_CURVES] = {
    {"linear", BLITREF_FIT_LINEAR, linear},
    {"hold", BLITREF_FIT_HOLD, hold},
    {"smoothstep", BLITREF_FIT_EASED, smoothstep},
    {"quadratic-in", BLITREF_FIT_EASED, quadratic_in},
    {"quadratic-out", BLITREF_FIT_EASED, quadratic_out},
    {"quadratic-in-out", BLITREF_FIT_EASED, quadratic_in_out},
    {"sine-in-out", BLITREF_FIT_EASED, sine_in_out},
    {"sine-in", BLITREF_FIT_EASED, sine_in},
    {"sine-out", BLITREF_FIT_EASED, sine_out},
    {"cubic-in", BLITREF_FIT_EASED, cubic_in},
    {"cubic-out", BLITREF_FIT_EASED, cubic_out},
    {"cubic-in-out", BLITREF_FIT_EASED, cubic_in_out},
    {"smootherstep", BLITREF_FIT_EASED, smootherstep},
    {"quartic-in", BLITREF_FIT_EASED, quartic_in},
    {"quartic-out", BLITREF_FIT_EASED, quartic_out},
    {"quartic-in-out", BLITREF_FIT_EASED, quartic_in_out},
    {"quintic-in", BLITREF_FIT_EASED, quintic_in},
    {"quintic-out", BLITREF_FIT_EASED, quintic_out},
    {"quintic-in-out", BLITREF_FIT_EASED, quintic_in_out},
    {"exponential-in", BLITREF_FIT_EASED, exponential_in},
    {"exponential-out", BLITREF_FIT_EASED, exponential_out},
    {"exponential-in-out", BLITREF_FIT_EASED, exponential_in_out},
    {"circular-in", BLITREF_FIT_EASED, circular_in},
    {"circular-out", BLITREF_FIT_EASED, circular_out},
    {"circular-in-out", BLITREF_FIT_EASED, circular_in_out},
};
