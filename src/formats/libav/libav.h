/* Inside the module. */
#ifndef BLITREF_FORMATS_LIBAV_LIBAV_H
#define BLITREF_FORMATS_LIBAV_LIBAV_H

#include "formats/av.h"

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>

blitref_status blitref_av_open_video(const char *path, const char *demuxer, int32_t threads,
                                     blitref_frame_reader **reader, blitref_error *err);
blitref_status blitref_av_decode_dxt(const blitref_dxt *dxt, const blitref_image *image, blitref_error *err);
blitref_status blitref_av_open_encoder(const blitref_encoder_desc *desc, blitref_encoder **encoder,
                                       blitref_error *err);
blitref_status blitref_av_encode(blitref_encoder *encoder, const blitref_image *frame, blitref_error *err);
void blitref_av_close_encoder(blitref_encoder *encoder);
blitref_status blitref_av_decode_picture(const char *decoder, const uint8_t *data, size_t size,
                                         blitref_picture_maker make, blitref_picture *picture,
                                         blitref_error *err);

/* A demuxer tells only its log that a file ends too soon. From now on its errors set `*damaged`. */
void blitref_av_watch(AVFormatContext *format, bool *damaged);

/* ending.c. Whether the file is shorter than its container says, or lacks the container's end mark. */
bool blitref_av_ends_early(AVFormatContext *format);
/* Whether a packet of a bare stream of pictures lacks its end. */
bool blitref_av_is_half_frame(const AVFormatContext *format, const AVPacket *packet);

/* BLITREF_OK unless libav's `code` is negative; then "WHAT: libav's reason". */
static inline blitref_status blitref_av_check(int code, const char *what, blitref_error *err) {
    if (code >= 0)
        return BLITREF_OK;
    if (code == AVERROR(ENOMEM))
        return blitref_fail_memory(err);
    return blitref_fail(err, BLITREF_ERR_FORMAT, "%s: %s", what, av_err2str(code));
}

#endif
