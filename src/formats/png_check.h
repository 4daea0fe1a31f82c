/* Telling a sound PNG from a damaged one without decoding it. */
#ifndef BLITREF_FORMATS_PNG_CHECK_H
#define BLITREF_FORMATS_PNG_CHECK_H

#include "base/error.h"

/* Whether the bytes are a whole PNG of an allowed size, with a valid header, pixel data and the right
 * checksum on every chunk. If so, gives its size. */
bool blitref_png_intact(const uint8_t *data, size_t size, int32_t *width, int32_t *height);

#endif
