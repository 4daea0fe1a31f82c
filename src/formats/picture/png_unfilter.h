/* Undoing PNG's row filters, for 8-bit RGB and RGBA. */
#ifndef BLITREF_FORMATS_PICTURE_PNG_UNFILTER_H
#define BLITREF_FORMATS_PICTURE_PNG_UNFILTER_H

#include "blitref/picture.h"

enum { BLITREF_UNFILTER_ROWS = 4 }; /* that are worked on at once */

/* Fills `image`, which is packed RGBA, from `rows`: each a filter's number and `channels` bytes a pixel. They
 * may share its memory, if each starts at least BLITREF_UNFILTER_ROWS of the image's rows past its own. After
 * them must come one such row of zeros. False for an unknown filter. */
bool blitref_png_unfilter(const uint8_t *rows, size_t channels, const blitref_image *image);

#endif
