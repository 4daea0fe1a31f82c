/* Putting numbers in order. */
#ifndef BLITREF_VERIFY_MEDIAN_H
#define BLITREF_VERIFY_MEDIAN_H

#include <stdlib.h>

static inline int blitref_ascending(const void *left, const void *right) {
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* Sorts `values`, of which there is at least one. Of two middle ones it gives the lower. */
static inline double blitref_median(double *values, size_t count) {
    qsort(values, count, sizeof *values, blitref_ascending);
    return values[(count - 1) / 2];
}

#endif
