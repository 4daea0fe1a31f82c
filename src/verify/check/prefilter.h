/* The quick pass over a band: which pixels differ from a drawing by more than their slack? */
#ifndef BLITREF_VERIFY_CHECK_PREFILTER_H
#define BLITREF_VERIFY_CHECK_PREFILTER_H

#include "verify/check/tally.h"

#include <stdlib.h>

typedef struct blitref_prefilter {
    const blitref_scan *scan;
    blitref_box band;
    blitref_image seen, drawn; /* of the band's size, in one format of four bytes a pixel */
    uint32_t *doubtful;        /* room for every pixel of the band; row by row */
    size_t count;
} blitref_prefilter;

/* Cuts the band down to the columns in which a checked pixel differs at all; it is empty if none does. Gives
 * the number of runs of 16 pixels that hold one or, unless it `counts`, of some of them. */
size_t blitref_prefilter_trim(blitref_prefilter *prefilter, bool counts);

/* Lists the checked pixels that differ by more than their slack, and by a level more where `rounded`, if it
 * is not NULL, is not black. Gives the number of runs, as above. */
size_t blitref_prefilter_fill(blitref_prefilter *prefilter, const blitref_image *rounded);

/* With no drawing to go by. */
void blitref_prefilter_list_all(blitref_prefilter *prefilter);

/* After `drawn` has changed: keeps those that differ from it too. */
void blitref_prefilter_again(blitref_prefilter *prefilter);

/* Squared differences of the checked pixels, each held to a few levels so that a stray one cannot decide. */
int64_t blitref_prefilter_distance(const blitref_prefilter *prefilter);

/* Within the band. */
static inline blitref_point blitref_prefilter_point(const blitref_prefilter *prefilter, size_t index) {
    return (blitref_point){(int32_t)(prefilter->doubtful[index] & 0xffff),
                           (int32_t)(prefilter->doubtful[index] >> 16)};
}

/* In the worst channel of colour, between pixels of one format. */
static inline int32_t blitref_pixel_distance(const uint8_t *a, const uint8_t *b) {
    return blitref_max(blitref_max(abs(a[0] - b[0]), abs(a[1] - b[1])), abs(a[2] - b[2]));
}

static inline bool blitref_pixel_black(const uint8_t *pixel) {
    return (pixel[0] | pixel[1] | pixel[2]) == 0;
}

#endif
