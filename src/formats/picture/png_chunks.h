/* A PNG's outline, read without decoding it. */
#ifndef BLITREF_FORMATS_PICTURE_PNG_CHUNKS_H
#define BLITREF_FORMATS_PICTURE_PNG_CHUNKS_H

#include "base/array.h"
#include "blitref/picture.h"

enum { BLITREF_PNG_RGB = 2, BLITREF_PNG_INDEXED = 3, BLITREF_PNG_RGBA = 6 };

typedef struct blitref_png_outline {
    int32_t width, height;
    uint8_t depth, color_type;
    bool interlaced, keyed; /* keyed: it has a tRNS chunk */
} blitref_png_outline;

/* Whether the bytes are a whole PNG of an allowed size, with a valid header, pixel data and the right
 * checksum on every chunk. The pixel data, still packed, is appended to `packed` unless that is NULL. */
bool blitref_png_intact(const uint8_t *data, size_t size, blitref_png_outline *outline,
                        blitref_buffer *packed);

/* Width times height, from the header alone; 0 if that is bad. */
int64_t blitref_png_pixels(const uint8_t *data, size_t size);

/* From its EXIF block, as orientation.h numbers it. */
int32_t blitref_png_orientation(const uint8_t *data, size_t size);

/* An sRGB chunk overrides an iCCP chunk, and that a gAMA chunk. */
blitref_status blitref_png_profile(const uint8_t *data, size_t size, blitref_color_profile *profile,
                                   blitref_error *err);

#endif
