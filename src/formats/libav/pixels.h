/* A decoded frame, in any of libav's pixel formats, as 8-bit planes or pixels. */
#ifndef BLITREF_FORMATS_LIBAV_PIXELS_H
#define BLITREF_FORMATS_LIBAV_PIXELS_H

#include "formats/libav/libav.h"
#include "formats/picture/depth.h"

#include <libavutil/pixdesc.h>

/* Memory that is kept from frame to frame. Start with zeros. */
typedef struct blitref_av_pixels {
    AVFrame *planes, *converted;
    void *rows;
    size_t rows_size;
    struct SwsContext *scaler;
    blitref_widening widening;
} blitref_av_pixels;

void blitref_av_pixels_free(blitref_av_pixels *pixels);

/* By the frame's tags. Where it has none for the matrix, that is `untagged`. */
blitref_status blitref_av_coding(const AVFrame *frame, int32_t untagged, blitref_color_coding *coding,
                                 blitref_error *err);
bool blitref_av_has_matrix_tag(const AVFrame *frame);

/* Sets the image's size; its pixels if they need no conversion; and the planes of Y'CbCr or of planar RGB. */
blitref_status blitref_av_view(blitref_av_pixels *pixels, const AVFrame *frame, blitref_stored_frame *stored,
                               blitref_error *err);

/* To BGRA, which lasts until the next call. */
blitref_status blitref_av_convert(blitref_av_pixels *pixels, const AVFrame *frame,
                                  blitref_color_coding coding, blitref_image *image, blitref_error *err);

#endif
