/* Windows and OS/2 bitmaps. Read here because the libraries that keep palette indices either refuse
 * unusual channel masks or take longer to load than a whole check takes. */
#ifndef BLITREF_FORMATS_PICTURE_BMP_H
#define BLITREF_FORMATS_PICTURE_BMP_H

#include "blitref/picture.h"

/* After a failure the caller frees the picture. */
blitref_status blitref_bmp_decode(const uint8_t *data, size_t size, blitref_picture *picture,
                                  blitref_error *err);

/* Width times height, from the header alone; 0 if that is bad. */
int64_t blitref_bmp_pixels(const uint8_t *data, size_t size);

#endif
