/* Frames to a video file. */
#include "formats/libav/libav.h"

#include <errno.h>
#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
#include <libavutil/imgutils.h>
#include <strings.h>

enum { IO_BYTES = 1 << 16 };

#define TO_YUV "scale=out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd+full_chroma_inp+bitexact"
/* The canvas is sRGB, and a player that is not told so guesses from the picture's size. */
#define SRGB ":color_primaries=bt709:color_trc=iec61966-2-1"
#define YUV_TAGS SRGB ":colorspace=bt709:color_range=tv:chroma_sample_location=center"
#define TO_PALETTE "split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1:dither=none"

typedef struct container {
    const char *extension, *muxer, *codec, *options, *filters;
    const char *odd_filters;  /* for an odd width or height, which 4:2:0 H.264 cannot have */
    const char *fast_filters; /* above 50 frames a second: players stretch a GIF's delay of 0.01 s to 0.1 */
} container;

/* An FFmpeg without GPL parts has no x264, and takes the next row of that extension. */
static const container containers[] = {
    {".mkv", "matroska", "libx264rgb", "preset=ultrafast:qp=0" SRGB ":colorspace=rgb:color_range=pc", "null"},
    {".mkv", "matroska", "ffv1", "level=3:g=1" SRGB ":colorspace=rgb:color_range=pc", "null"},
    {".mp4", "mp4", "libx264", "preset=veryfast:crf=16" YUV_TAGS, TO_YUV ",format=yuv420p",
     .odd_filters = TO_YUV ",format=yuv444p"},
    {".mp4", "mp4", "mpeg4", "qmin=2:qmax=2" YUV_TAGS, TO_YUV ",format=yuv420p"},
    {".webm", "webm", "libvpx-vp9", "deadline=realtime:cpu-used=6:crf=16:b=0" YUV_TAGS,
     TO_YUV ",format=yuv420p"},
    {".gif", "gif", "gif", "", TO_PALETTE, .fast_filters = "fps=50," TO_PALETTE},
    {".apng", "apng", "apng", "compression_level=1" SRGB, "format=rgb24"},
};

struct blitref_encoder {
    AVFilterGraph *graph;
    AVFilterContext *source, *sink;
    AVCodecContext *codec;
    AVFormatContext *format;
    AVFrame *frame;
    AVPacket *packet;
    int64_t count;
    bool started; /* it has a header, and no trailer yet */
};

/* libavformat 61 made the buffer const. */
#if LIBAVFORMAT_VERSION_MAJOR < 61
typedef uint8_t written_byte;
#else
typedef const uint8_t written_byte;
#endif

static int write_bytes(void *stream, written_byte *bytes, int size) {
    return fwrite(bytes, 1, (size_t)size, stream) == (size_t)size ? size : AVERROR(errno);
}

static int64_t seek_to(void *stream, int64_t offset, int whence) {
    if (whence == AVSEEK_SIZE)
        return AVERROR(ESPIPE);
    return fseeko(stream, offset, whence) != 0 ? AVERROR(errno) : ftello(stream);
}

static int open_filters(blitref_encoder *e, const blitref_encoder_desc *desc, const container *c) {
    const AVRational rate = av_d2q(desc->rate, 65535);
    const char *filters = c->odd_filters && (desc->width | desc->height) & 1 ? c->odd_filters
                          : c->fast_filters && desc->rate > 50               ? c->fast_filters
                                                                             : c->filters;
    char text[512];
    snprintf(text, sizeof text,
             "buffer@in=video_size=%dx%d:pix_fmt=bgr0:time_base=%d/%d:frame_rate=%d/%d,%s,buffersink@out",
             desc->width, desc->height, rate.den, rate.num, rate.num, rate.den, filters);
    AVFilterInOut *inputs = NULL, *outputs = NULL;
    e->graph->nb_threads = 1;
    const int code = avfilter_graph_parse2(e->graph, text, &inputs, &outputs);
    e->source = avfilter_graph_get_filter(e->graph, "buffer@in");
    e->sink = avfilter_graph_get_filter(e->graph, "buffersink@out");
    return code < 0 ? code : avfilter_graph_config(e->graph, NULL);
}

static int open_codec(blitref_encoder *e, const blitref_encoder_desc *desc, const container *c) {
    const AVCodec *codec = avcodec_find_encoder_by_name(c->codec);
    e->codec = avcodec_alloc_context3(codec);
    if (!e->codec)
        return AVERROR(ENOMEM);
    e->codec->width = desc->width;
    e->codec->height = desc->height;
    e->codec->pix_fmt = av_buffersink_get_format(e->sink);
    e->codec->time_base = av_buffersink_get_time_base(e->sink);
    e->codec->framerate = av_inv_q(e->codec->time_base);
    /* x264's bytes depend on its number of threads, and ours must not. */
    e->codec->thread_count = 4;
    e->codec->flags |= AV_CODEC_FLAG_BITEXACT;
    if (e->format->oformat->flags & AVFMT_GLOBALHEADER)
        e->codec->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
    AVDictionary *options = NULL;
    int code = av_dict_parse_string(&options, c->options, "=", ":", 0);
    if (code >= 0)
        code = avcodec_open2(e->codec, codec, &options);
    av_dict_free(&options);
    return code;
}

