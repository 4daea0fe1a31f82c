/* A video file as a frame reader. */
#include "formats/libav/libav.h"

#include <libavutil/avstring.h>
#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>
#include <libavutil/video_enc_params.h>
#include <libswscale/swscale.h>
#include <math.h>

typedef struct video {
    blitref_frame_reader reader;
    AVFormatContext *format;
    const AVStream *stream;
    AVCodecContext *codec;
    AVPacket *packet;
    AVFrame *frame, *converted;
    struct SwsContext *scaler;
    int64_t first_stamp;
    double seconds; /* of the last frame */
} video;

static void close_video(blitref_frame_reader *reader) {
    video *v = (video *)reader;
    sws_freeContext(v->scaler);
    av_frame_free(&v->frame);
    av_frame_free(&v->converted);
    av_packet_free(&v->packet);
    avcodec_free_context(&v->codec);
    avformat_close_input(&v->format);
    free(v);
}

/* Sends the stream's next packet, or its end. A file that stops short ends there. */
static void feed(video *v) {
    int code;
    do {
        av_packet_unref(v->packet);
        code = av_read_frame(v->format, v->packet);
    } while (code >= 0 && v->packet->stream_index != v->stream->index);
    if (code < 0) {
        v->reader.info.cut_off |= code != AVERROR_EOF;
        avcodec_send_packet(v->codec, NULL);
    } else if (v->packet->flags & AV_PKT_FLAG_CORRUPT || avcodec_send_packet(v->codec, v->packet) < 0) {
        v->reader.info.cut_off = true;
    }
}

/* A damaged frame is left out: what the decoder put in its holes was never on the screen. */
static int decode(video *v) {
    for (;;) {
        const int code = avcodec_receive_frame(v->codec, v->frame);
        if (code == AVERROR(EAGAIN))
            feed(v);
        else if (code == AVERROR_EOF || code == AVERROR(ENOMEM) ||
                 (code >= 0 && !v->frame->decode_error_flags && !(v->frame->flags & AV_FRAME_FLAG_CORRUPT)))
            return code;
        else
            v->reader.info.cut_off = true;
    }
}

/* The coarsest step in the frame. Negative if the stream does not say; 0 for the lossless modes of H.264 and
 * VP9. */
static float quantizer_of(const AVFrame *frame) {
    const AVFrameSideData *side = av_frame_get_side_data(frame, AV_FRAME_DATA_VIDEO_ENC_PARAMS);
    if (!side)
        return -1;
    AVVideoEncParams *params = (AVVideoEncParams *)(void *)side->data;
    int32_t most = params->qp + (params->nb_blocks ? av_video_enc_params_block(params, 0)->delta_qp : 0);
    for (unsigned i = 0; i < params->nb_blocks; i++)
        most = FFMAX(most, params->qp + av_video_enc_params_block(params, i)->delta_qp);
    const double qp = most;
    if (most == 0)
        return 0;
    switch (params->type) {
    case AV_VIDEO_ENC_PARAMS_H264:
        return (float)(0.625 * exp2(qp / 6));
    case AV_VIDEO_ENC_PARAMS_MPEG2:
        return (float)qp;
    default:
        return -1;
    }
}

static int32_t matrix_of(enum AVColorSpace space) {
    switch (space) {
    case AVCOL_SPC_BT709:
        return 709;
    case AVCOL_SPC_BT2020_NCL:
    case AVCOL_SPC_BT2020_CL:
        return 2020;
    case AVCOL_SPC_SMPTE240M:
        return 240;
    default:
        return 601;
    }
}

static void describe(video *v, const AVPixFmtDescriptor *pixels, float quantizer) {
    blitref_source_info *info = &v->reader.info;
    const AVCodecDescriptor *codec = avcodec_descriptor_get(v->codec->codec_id);
    const bool yuv =
        !(pixels->flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL)) && pixels->nb_components > 2;
    /* GIF is lossless only once the colours have been cut to a palette. */
    const bool palette = codec->id == AV_CODEC_ID_GIF;
    info->noisy = codec->props & AV_CODEC_PROP_LOSSY && quantizer != 0;
    info->lossy = info->noisy || yuv || palette;
    snprintf(info->encoding, sizeof info->encoding, "%s %s", codec->name, pixels->name);
    if (yuv) {
        info->matrix = matrix_of(v->frame->colorspace);
        info->matrix_assumed = v->frame->colorspace == AVCOL_SPC_UNSPECIFIED;
        info->full_range = v->frame->color_range == AVCOL_RANGE_JPEG;
    }
}

