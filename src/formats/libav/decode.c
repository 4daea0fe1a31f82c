/* A video file as a frame reader. */
#include "formats/libav/pixels.h"
#include "formats/picture/orientation.h"

#include <libavutil/avstring.h>
#include <libavutil/display.h>
#include <libavutil/opt.h>
#include <libavutil/video_enc_params.h>
#include <math.h>

typedef struct video {
    blitref_frame_reader reader;
    AVFormatContext *format;
    AVStream *stream;
    AVCodecContext *codec;
    AVPacket *packet;
    AVFrame *frame;
    blitref_av_pixels pixels;
    int decoded;                   /* libav's code for `frame` */
    int64_t first_stamp, duration; /* the latter of the last packet that had one */
    double seconds;                /* of the last frame */
} video;

static void close_video(blitref_frame_reader *reader) {
    video *v = (video *)reader;
    blitref_av_pixels_free(&v->pixels);
    av_frame_free(&v->frame);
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
    v->duration = v->packet->duration > 0 ? v->packet->duration : v->duration;
    if (code < 0) {
        v->reader.info.cut_off |= code != AVERROR_EOF;
        avcodec_send_packet(v->codec, NULL);
    } else if (v->packet->flags & AV_PKT_FLAG_CORRUPT || blitref_av_is_half_frame(v->format, v->packet) ||
               avcodec_send_packet(v->codec, v->packet) < 0) {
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

/* The lossless modes of H.264 and VP9 have a step of 0 in every block. */
static bool is_coded_exactly(const AVFrame *frame) {
    const AVFrameSideData *side = av_frame_get_side_data(frame, AV_FRAME_DATA_VIDEO_ENC_PARAMS);
    if (!side)
        return false;
    AVVideoEncParams *params = (AVVideoEncParams *)(void *)side->data;
    for (unsigned i = 0; i < params->nb_blocks; i++)
        if (params->qp + av_video_enc_params_block(params, i)->delta_qp != 0)
            return false;
    return params->nb_blocks > 0 || params->qp == 0;
}

/* The container's tag, or else the first frame's own; NULL if neither has one. */
static const int32_t *display_matrix(const video *v) {
    const size_t size = sizeof(int32_t[9]);
#if LIBAVFORMAT_VERSION_MAJOR < 61
    size_t tag_size = 0;
    const void *tag = av_stream_get_side_data(v->stream, AV_PKT_DATA_DISPLAYMATRIX, &tag_size);
    if (tag && tag_size >= size)
        return tag;
#endif /* later versions copy it to each frame */
    const AVFrameSideData *side = av_frame_get_side_data(v->frame, AV_FRAME_DATA_DISPLAYMATRIX);
    return side && side->size >= size ? (const void *)side->data : NULL;
}

/* The matrix takes a stored (x, y) to (m[0] x + m[3] y, m[1] x + m[4] y). */
static blitref_status read_orientation(const int32_t *m, int32_t *orientation, blitref_error *err) {
    if (!m || (!m[1] && !m[3]))
        *orientation = !m ? 0 : m[0] >= 0 ? (m[4] >= 0 ? 1 : 4) : (m[4] >= 0 ? 2 : 3);
    else if (!m[0] && !m[4])
        *orientation = m[1] >= 0 ? (m[3] >= 0 ? 5 : 6) : (m[3] >= 0 ? 8 : 7);
    else
        return blitref_fail(
            err, BLITREF_ERR_FORMAT,
            "it is tagged to be shown turned by %.0f degrees; only quarter turns are supported",
            av_display_rotation_get(m));
    return BLITREF_OK;
}

static blitref_status describe(video *v, blitref_color_coding coding, blitref_error *err) {
    blitref_source_info *info = &v->reader.info;
    const AVCodecDescriptor *codec = avcodec_descriptor_get(v->codec->codec_id);
    const AVPixFmtDescriptor *layout = av_pix_fmt_desc_get(v->frame->format);
    const bool gif = codec->id == AV_CODEC_ID_GIF;
    info->paletted = gif || layout->flags & AV_PIX_FMT_FLAG_PAL;
    info->noisy = codec->props & AV_CODEC_PROP_LOSSY && !is_coded_exactly(v->frame);
    /* GIF is lossless only once the colours have been cut to a palette. */
    info->lossy = info->noisy || coding.matrix || gif;
    snprintf(info->encoding, sizeof info->encoding, "%s %s", codec->name, layout->name);
    info->depth = layout->comp[0].depth;
    info->matrix = coding.matrix;
    info->full_range = coding.full_range;
    info->matrix_assumed = coding.matrix && !blitref_av_has_matrix_tag(v->frame);
    BLITREF_TRY(read_orientation(display_matrix(v), &info->orientation, err));
    const AVRational aspect = av_guess_sample_aspect_ratio(v->format, v->stream, v->frame);
    if (aspect.num > 0)
        info->pixel_aspect =
            av_q2d(blitref_orientation_transposes(info->orientation) ? av_inv_q(aspect) : aspect);
    return BLITREF_OK;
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

static blitref_status next_frame(blitref_frame_reader *reader, blitref_stored_frame *stored,
                                 blitref_error *err) {
    video *v = (video *)reader;
    if (stored->frame.index > 0)
        v->decoded = decode(v);
    if (v->decoded == AVERROR_EOF)
        return BLITREF_OK;
    BLITREF_TRY(blitref_av_check(v->decoded, "cannot decode", err));
    const int32_t untagged = reader->info.matrix ? reader->info.matrix : 601;
    BLITREF_TRY(blitref_av_coding(v->frame, untagged, &stored->coding, err));
    if (stored->frame.index == 0)
        BLITREF_TRY(describe(v, stored->coding, err));
    if (reader->timed)
        stored->frame.seconds = v->seconds = seconds_of(v, stored->frame.index);
#ifdef AV_FRAME_FLAG_KEY
    stored->refresh = v->frame->flags & AV_FRAME_FLAG_KEY;
#else
    stored->refresh = v->frame->key_frame;
#endif
    return blitref_av_view(&v->pixels, v->frame, stored, err);
}

static blitref_status convert_frame(blitref_frame_reader *reader, blitref_color_coding coding,
                                    blitref_image *image, blitref_error *err) {
    video *v = (video *)reader;
    return blitref_av_convert(&v->pixels, v->frame, coding, image, err);
}

static blitref_status open_format(video *v, const char *path, const AVInputFormat *demuxer,
                                  blitref_error *err) {
    v->format = avformat_alloc_context();
    if (!v->format)
        return blitref_fail_memory(err);
    blitref_av_watch(v->format, &v->reader.info.cut_off);
    /* The prefix keeps a name with a colon a name; the list holds for what a playlist names, too. */
    char *url = av_asprintf("file:%s", path);
    v->format->protocol_whitelist = av_strdup("file");
    /* A GIF of 60 frames a second has delays of 10 ms, which libav would lengthen tenfold, as browsers do. */
    AVDictionary *options = NULL;
    const int code = url && v->format->protocol_whitelist && av_dict_set(&options, "min_delay", "1", 0) >= 0
                         ? avformat_open_input(&v->format, url, demuxer, &options)
                         : AVERROR(ENOMEM);
    av_dict_free(&options);
    av_free(url);
    BLITREF_TRY(blitref_av_check(code, "not a video, or cut off before its index was written", err));
    v->reader.info.cut_off |= blitref_av_ends_early(v->format);
    /* A demuxer that can be told the rate makes its timestamps up. */
    v->reader.timed = !av_opt_find(v->format, "framerate", NULL, 0, AV_OPT_SEARCH_CHILDREN);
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
    v->codec->framerate = (AVRational){0, 1};
    return blitref_av_check(avcodec_open2(v->codec, codec, NULL), "cannot start its decoder", err);
}

/* A bare stream may hold a rate of its own, which the decoder has read with the first frame. */
static void find_rate(video *v) {
    blitref_source_info *info = &v->reader.info;
    const double rate =
        av_q2d(v->reader.timed ? av_guess_frame_rate(v->format, v->stream, NULL) : v->codec->framerate);
    info->rate = rate > 0 && rate <= BLITREF_MAX_FRAME_RATE ? rate : 0;
    /* libav guesses no rate for a very short animation. */
    const double step = (double)v->duration * av_q2d(v->stream->time_base);
    if (v->reader.timed && info->rate == 0 && step * BLITREF_MAX_FRAME_RATE >= 1)
        info->rate = 1 / step;
    const double expected = v->reader.timed ? (double)v->format->duration / AV_TIME_BASE * info->rate : 0;
    info->expected_frames = v->stream->nb_frames > 0                               ? v->stream->nb_frames
                            : expected > 0 && expected < BLITREF_MAX_SOURCE_FRAMES ? llround(expected)
                                                                                   : 0;
}

blitref_status blitref_av_open_video(const char *path, const char *demuxer, int32_t threads,
                                     blitref_frame_reader **reader, blitref_error *err) {
    video *v = calloc(1, sizeof *v);
    if (!v)
        return blitref_fail_memory(err);
    v->reader =
        (blitref_frame_reader){{.kind = BLITREF_SOURCE_VIDEO}, next_frame, convert_frame, close_video};
    *reader = &v->reader;
    v->packet = av_packet_alloc();
    v->frame = av_frame_alloc();
    if (!v->packet || !v->frame)
        return blitref_fail_memory(err);
    BLITREF_TRY(open_format(v, path, demuxer ? av_find_input_format(demuxer) : NULL, err));
    BLITREF_TRY(open_codec(v, threads, err));
    v->decoded = decode(v);
    find_rate(v);
    return BLITREF_OK;
}
