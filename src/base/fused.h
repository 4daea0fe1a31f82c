#ifndef BLITREF_BASE_FUSED_H
#define BLITREF_BASE_FUSED_H

#include <math.h>
#include <stdint.h>
#include <string.h>

/* a * b + c, rounded once. Not fmaf: mingw-w64's rounds several times.
 * The product is exact in a double. An inexact sum is moved to its odd neighbour, which no float and no tie
 * between floats is, so that rounding it again does no harm. */
static inline float blitref_fused(float a, float b, float c) {
    const double product = (double)a * b, sum = product + c;
    const double taken = sum - product, lost = (product - (sum - taken)) + (c - taken);
    uint64_t bits;
    memcpy(&bits, &sum, sizeof bits);
    return (float)(lost == 0 || bits & 1 ? sum : nextafter(sum, copysign(INFINITY, lost)));
}

#endif
