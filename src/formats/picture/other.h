/* The picture formats that libav decodes: TGA, PCX, TIFF, the PPM family, QOI, WebP and still GIF. */
#ifndef BLITREF_FORMATS_PICTURE_OTHER_H
#define BLITREF_FORMATS_PICTURE_OTHER_H

#include "blitref/picture.h"

/* Its first 18 bytes are enough. */
bool blitref_is_other_picture(const uint8_t *data, size_t size);

/* After a failure the caller frees the picture. */
blitref_status blitref_other_decode(const uint8_t *data, size_t size, blitref_picture *picture,
                                    blitref_error *err);

/* Width times height; 0 for a bad file. It has to decode the picture. */
int64_t blitref_other_pixels(const uint8_t *data, size_t size);

/* Whether the bytes are a whole GIF with just one picture. */
bool blitref_is_still_gif(const uint8_t *data, size_t size);

#endif
