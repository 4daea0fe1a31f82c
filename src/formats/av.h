/* The way to libav. It lives in a module, built from libav/, because linking it costs every command more
 * time at start than most of them run for. */
#ifndef BLITREF_FORMATS_AV_H
#define BLITREF_FORMATS_AV_H

#include "formats/direct3d/dxt.h"
#include "formats/source/reader.h"

typedef struct blitref_encoder blitref_encoder;

typedef struct blitref_encoder_desc {
    FILE *stream;
    const char *extension; /* .mkv, .mp4, .webm, .gif or .apng */
    int32_t width, height;
    double rate;
} blitref_encoder_desc;

/* No error of these names the file. */
typedef struct blitref_av {
    const char *version;
    /* Sets `reader` first, so that it can be closed after a failure. */
    blitref_status (*open_video)(const char *path, int32_t threads, blitref_frame_reader **reader,
                                 blitref_error *err);
    /* Likewise. */
    blitref_status (*open_encoder)(const blitref_encoder_desc *desc, blitref_encoder **encoder,
                                   blitref_error *err);
    /* Takes a BGRA frame; NULL ends the file. */
    blitref_status (*encode)(blitref_encoder *encoder, const blitref_image *frame, blitref_error *err);
    void (*close_encoder)(blitref_encoder *encoder);
    /* Fills a packed RGBA image of the same size. */
    blitref_status (*decode_dxt)(const blitref_dxt *dxt, const blitref_image *image, blitref_error *err);
} blitref_av;

/* The module stays loaded. */
blitref_status blitref_av_load(const blitref_av **av, blitref_error *err);

#endif