static int write_header(blitref_encoder *e, FILE *file) {
    uint8_t *buffer = av_malloc(IO_BYTES);
    e->format->pb = buffer ? avio_alloc_context(buffer, IO_BYTES, 1, file, NULL, write_bytes,
                                                ftello(file) < 0 ? NULL : seek_to)
                           : NULL;
    if (!e->format->pb)
        av_free(buffer);
    AVStream *stream = avformat_new_stream(e->format, NULL);
    if (!e->format->pb || !stream || avcodec_parameters_from_context(stream->codecpar, e->codec) < 0)
        return AVERROR(ENOMEM);
    stream->time_base = e->codec->time_base;
    stream->avg_frame_rate = e->codec->framerate;
    e->format->flags |= AVFMT_FLAG_BITEXACT;
    AVDictionary *options = NULL;
    av_dict_set(&options, "plays", "0", 0); /* an APNG loops, as a GIF does */
    const int code = avformat_write_header(e->format, &options);
    av_dict_free(&options);
    e->started = code >= 0;
    return code;
}

blitref_status blitref_av_open_encoder(const blitref_encoder_desc *desc, blitref_encoder **encoder,
                                       blitref_error *err) {
    const container *c = NULL;
    for (size_t i = 0; i < BLITREF_COUNT(containers); i++)
        if (strcasecmp(containers[i].extension, desc->extension) == 0 &&
            !(c && avcodec_find_encoder_by_name(c->codec)))
            c = &containers[i];
    if (!c)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "a video is .mkv, .mp4, .webm, .gif or .apng");
    if (!avcodec_find_encoder_by_name(c->codec))
        return blitref_fail(err, BLITREF_ERR_IO,
                            "this FFmpeg has no %s encoder; write another kind, such as .mkv", c->codec);
    blitref_encoder *e = *encoder = calloc(1, sizeof *e);
    if (!e)
        return blitref_fail_memory(err);
    e->graph = avfilter_graph_alloc();
    e->frame = av_frame_alloc();
    e->packet = av_packet_alloc();
    if (!e->graph || !e->frame || !e->packet)
        return blitref_fail_memory(err);
    BLITREF_TRY(
        blitref_av_check(avformat_alloc_output_context2(&e->format, NULL, c->muxer, NULL), c->muxer, err));
    BLITREF_TRY(blitref_av_check(open_filters(e, desc, c), "cannot convert the frames", err));
    BLITREF_TRY(blitref_av_check(open_codec(e, desc, c), c->codec, err));
    return blitref_av_check(write_header(e, desc->stream), "cannot write", err);
}

/* Encodes one frame, or with NULL those that the codec still holds. */
static int write_packets(blitref_encoder *e, const AVFrame *frame) {
    int code = avcodec_send_frame(e->codec, frame);
    while (code >= 0 && (code = avcodec_receive_packet(e->codec, e->packet)) >= 0) {
        e->packet->duration = 1;
        av_packet_rescale_ts(e->packet, e->codec->time_base, e->format->streams[0]->time_base);
        code = av_interleaved_write_frame(e->format, e->packet);
    }
    return code == AVERROR(EAGAIN) || code == AVERROR_EOF ? 0 : code;
}

static int push(blitref_encoder *e, const blitref_image *image) {
    if (!image)
        return av_buffersrc_close(e->source, e->count, 0);
    /* A frame that owns no buffer is copied. */
    e->frame->data[0] = image->pixels;
    e->frame->linesize[0] = image->stride ? (int)image->stride : 4 * image->width;
    e->frame->width = image->width;
    e->frame->height = image->height;
    e->frame->format = AV_PIX_FMT_BGR0;
    e->frame->pts = e->count++;
    const int code = av_buffersrc_write_frame(e->source, e->frame);
    av_frame_unref(e->frame);
    return code;
}

static int write_trailer(blitref_encoder *e) {
    e->started = false;
    return av_write_trailer(e->format);
}

blitref_status blitref_av_encode(blitref_encoder *encoder, const blitref_image *frame, blitref_error *err) {
    int code = push(encoder, frame);
    while (code >= 0 && (code = av_buffersink_get_frame(encoder->sink, encoder->frame)) >= 0) {
        code = write_packets(encoder, encoder->frame);
        av_frame_unref(encoder->frame);
    }
    if (code == AVERROR_EOF && (code = write_packets(encoder, NULL)) >= 0)
        code = write_trailer(encoder);
    return blitref_av_check(code == AVERROR(EAGAIN) ? 0 : code, "cannot write", err);
}

void blitref_av_close_encoder(blitref_encoder *encoder) {
    if (!encoder)
        return;
    if (encoder->started) /* only this makes the GIF muxer release the packet that it holds back */
        write_trailer(encoder);
    if (encoder->format && encoder->format->pb) {
        av_freep(&encoder->format->pb->buffer);
        avio_context_free(&encoder->format->pb);
    }
    avformat_free_context(encoder->format);
    avcodec_free_context(&encoder->codec);
    avfilter_graph_free(&encoder->graph);
    av_frame_free(&encoder->frame);
    av_packet_free(&encoder->packet);
    free(encoder);
}
