/* Resampling by area: each new sample is the mean of the part of the picture that it stands for. */
#ifndef BLITREF_VERIFY_FRAMING_AREA_H
#define BLITREF_VERIFY_FRAMING_AREA_H

#include "base/error.h"

/* Rows of 8-bit samples, with 1, 3 or 4 channels side by side. */
typedef struct blitref_sample_rows {
    const uint8_t *data;
    ptrdiff_t stride;
    int32_t channels;
} blitref_sample_rows;

/* Along one axis, `count` intervals of `step` samples from `start` on. `end` cuts the last one short, and
 * lies inside the picture. */
typedef struct blitref_intervals {
    double start, step, end;
    int32_t count;
} blitref_intervals;

/* For a screen of `screen` pixels that became `length` from `start` on: its stretches of `side` pixels, in a
 * plane that has a sample for each 2^shift pixels. */
static inline blitref_intervals blitref_intervals_of(int32_t start, int32_t length, int32_t screen,
                                                     int32_t side, int32_t shift) {
    const double sample = 1 << shift;
    return (blitref_intervals){start / sample, (double)side * length / screen / sample,
                               (start + length) / sample, (screen + side - 1) / side};
}

/* Writes packed rows with the same channels. */
blitref_status blitref_area_means(blitref_sample_rows from, blitref_intervals across, blitref_intervals down,
                                  uint8_t *to, blitref_error *err);

#endif
