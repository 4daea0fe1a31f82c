/* PNG: read with libpng, written with libdeflate. */
#ifndef BLITREF_FORMATS_PICTURE_PNG_H
#define BLITREF_FORMATS_PICTURE_PNG_H

#include "base/array.h"
#include "blitref/picture.h"

/* After a failure the caller frees the picture. */
blitref_status blitref_png_decode(const uint8_t *data, size_t size, blitref_picture *picture,
                                  blitref_error *err);

/* The same for a sound file of the commonest kind. False for any other, which is left to libpng. */
bool blitref_png_decode_quickly(const uint8_t *data, size_t size, blitref_picture *picture);

/* Replaces the content of `png`, whose memory is used again. The form is that of blitref_picture_save. */
blitref_status blitref_png_encode(const blitref_picture *picture, blitref_buffer *png, blitref_error *err);

#endif
