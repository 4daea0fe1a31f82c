/* One picture from bytes in memory. */
#include "formats/libav/pixels.h"

#include "base/image.h"

typedef struct picture_decoder {
    AVCodecContext *codec;
    AVPacket *packet;
    AVFrame *frame;
    blitref_av_pixels pixels;
} picture_decoder;

static int decode_frame(picture_decoder *d, const AVCodec *codec, const uint8_t *data, size_t size) {
    d->codec->max_pixels = BLITREF_MAX_PIXELS;
    /* TIFF's decoder would then refuse any tag that it does not know. */
    d->codec->err_recognition = codec->id == AV_CODEC_ID_TIFF ? 0 : AV_EF_EXPLODE;
    int code = avcodec_open2(d->codec, codec, NULL);
    if (code < 0 || (code = av_new_packet(d->packet, (int)FFMIN(size, INT_MAX))) < 0)
        return code;
    memcpy(d->packet->data, data, (size_t)d->packet->size);
    if ((code = avcodec_send_packet(d->codec, d->packet)) < 0)
        return code;
    avcodec_send_packet(d->codec, NULL);
    return avcodec_receive_frame(d->codec, d->frame);
}

static void copy_indices(const AVFrame *frame, blitref_picture *picture) {
    picture->palette_size = AVPALETTE_COUNT;
    for (size_t i = 0; i < AVPALETTE_COUNT; i++) {
        uint32_t argb;
        memcpy(&argb, frame->data[1] + i * sizeof argb, sizeof argb);
        picture->palette[i] = blitref_color_from_argb(argb);
    }
    for (ptrdiff_t y = 0; y < frame->height; y++)
        memcpy(picture->indices + y * frame->width, frame->data[0] + y * frame->linesize[0],
               (size_t)frame->width);
}

static blitref_status to_picture(picture_decoder *d, blitref_picture_maker make, blitref_picture *picture,
                                 blitref_error *err) {
    const AVFrame *frame = d->frame;
    blitref_color_coding coding;
    blitref_image converted;
    BLITREF_TRY(make(frame->width, frame->height, frame->format == AV_PIX_FMT_PAL8, picture, err));
    BLITREF_TRY(blitref_av_coding(frame, 601, &coding, err));
    BLITREF_TRY(blitref_av_convert(&d->pixels, frame, coding, &converted, err));
    for (int32_t y = 0; y < frame->height; y++)
        for (int32_t x = 0; x < frame->width; x++)
            blitref_pixel_write(blitref_image_at(&picture->image, x, y), BLITREF_RGBA,
                                blitref_image_read(&converted, x, y));
    if (picture->indices)
        copy_indices(frame, picture);
    picture->storage = coding.matrix                           ? BLITREF_STORED_LOSSY
                       : d->codec->codec_id == AV_CODEC_ID_GIF ? BLITREF_STORED_PALETTE
                                                               : BLITREF_STORED_EXACT;
    return BLITREF_OK;
}

blitref_status blitref_av_decode_picture(const char *decoder, const uint8_t *data, size_t size,
                                         blitref_picture_maker make, blitref_picture *picture,
                                         blitref_error *err) {
    const AVCodec *codec = avcodec_find_decoder_by_name(decoder);
    if (!codec)
        return blitref_fail(err, BLITREF_ERR_FORMAT, "this system's FFmpeg has no decoder for it");
    picture_decoder d = {avcodec_alloc_context3(codec), av_packet_alloc(), av_frame_alloc()};
    blitref_status status = d.codec && d.packet && d.frame
                                ? blitref_av_check(decode_frame(&d, codec, data, size),
                                                   "it is damaged, cut off or too large", err)
                                : blitref_fail_memory(err);
    if (status == BLITREF_OK)
        status = to_picture(&d, make, picture, err);
    blitref_av_pixels_free(&d.pixels);
    av_frame_free(&d.frame);
    av_packet_free(&d.packet);
    avcodec_free_context(&d.codec);
    return status;
}
