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

/* blitref_picture_create, so that the library allocates what it will free. */
typedef blitref_status (*blitref_picture_maker)(int64_t width, int64_t height, bool indexed,
                                                blitref_picture *picture, blitref_error *err);

/* No error of these names the file. */
typedef struct blitref_av {
    const char *version;
    /* Sets `reader` first, so that it can be closed after a failure. With no `demuxer`, libav guesses one
     * from the first bytes. */
    blitref_status (*open_video)(const char *path, const char *demuxer, int32_t threads,
                                 blitref_frame_reader **reader, blitref_error *err);
    /* Likewise. */
    blitref_status (*open_encoder)(const blitref_encoder_desc *desc, blitref_encoder **encoder,
                                   blitref_error *err);
    /* Takes a BGRA frame; NULL ends the file. */
    blitref_status (*encode)(blitref_encoder *encoder, const blitref_image *frame, blitref_error *err);
    void (*close_encoder)(blitref_encoder *encoder);
    /* Fills a packed RGBA image of the same size. */
    blitref_status (*decode_dxt)(const blitref_dxt *dxt, const blitref_image *image, blitref_error *err);
    /* `decoder` is libav's name for it. After a failure the caller frees the picture. */
    blitref_status (*decode_picture)(const char *decoder, const uint8_t *data, size_t size,
                                     blitref_picture_maker make, blitref_picture *picture,
                                     blitref_error *err);
} blitref_av;

/* The module stays loaded. */
blitref_status blitref_av_load(const blitref_av **av, blitref_error *err);

#endif