/* Containers round time, Matroska to a millisecond; a frame within that of its nominal time is at it. */
static double seconds_of(video *v, int64_t index) {
    const int64_t stamp = v->frame->best_effort_timestamp;
    const double rate = v->reader.info.rate, unit = av_q2d(v->stream->time_base);
    if (index == 0) {
        v->first_stamp = stamp;
        return 0;
    }
    const double seconds = ((double)stamp - (double)v->first_stamp) * unit;
    if (stamp == AV_NOPTS_VALUE || v->first_stamp == AV_NOPTS_VALUE || seconds <= v->seconds - 0.5 / rate)
        return v->seconds + 1 / rate;
    const double nominal = round(seconds * rate) / rate;
    return fmax(v->seconds, fabs(seconds - nominal) <= fmin(unit, 0.002) ? nominal : seconds);
}

static void point_at_pixels(const AVFrame *frame, const AVPixFmtDescriptor *pixels,
                            blitref_stored_frame *stored) {
    blitref_image *image = &stored->frame.image;
    *image = (blitref_image){frame->data[0], frame->width, frame->height, frame->linesize[0], BLITREF_BGRA};
    if (frame->format == AV_PIX_FMT_RGBA || frame->format == AV_PIX_FMT_RGB0)
        image->format = BLITREF_RGBA;
    else if (frame->format == AV_PIX_FMT_RGB24)
        image->format = BLITREF_RGB;
    else if (frame->format != AV_PIX_FMT_BGRA && frame->format != AV_PIX_FMT_BGR0)
        image->pixels = NULL;
    if (av_pix_fmt_count_planes(frame->format) >= 3 && pixels->comp[0].depth == 8)
        for (int i = 0; i < 3; i++)
            stored->planes[i] =
                (blitref_stored_plane){frame->data[i], frame->linesize[i], i ? pixels->log2_chroma_w : 0,
                                       i ? pixels->log2_chroma_h : 0};
}

static blitref_status next_frame(blitref_frame_reader *reader, blitref_stored_frame *stored,
                                 blitref_error *err) {
    video *v = (video *)reader;
    const int code = decode(v);
    if (code == AVERROR_EOF)
        return BLITREF_OK;
    BLITREF_TRY(blitref_av_check(code, "cannot decode", err));
    const AVPixFmtDescriptor *pixels = av_pix_fmt_desc_get(v->frame->format);
    const float quantizer = quantizer_of(v->frame);
    if (stored->frame.index == 0)
        describe(v, pixels, quantizer);
    stored->frame.seconds = v->seconds = seconds_of(v, stored->frame.index);
    stored->quantizer = fmaxf(quantizer, 0);
    stored->refresh = v->frame->key_frame;
    point_at_pixels(v->frame, pixels, stored);
    return BLITREF_OK;
}

static blitref_status convert_frame(blitref_frame_reader *reader, blitref_image *image, blitref_error *err) {
    video *v = (video *)reader;
    const AVFrame *from = v->frame;
    AVFrame *to = v->converted;
    if (!to->data[0]) {
        to->width = from->width;
        to->height = from->height;
        to->format = AV_PIX_FMT_BGRA;
        BLITREF_TRY(blitref_av_check(av_frame_get_buffer(to, 0), "cannot convert", err));
    }
    /* The default conversion is quicker, but reads up to 3 levels dark. */
    v->scaler = sws_getCachedContext(
        v->scaler, from->width, from->height, from->format, to->width, to->height, to->format,
        SWS_BILINEAR | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INT | SWS_BITEXACT, NULL, NULL, NULL);
    if (!v->scaler)
        return blitref_fail(err, BLITREF_ERR_FORMAT, "cannot convert %s to RGB", reader->info.encoding);
    const int32_t matrix = reader->info.matrix;
    const int *table = sws_getCoefficients(matrix == 709    ? SWS_CS_ITU709
                                           : matrix == 2020 ? SWS_CS_BT2020
                                           : matrix == 240  ? SWS_CS_SMPTE240M
                                                            : SWS_CS_ITU601);
    if (matrix)
        sws_setColorspaceDetails(v->scaler, table, reader->info.full_range, table, 1, 0, 1 << 16, 1 << 16);
    *image = (blitref_image){to->data[0], to->width, to->height, to->linesize[0], BLITREF_BGRA};
    return blitref_av_check(sws_scale(v->scaler, (const uint8_t *const *)from->data, from->linesize, 0,
                                      from->height, to->data, to->linesize),
                            "cannot convert", err);
}

