/* Turning and mirroring stored pixels to the way that they are shown. An orientation has EXIF's numbers:
 * 0 or 1 as stored, 2 mirrored left to right, 3 turned by 180 degrees, 4 mirrored top to bottom, 5
 * transposed, 6 turned clockwise, 7 transposed about the other diagonal, 8 turned anticlockwise. */
#ifndef BLITREF_FORMATS_PICTURE_ORIENTATION_H
#define BLITREF_FORMATS_PICTURE_ORIENTATION_H

#include "base/error.h"
#include "blitref/picture.h"

static inline bool blitref_orientation_transposes(int32_t orientation) {
    return orientation >= 5;
}

/* Rows of samples that have `bytes` bytes each. */
typedef struct blitref_grid {
    const uint8_t *data;
    ptrdiff_t stride;
    int32_t width, height;
    size_t bytes;
} blitref_grid;

/* Writes the samples to `to` in packed rows, as they are shown, and describes them there. */
blitref_grid blitref_orient(blitref_grid from, int32_t orientation, uint8_t *to);

/* For a picture that the library filled. After a failure the caller frees it. */
blitref_status blitref_picture_orient(blitref_picture *picture, int32_t orientation, blitref_error *err);

/* A 16-bit field of a TIFF file or of an EXIF block, which has the same form; 0 if it has none. */
uint16_t blitref_tiff_field(const uint8_t *data, size_t size, uint16_t wanted);
int32_t blitref_exif_orientation(const uint8_t *data, size_t size);

#endif
