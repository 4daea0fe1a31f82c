/* JPEG, read with libjpeg-turbo: the pixels, and the quantised coefficients that they came from. */
#ifndef BLITREF_FORMATS_PICTURE_JPEG_H
#define BLITREF_FORMATS_PICTURE_JPEG_H

#include "base/array.h"
#include "blitref/picture.h"

enum { BLITREF_BLOCK_SIDE = 8, BLITREF_BLOCK_SIZE = 64 };

typedef struct blitref_spectrum_plane {
    int32_t sample_width, sample_height; /* pixels to one sample */
    bool ragged;                         /* the picture ends in the middle of a sample */
    int32_t across, down;                /* blocks */
    uint16_t steps[BLITREF_BLOCK_SIZE];  /* in rows, as are a block's coefficients */
    int16_t *blocks;                     /* in rows */
} blitref_spectrum_plane;

/* One allocation. A grey file has chroma planes of zeros. */
typedef struct blitref_spectrum {
    bool ycbcr;                      /* otherwise the planes are R, G and B */
    int32_t unit_width, unit_height; /* pixels that hold whole blocks of every plane */
    int32_t quality;      /* of libjpeg's scale, 1 to 100, whose table is nearest to the first plane's */
    bool standard_tables; /* that table is just the first plane's */
    blitref_spectrum_plane planes[3];
} blitref_spectrum;

blitref_status blitref_jpeg_decode(const uint8_t *data, size_t size, blitref_picture *picture,
                                   blitref_error *err);

/* jpeg_write.c. The caller frees jpeg->data, after a failure too. */
blitref_status blitref_jpeg_encode(const blitref_image *image, int32_t quality, blitref_buffer *jpeg,
                                   blitref_error *err);

/* Width times height, from the header alone; 0 if that is bad. */
int64_t blitref_jpeg_pixels(const uint8_t *data, size_t size);

#endif
