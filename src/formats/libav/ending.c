/* Most demuxers take a file that stops between two packets for a whole one. Each container is therefore asked
 * in its own way: by the sizes that it declares, or by the mark that it ends with. */
#include "formats/libav/libav.h"

#include <libavutil/avstring.h>
#include <libavutil/imgutils.h>
#include <libavutil/intreadwrite.h>
#include <libavutil/opt.h>

typedef struct container_file {
    AVFormatContext *format;
    int64_t size;
} container_file;

/* Bytes that the file lacks are zero. */
static void read_at(const container_file *f, int64_t at, uint8_t *bytes, int count) {
    memset(bytes, 0, (size_t)count);
    if (at >= 0 && at < f->size && avio_seek(f->format->pb, at, SEEK_SET) == at)
        avio_read(f->format->pb, bytes, count);
}

static bool has_at(const container_file *f, int64_t at, const char *mark, int count) {
    uint8_t bytes[16];
    read_at(f, at, bytes, count);
    return memcmp(bytes, mark, (size_t)count) == 0;
}

/* A row of boxes, each with its size. Some programs add bytes of their own after the last. */
static bool mp4_ends_early(const container_file *f) {
    uint8_t box[16];
    for (int64_t at = 0; at < f->size;) {
        read_at(f, at, box, sizeof box);
        const uint64_t size = AV_RB32(box) == 1 ? AV_RB64(box + 8) : AV_RB32(box);
        if (f->size - at < 8 || size > (uint64_t)(f->size - at))
            return at == 0 || f->size - at < 8 || memcmp(box + 4, "mdat", 4) == 0 ||
                   memcmp(box + 4, "moof", 4) == 0;
        if (size < 8)
            return false;
        at += (int64_t)size;
        if (at == f->size && memcmp(box + 4, "moof", 4) == 0)
            return true;
    }
    return false;
}

/* Each RIFF chunk has its size. A recorder that was stopped has left a placeholder there, as has a pipe. */
static bool avi_ends_early(const container_file *f) {
    uint8_t chunk[8];
    for (int64_t at = 0; has_at(f, at, "RIFF", 4); at += 8 + ((AV_RL32(chunk + 4) + INT64_C(1)) & ~1)) {
        read_at(f, at, chunk, sizeof chunk);
        if (AV_RL32(chunk + 4) != UINT32_MAX && at + 8 + AV_RL32(chunk + 4) > f->size)
            return true;
    }
    return false;
}

/* Tags follow one another, each with its size before and after it. The header gives the size of the file. */
static bool flv_ends_early(const container_file *f) {
    uint8_t head[1024], size[4], tag[4];
    read_at(f, 0, head, sizeof head);
    for (size_t i = 0; i + 19 <= sizeof head; i++)
        if (memcmp(head + i, "\0\10filesize\0", 11) == 0 &&
            av_int2double(AV_RB64(head + i + 11)) > (double)f->size)
            return true;
    read_at(f, f->size - 4, size, sizeof size);
    read_at(f, f->size - 4 - AV_RB32(size), tag, sizeof tag);
    return (AV_RB32(tag) & 0xffffff) + 11 != AV_RB32(size);
}

/* The last page is whole, and is marked as a stream's last. */
static bool ogg_ends_early(const container_file *f) {
    uint8_t page[27 + 255];
    int64_t at = 0;
    do {
        read_at(f, at, page, sizeof page);
        if (memcmp(page, "OggS", 4) != 0)
            return true;
        at += 27 + page[26];
        for (int i = 0; i < page[26]; i++)
            at += page[27 + i];
    } while (at < f->size);
    return at > f->size || !(page[5] & 4);
}

/* The data follows the header, and both have their size. */
static bool asf_ends_early(const container_file *f) {
    uint8_t header[8], data[8];
    read_at(f, 16, header, sizeof header);
    if (AV_RL64(header) > (uint64_t)f->size)
        return true;
    read_at(f, (int64_t)AV_RL64(header) + 16, data, sizeof data);
    return AV_RL64(data) > (uint64_t)f->size - AV_RL64(header);
}

/* It ends with the distance back to its index, and a checksum. */
static bool nut_ends_early(const container_file *f) {
    uint8_t distance[8];
    read_at(f, f->size - 12, distance, sizeof distance);
    return AV_RB64(distance) > (uint64_t)f->size ||
           !has_at(f, f->size - (int64_t)AV_RB64(distance), "NX\xdd\x67\x2f\x23\xe6\x4e", 8);
}

/* Each frame has its size. */
static bool ivf_ends_early(const container_file *f) {
    uint8_t header[32], frame[4];
    read_at(f, 0, header, sizeof header);
    int64_t at = AV_RL16(header + 6);
    for (; at < f->size; at += INT64_C(12) + AV_RL32(frame))
        read_at(f, at, frame, sizeof frame);
    return at > f->size;
}

/* After a line of header come frames of one size, each after the line "FRAME". */
static bool y4m_ends_early(const container_file *f) {
    const AVCodecParameters *video = f->format->streams[0]->codecpar;
    const int64_t pixels = av_image_get_buffer_size(video->format, video->width, video->height, 1);
    uint8_t first[6];
    const int64_t start = avio_tell(f->format->pb);
    read_at(f, start, first, sizeof first);
    return pixels > 0 && first[5] == '\n' && (f->size - start) % (pixels + 6) != 0;
}

/* There is no index or end mark to miss, but all packets have one size. */
static bool ts_ends_early(const container_file *f) {
    int64_t packet = 0;
    return av_opt_get_int(f->format, "ts_packetsize", AV_OPT_SEARCH_CHILDREN, &packet) >= 0 && packet > 0 &&
           f->size % packet > 0;
}

static bool gif_ends_early(const container_file *f) {
    return !has_at(f, f->size - 2, "\0;", 2);
}

static bool apng_ends_early(const container_file *f) {
    return !has_at(f, f->size - 8, "IEND", 4);
}

bool blitref_av_ends_early(AVFormatContext *format) {
    static const struct {
        const char *demuxer;
        bool (*ends_early)(const container_file *f);
    } containers[] = {{"mov", mp4_ends_early},   {"avi", avi_ends_early},         {"flv", flv_ends_early},
                      {"ogg", ogg_ends_early},   {"asf", asf_ends_early},         {"nut", nut_ends_early},
                      {"ivf", ivf_ends_early},   {"mpegts", ts_ends_early},       {"gif", gif_ends_early},
                      {"apng", apng_ends_early}, {"yuv4mpegpipe", y4m_ends_early}};
    if (!format->pb || !(format->pb->seekable & AVIO_SEEKABLE_NORMAL))
        return false;
    const int64_t position = avio_tell(format->pb);
    bool early = false;
    for (size_t i = 0; i < BLITREF_COUNT(containers); i++)
        if (av_match_name(containers[i].demuxer, format->iformat->name)) {
            early = containers[i].ends_early(&(container_file){format, avio_size(format->pb)});
            avio_seek(format->pb, position, SEEK_SET);
        }
    return early;
}

/* libav's JPEG decoder fills in what is missing, and does not say so. */
bool blitref_av_is_half_frame(const AVFormatContext *format, const AVPacket *packet) {
    if (!av_match_name(format->iformat->name, "mjpeg,jpeg_pipe"))
        return false;
    for (int i = packet->size - 2; i >= 0; i--)
        if (packet->data[i] == 0xff && packet->data[i + 1] == 0xd9)
            return false;
    return true;
}
