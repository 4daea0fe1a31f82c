#include "formats/trace/shader/operations.h"

#include "formats/trace/calls/call.h"

#include <float.h>
#include <math.h>

/* The precisions that Vulkan's and Direct3D's specifications ask of 32-bit shader arithmetic, rounded up. */
static const double ARITHMETIC_ERROR = 0x1p-21, FUNCTION_ERROR = 0x1p-11;

static const blitref_interval ANYTHING = {-DBL_MAX, DBL_MAX};

static double on_integers(blitref_operation operation, double a, double b) {
    const uint32_t x = (uint32_t)blitref_whole(a), y = (uint32_t)blitref_whole(b);
    return (int32_t)(operation == BLITREF_DO_AND   ? x & y
                     : operation == BLITREF_DO_OR  ? x | y
                     : operation == BLITREF_DO_XOR ? x ^ y
                                                   : x * y);
}

/* The C library's functions are cut to 32 bits, where libraries agree. */
double blitref_operate(blitref_operation operation, double a, double b, double c) {
    switch (operation) {
    case BLITREF_DO_FLOOR:
        return floor(a);
    case BLITREF_DO_TRUNCATE:
        return trunc(a);
    case BLITREF_DO_ABS:
        return fabs(a);
    case BLITREF_DO_SQRT:
        return sqrt(a);
    case BLITREF_DO_EXP2:
        return (float)exp2(a);
    case BLITREF_DO_LOG2:
        return (float)log2(a);
    case BLITREF_DO_SIN:
        return (float)sin(a);
    case BLITREF_DO_ADD:
        return a + b;
    case BLITREF_DO_SUBTRACT:
        return a - b;
    case BLITREF_DO_MULTIPLY:
        return a * b;
    case BLITREF_DO_DIVIDE:
        return a / b;
    case BLITREF_DO_MIN:
        return fmin(a, b);
    case BLITREF_DO_MAX:
        return fmax(a, b);
    case BLITREF_DO_LESS:
        return a < b;
    case BLITREF_DO_EQUAL:
        return a == b;
    case BLITREF_DO_POW:
        return (float)pow(a, b);
    case BLITREF_DO_ATAN2:
        return (float)atan2(a, b);
    case BLITREF_DO_SELECT:
        return a != 0 ? b : c;
    default:
        return on_integers(operation, a, b);
    }
}

/* For an operation that is monotonic in each argument over these ranges. */
static blitref_interval at_corners(blitref_operation operation, blitref_interval a, blitref_interval b) {
    blitref_interval range = {DBL_MAX, -DBL_MAX};
    for (uint32_t corner = 0; corner < (operation < BLITREF_DO_ADD ? 2 : 4); corner++) {
        const double value =
            blitref_operate(operation, corner & 1 ? a.high : a.low, corner & 2 ? b.high : b.low, 0);
        if (!isfinite(value))
            return ANYTHING;
        range.low = value < range.low ? value : range.low;
        range.high = value > range.high ? value : range.high;
    }
    return range;
}

static bool holds_zero(blitref_interval range) {
    return range.low <= 0 && range.high >= 0;
}

static blitref_interval sine_range(blitref_interval a) {
    const double middle = sin((a.low + a.high) / 2), reach = (a.high - a.low) / 2;
    return (blitref_interval){fmax(middle - reach, -1), fmin(middle + reach, 1)};
}

blitref_interval blitref_operate_on_ranges(blitref_operation operation, blitref_interval a,
                                           blitref_interval b, blitref_interval c) {
    const bool points = a.low == a.high && b.low == b.high;
    switch (operation) {
    case BLITREF_DO_ABS:
        return holds_zero(a) ? (blitref_interval){0, fmax(-a.low, a.high)} : at_corners(operation, a, b);
    case BLITREF_DO_SQRT:
    case BLITREF_DO_POW: /* a base that may be 0 or more is taken to be so */
        a.low = a.high >= 0 ? fmax(a.low, 0) : a.low;
        return a.low < 0 ? ANYTHING : at_corners(operation, a, b);
    case BLITREF_DO_SIN:
        return sine_range(a);
    case BLITREF_DO_DIVIDE:
        return holds_zero(b) ? ANYTHING : at_corners(operation, a, b);
    case BLITREF_DO_EQUAL:
        return (blitref_interval){points && a.low == b.low, a.low <= b.high && b.low <= a.high};
    case BLITREF_DO_ATAN2:
        return holds_zero(a) && b.low <= 0 ? (blitref_interval){-M_PI, M_PI} : at_corners(operation, a, b);
    case BLITREF_DO_SELECT:
        if (!holds_zero(a) || a.low == a.high)
            return holds_zero(a) ? c : b;
        return (blitref_interval){fmin(b.low, c.low), fmax(b.high, c.high)};
    default:
        return operation >= BLITREF_DO_AND && !points ? ANYTHING : at_corners(operation, a, b);
    }
}

blitref_interval blitref_operation_widen(blitref_operation operation, blitref_interval exact) {
    const double size = fmax(fabs(exact.low), fabs(exact.high));
    double error = 0;
    if (operation >= BLITREF_DO_ADD && operation <= BLITREF_DO_DIVIDE)
        error = exact.low == exact.high && exact.low == floor(exact.low) ? 0 : size * ARITHMETIC_ERROR;
    else if (operation == BLITREF_DO_SIN || operation == BLITREF_DO_ATAN2 || operation == BLITREF_DO_LOG2)
        error = FUNCTION_ERROR;
    else if (operation == BLITREF_DO_SQRT || operation == BLITREF_DO_EXP2 || operation == BLITREF_DO_POW)
        error = size * FUNCTION_ERROR;
    return (blitref_interval){fmax(exact.low - error, -DBL_MAX), fmin(exact.high + error, DBL_MAX)};
}
