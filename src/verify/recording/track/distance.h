/* How far apart pictures are. They are of one size, RGBA and packed. */
#ifndef BLITREF_VERIFY_RECORDING_DISTANCE_H
#define BLITREF_VERIFY_RECORDING_DISTANCE_H

#include "base/image.h"

/* In bytes throughout, for vectors. */
static inline uint8_t blitref_levels_apart(uint8_t a, uint8_t b) {
    return (uint8_t)((a > b ? a : b) - (a < b ? a : b));
}

/* The sum of absolute differences. Unlike a sum of squares it is not drawn far off by one wrong element. */
int64_t blitref_apart(const blitref_image *a, const blitref_image *b);

typedef struct blitref_misfit {
    /* `apart`, with what lies beyond the noise counted many times over. A GPU that rounds up, or an encoder
     * that lags in a fade, is slightly off everywhere, and that must not outweigh an edge out of place. */
    int64_t cost;
    int64_t apart;
} blitref_misfit;

blitref_misfit blitref_row_misfit(const blitref_image *a, const blitref_image *b, int32_t y, uint8_t noise);

/* Channels in which a frame is nearer to the first of two pictures by `clearly` levels or more, and to the
 * second. Noise and rounding, which swamp a sum of small differences, cast no vote. */
typedef struct blitref_votes {
    int64_t first, second;
} blitref_votes;

blitref_votes blitref_vote(const blitref_image *frame, const blitref_image *first,
                           const blitref_image *second, int clearly);

/* Channels in which only the first picture is within `noise` of the frame, the other being far off; and those
 * in which only the second is. */
blitref_votes blitref_count_right(const blitref_image *frame, const blitref_image *first,
                                  const blitref_image *second, uint8_t noise);

#endif