/* MPEG-TS has no index or end mark to miss, but its packets have one size, and libav drops a part of one. */
static bool has_part_of_a_packet(AVFormatContext *format) {
    int64_t packet = 0;
    return av_opt_get_int(format, "ts_packetsize", AV_OPT_SEARCH_CHILDREN, &packet) >= 0 && packet > 0 &&
           avio_size(format->pb) % packet > 0;
}

static blitref_status open_format(video *v, const char *path, blitref_error *err) {
    v->format = avformat_alloc_context();
    if (!v->format)
        return blitref_fail_memory(err);
    blitref_av_watch(v->format, &v->reader.info.cut_off);
    /* The prefix keeps a name with a colon a name; the list holds for what a playlist names, too. */
    char *url = av_asprintf("file:%s", path);
    v->format->protocol_whitelist = av_strdup("file");
    const int code = url && v->format->protocol_whitelist ? avformat_open_input(&v->format, url, NULL, NULL)
                                                          : AVERROR(ENOMEM);
    av_free(url);
    BLITREF_TRY(blitref_av_check(code, "not a video, or cut off before its index was written", err));
    v->reader.info.cut_off |= has_part_of_a_packet(v->format);
    return blitref_av_check(avformat_find_stream_info(v->format, NULL), "cannot read its streams", err);
}

static blitref_status open_codec(video *v, int32_t threads, blitref_error *err) {
    const AVCodec *codec = NULL;
    const int index = av_find_best_stream(v->format, AVMEDIA_TYPE_VIDEO, -1, -1, &codec, 0);
    BLITREF_TRY(blitref_av_check(index, "holds no video that can be decoded", err));
    for (unsigned i = 0; i < v->format->nb_streams; i++)
        v->format->streams[i]->discard = (int)i == index ? AVDISCARD_DEFAULT : AVDISCARD_ALL;
    v->stream = v->format->streams[index];
    v->codec = avcodec_alloc_context3(codec);
    if (!v->codec || avcodec_parameters_to_context(v->codec, v->stream->codecpar) < 0)
        return blitref_fail_memory(err);
    v->codec->thread_count = FFMIN(threads, 16);
    v->codec->max_pixels = BLITREF_MAX_PIXELS;
    v->codec->export_side_data = AV_CODEC_EXPORT_DATA_VIDEO_ENC_PARAMS;

    blitref_source_info *info = &v->reader.info;
    const double rate = av_q2d(av_guess_frame_rate(v->format, v->format->streams[index], NULL));
    info->rate = rate > 0 && rate <= BLITREF_MAX_FRAME_RATE ? rate : 0;
    const double expected = (double)v->format->duration / AV_TIME_BASE * info->rate;
    info->expected_frames = v->stream->nb_frames > 0                               ? v->stream->nb_frames
                            : expected > 0 && expected < BLITREF_MAX_SOURCE_FRAMES ? llround(expected)
                                                                                   : 0;
    return blitref_av_check(avcodec_open2(v->codec, codec, NULL), "cannot start its decoder", err);
}

blitref_status blitref_av_open_video(const char *path, int32_t threads, blitref_frame_reader **reader,
                                     blitref_error *err) {
    video *v = calloc(1, sizeof *v);
    if (!v)
        return blitref_fail_memory(err);
    v->reader =
        (blitref_frame_reader){{.kind = BLITREF_SOURCE_VIDEO}, next_frame, convert_frame, close_video};
    *reader = &v->reader;
    v->packet = av_packet_alloc();
    v->frame = av_frame_alloc();
    v->converted = av_frame_alloc();
    if (!v->packet || !v->frame || !v->converted)
        return blitref_fail_memory(err);
    BLITREF_TRY(open_format(v, path, err));
    return open_codec(v, threads, err);
}
