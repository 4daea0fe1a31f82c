#include "scene/curves.h"

#include "base/names.h"
#include "scene/transform.h"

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

/* 2 to a power from -10 to 0, by the Taylor series: the C library's exp2 differs between platforms. */
static double power_of_two(double power) {
    const double whole = floor(power), x = (power - whole) * 0x1.62e42fefa39efp-1; /* ln 2 */
    double sum = 1;
    for (int32_t n = 20; n >= 1; n--)
        sum = 1 + sum * x / n;
    return ldexp(sum, (int)whole);
}

static double sine_of(double degrees) {
    double sine, cosine;
    blitref_sin_cos(degrees, &sine, &cosine);
    return sine;
}

static double exponential_in(double p) {
    return p > 0 ? power_of_two(10 * p - 10) : 0;
}

static double circular_in(double p) {
    return 1 - sqrt(fmax(0, 1 - p * p));
}

static double sine_in(double p) {
    return 1 - sine_of(90 - 90 * p);
}

/* These three families have Robert Penner's constants, as nearly every engine does. */
#define OVERSHOOT 1.70158

static double overshoot(double p, double amount) {
    return p * p * (p + amount * (p - 1));
}

static double back_in(double p) {
    return overshoot(p, OVERSHOOT);
}

static double back_out(double p) {
    return 1 - back_in(1 - p);
}

static double back_in_out(double p) {
    return p < 0.5 ? overshoot(2 * p, OVERSHOOT * 1.525) / 2
                   : 1 - overshoot(2 - 2 * p, OVERSHOOT * 1.525) / 2;
}

static double swing(double p, double period) {
    return exponential_in(p) * sine_of(90 - 360 * (p - 1) / period);
}

static double elastic_in(double p) {
    return swing(p, 0.3);
}

static double elastic_out(double p) {
    return 1 - elastic_in(1 - p);
}

static double elastic_in_out(double p) {
    return p < 0.5 ? swing(2 * p, 0.45) / 2 : 1 - swing(2 - 2 * p, 0.45) / 2;
}

/* Four arcs, each a quarter as high as the next. */
static double bounce_in(double p) {
    static const double ends[] = {1, 2, 2.5}, tops[] = {0, 1.5, 2.25, 2.625};
    static const double heights[] = {1, 0.25, 0.0625, 0.015625};
    const double x = 2.75 * (1 - p);
    const int32_t arc = (x >= ends[0]) + (x >= ends[1]) + (x >= ends[2]);
    return heights[arc] - (x - tops[arc]) * (x - tops[arc]);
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
OUT_FORMS(sine)
OUT_FORMS(bounce)

const blitref_curve blitref_curves[BLITREF_NAMED_CURVES] = {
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
    {"back-in", BLITREF_FIT_EASED, back_in},
    {"back-out", BLITREF_FIT_EASED, back_out},
    {"back-in-out", BLITREF_FIT_EASED, back_in_out},
    {"elastic-in", BLITREF_FIT_EASED, elastic_in},
    {"elastic-out", BLITREF_FIT_EASED, elastic_out},
    {"elastic-in-out", BLITREF_FIT_EASED, elastic_in_out},
    {"bounce-in", BLITREF_FIT_EASED, bounce_in},
    {"bounce-out", BLITREF_FIT_EASED, bounce_out},
    {"bounce-in-out", BLITREF_FIT_EASED, bounce_in_out},
};

static const struct {
    const char *name;
    blitref_easing easing;
} other_names[] = {
    {"step", {BLITREF_CURVE_STEP}},
    {"ease", {BLITREF_CURVE_BEZIER, {0.25, 0.1, 0.25, 1}}}, /* these four are CSS's */
    {"ease-in", {BLITREF_CURVE_BEZIER, {0.42, 0, 1, 1}}},
    {"ease-out", {BLITREF_CURVE_BEZIER, {0, 0, 0.58, 1}}},
    {"ease-in-out", {BLITREF_CURVE_BEZIER, {0.42, 0, 0.58, 1}}},
};

blitref_status blitref_easing_from_name(const char *name, blitref_easing *easing, blitref_error *err) {
    const char *names[BLITREF_NAMED_CURVES + BLITREF_COUNT(other_names)];
    for (size_t i = 0; i < BLITREF_COUNT(names); i++)
        names[i] =
            i < BLITREF_NAMED_CURVES ? blitref_curves[i].name : other_names[i - BLITREF_NAMED_CURVES].name;
    size_t index = 0;
    BLITREF_TRY(blitref_name_lookup(name, names, BLITREF_COUNT(names), "curve", &index, err));
    *easing = index < BLITREF_NAMED_CURVES ? (blitref_easing){(uint32_t)index}
                                           : other_names[index - BLITREF_NAMED_CURVES].easing;
    return BLITREF_OK;
}

blitref_status blitref_easing_check(const blitref_easing *easing, blitref_error *err) {
    const double *v = easing->values;
    if (easing->curve < BLITREF_NAMED_CURVES)
        return BLITREF_OK;
    if ((easing->curve != BLITREF_CURVE_BEZIER && easing->curve != BLITREF_CURVE_HERMITE) ||
        !isfinite(v[0] + v[1] + v[2] + v[3]))
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "the curve is unknown, or its numbers are not finite");
    if (easing->curve == BLITREF_CURVE_BEZIER && (fmin(v[0], v[2]) < 0 || fmax(v[0], v[2]) > 1))
        return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                            "x1 and x2 of a Bezier curve are shares of the time, from 0 to 1");
    return BLITREF_OK;
}

/* One coordinate of the curve from 0 to 1 with the control values `a` and `b`. */
static double bezier(double a, double b, double s) {
    return 3 * (1 - s) * s * ((1 - s) * a + s * b) + s * s * s;
}

/* The time never falls along the curve, so halving finds the point. */
static double bezier_at(const double *v, double progress) {
    double s = 0, step = 0.5;
    for (int32_t bit = 0; bit < 52 && progress > 0; bit++) {
        s += bezier(v[0], v[2], s + step) <= progress ? step : 0;
        step /= 2;
    }
    return bezier(v[1], v[3], s);
}

double blitref_easing_at(const blitref_easing *easing, double progress) {
    if (easing->curve < BLITREF_NAMED_CURVES)
        return blitref_curves[easing->curve].shape(progress);
    return easing->curve == BLITREF_CURVE_BEZIER ? bezier_at(easing->values, progress) : smoothstep(progress);
}

double blitref_easing_slopes(const blitref_easing *easing, double progress) {
    const double p = progress, *slopes = easing->values;
    return easing->curve == BLITREF_CURVE_HERMITE ? p * (1 - p) * ((1 - p) * slopes[0] - p * slopes[1]) : 0;
}
