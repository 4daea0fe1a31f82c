/* Between RGB pixels and the samples of a JPEG's planes, a block at a time. */
#ifndef BLITREF_VERIFY_FRAMING_JPEG_PLANES_H
#define BLITREF_VERIFY_FRAMING_JPEG_PLANES_H

#include "verify/framing/jpeg/dct.h"
#include "verify/framing/jpeg/quantiser.h"

typedef struct blitref_plane_view {
    const blitref_spectrum_plane *plane;
    const blitref_saved_range *range;
    const float *from_rgb, *to_rgb;
    float offset;
} blitref_plane_view;

blitref_plane_view blitref_plane_view_of(const blitref_spectrum *spectrum, int32_t index,
                                         const blitref_saved_range *range);

/* In both, `column` and `row` count blocks from the range's corner. */

/* Each sample's range, as its middle and the distance from there to either end. */
void blitref_plane_gather(const blitref_plane_view *view, int32_t column, int32_t row, blitref_block *middle,
                          blitref_block *radius);

/* Adds a change of the samples to the pixels that they stand for. */
void blitref_plane_spread(const blitref_plane_view *view, int32_t column, int32_t row,
                          const blitref_block *change, blitref_excess *excess);

#endif
