/* What a JPEG's stored coefficients allow its pixels to have been. */
#ifndef BLITREF_VERIFY_FRAMING_JPEG_QUANTISER_H
#define BLITREF_VERIFY_FRAMING_JPEG_QUANTISER_H

#include "base/image.h"
#include "formats/picture/jpeg.h"

/* Values that the pixels of a box of the saved picture may have: two packed RGBA images of the box's size. */
typedef struct blitref_saved_range {
    blitref_box box;
    blitref_image low, high;
} blitref_saved_range;

/* For one pixel, how far R, G and B lie above (or, negative, below) their range. */
typedef struct blitref_excess {
    int16_t rgb[3];
} blitref_excess;

/* What an excess leads to: the nearest screen that fits the saved picture, or the likeliest. */
typedef enum blitref_aim { BLITREF_AIM_NEAREST, BLITREF_AIM_LIKELIEST } blitref_aim;

/* The change that would make pixels inside the range give the stored coefficients. The range's
 * box holds whole units of the spectrum, cut only by the picture's edges. `excess` has an item for each of
 * its pixels, and starts zeroed. */
void blitref_spectrum_excess(const blitref_spectrum *spectrum, const blitref_saved_range *range,
                             blitref_aim aim, blitref_excess *excess);

/* The RMS error, in levels, that the first plane's steps allow. */
double blitref_spectrum_noise(const blitref_spectrum *spectrum);

#endif
