/* DXT blocks, through libav's DDS decoder. */
#include "formats/libav/libav.h"

#include <libavutil/imgutils.h>
#include <libavutil/intreadwrite.h>

enum { HEADER_BYTES = 128 };

/* A header of our own says no more than the size and the kind. The decoder acts on marks that some tools
 * leave in theirs, which a GPU does not. */
static void write_header(uint8_t *header, const blitref_dxt *dxt) {
    memset(header, 0, HEADER_BYTES);
    AV_WL32(header, MKTAG('D', 'D', 'S', ' '));
    AV_WL32(header + 4, 124);
    AV_WL32(header + 12, (uint32_t)FFALIGN(dxt->height, 4));
    AV_WL32(header + 16, (uint32_t)FFALIGN(dxt->width, 4));
    AV_WL32(header + 76, 32);
    AV_WL32(header + 80, 4); /* DDPF_FOURCC */
    AV_WL32(header + 84, MKTAG('D', 'X', 'T', '0' + (uint32_t)dxt->kind));
}

static int decode(const blitref_dxt *dxt, AVCodecContext *codec, AVPacket *packet, AVFrame *frame) {
    const size_t bytes = blitref_dxt_bytes(dxt);
    codec->log_level_offset = AV_LOG_TRACE;
    int code = avcodec_open2(codec, NULL, NULL);
    if (code < 0 || (code = av_new_packet(packet, (int)(HEADER_BYTES + bytes))) < 0)
        return code;
    write_header(packet->data, dxt);
    memcpy(packet->data + HEADER_BYTES, dxt->blocks, bytes);
    code = avcodec_send_packet(codec, packet);
    return code < 0 ? code : avcodec_receive_frame(codec, frame);
}

blitref_status blitref_av_decode_dxt(const blitref_dxt *dxt, const blitref_image *image, blitref_error *err) {
    const AVCodec *decoder = avcodec_find_decoder(AV_CODEC_ID_DDS);
    AVCodecContext *codec = avcodec_alloc_context3(decoder);
    AVPacket *packet = av_packet_alloc();
    AVFrame *frame = av_frame_alloc();
    const int code = !decoder                   ? AVERROR_DECODER_NOT_FOUND
                     : codec && packet && frame ? decode(dxt, codec, packet, frame)
                                                : AVERROR(ENOMEM);
    if (code >= 0)
        av_image_copy_plane(image->pixels, 4 * image->width, frame->data[0], frame->linesize[0],
                            4 * image->width, image->height);
    av_frame_free(&frame);
    av_packet_free(&packet);
    avcodec_free_context(&codec);
    return blitref_av_check(code, "the DXT blocks", err);
}
