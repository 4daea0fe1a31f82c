/* Some of libav's decoders make up what a cut-off file lacks, so those files are checked here first. */
#include "formats/picture/other.h"

#include "base/image.h"
#include "base/reader.h"
#include "formats/av.h"
#include "formats/picture/orientation.h"

#include <string.h>

enum { HEAD_BYTES = 18, PCX_HEADER_BYTES = 128, PCX_PALETTE_BYTES = 769 };
enum { TIFF_COMPRESSION = 0x103, TIFF_OLD_JPEG = 6, TIFF_JPEG = 7 };

static bool is_gif(const uint8_t *head) {
    return memcmp(head, "GIF8", 4) == 0;
}

static bool is_tiff(const uint8_t *head) {
    return memcmp(head, "II*\0", 4) == 0 || memcmp(head, "MM\0*", 4) == 0;
}

static bool is_webp(const uint8_t *head) {
    return memcmp(head, "RIFF", 4) == 0 && memcmp(head + 8, "WEBP", 4) == 0;
}

static bool is_qoi(const uint8_t *head) {
    return memcmp(head, "qoif", 4) == 0;
}

static bool is_one_of(uint8_t byte, const char *bytes) {
    return byte && strchr(bytes, byte);
}

static bool is_pnm(const uint8_t *head) {
    return head[0] == 'P' && is_one_of(head[1], "1234567") && is_one_of(head[2], " \t\r\n");
}

static bool is_pcx(const uint8_t *head) {
    return head[0] == 10 && head[1] <= 5 && head[2] <= 1 && is_one_of(head[3], "\1\2\4\10");
}

/* It has no signature, so its header has to make sense. */
static bool is_tga(const uint8_t *head) {
    const uint8_t type = head[2] & (uint8_t)~8; /* that bit is run-length coding */
    return head[1] <= 1 && type >= 1 && type <= 3 && (type != 1 || head[1]) && (head[12] || head[13]) &&
           (head[14] || head[15]) && is_one_of(head[16], "\x08\x0f\x10\x18\x20") && head[17] < 0x40;
}

static void skip_gif_palette(blitref_reader *r, uint8_t flags) {
    blitref_take(r, flags & 0x80 ? (size_t)6 << (flags & 7) : 0);
}

/* Stops at the second picture. 0: it is cut off. */
static int32_t gif_pictures(const uint8_t *data, size_t size) {
    blitref_reader r = {.data = data, .size = size};
    const uint8_t *screen = blitref_take(&r, 13);
    skip_gif_palette(&r, screen ? screen[10] : 0);
    int32_t pictures = 0;
    while (pictures < 2 && !r.overrun) {
        const uint8_t block = blitref_read_u8(&r);
        if (block != ',' && block != '!')
            return block == ';' ? pictures : 0;
        if (block == ',') {
            pictures++;
            blitref_take(&r, 8);
            skip_gif_palette(&r, blitref_read_u8(&r));
        }
        blitref_take(&r, 1);
        for (uint8_t length; (length = blitref_read_u8(&r));)
            blitref_take(&r, length);
    }
    return pictures < 2 ? 0 : pictures;
}

bool blitref_is_still_gif(const uint8_t *data, size_t size) {
    return gif_pictures(data, size) == 1;
}

/* What is learnt of a file without decoding it. */
typedef struct outline {
    bool cut_off, animated, holds_jpeg;
    int32_t orientation;
} outline;

static outline gif_outline(const uint8_t *data, size_t size) {
    const int32_t pictures = gif_pictures(data, size);
    return (outline){pictures == 0, pictures > 1};
}

static outline tiff_outline(const uint8_t *data, size_t size) {
    const uint16_t compression = blitref_tiff_field(data, size, TIFF_COMPRESSION);
    return (outline){.holds_jpeg = compression == TIFF_OLD_JPEG || compression == TIFF_JPEG,
                     .orientation = blitref_exif_orientation(data, size)};
}

static outline webp_outline(const uint8_t *data, size_t size) {
    blitref_reader r = {.data = data, .size = size, .pos = 4};
    outline found = {.cut_off = blitref_read_u32(&r) > size - 8};
    for (blitref_take(&r, 4); !r.overrun;) {
        const uint8_t *type = blitref_take(&r, 4);
        const size_t length = blitref_read_u32(&r);
        const uint8_t *body = blitref_take(&r, length);
        blitref_take(&r, length & 1);
        found.animated |= body && memcmp(type, "ANMF", 4) == 0;
        if (body && memcmp(type, "EXIF", 4) == 0)
            found.orientation = blitref_exif_orientation(body, length);
    }
    return found;
}

static outline qoi_outline(const uint8_t *data, size_t size) {
    return (outline){size < 8 || memcmp(data + size - 8, "\0\0\0\0\0\0\0\1", 8) != 0};
}

static outline pcx_outline(const uint8_t *data, size_t size) {
    if (size < PCX_HEADER_BYTES)
        return (outline){true};
    const int64_t rows = (data[10] | data[11] << 8) - (data[6] | data[7] << 8) + 1;
    blitref_reader r = {.data = data, .size = size, .pos = PCX_HEADER_BYTES};
    for (int64_t left = rows * data[65] * (data[66] | data[67] << 8); left > 0 && !r.overrun;) {
        const uint8_t byte = blitref_read_u8(&r);
        const bool run = data[2] && byte >= 0xc0;
        blitref_take(&r, run);
        left -= run ? byte & 0x3f : 1;
    }
    blitref_take(&r, data[3] == 8 && data[65] == 1 ? PCX_PALETTE_BYTES : 0);
    return (outline){r.overrun};
}

typedef struct other_format {
    const char *name, *decoder;
    bool (*starts)(const uint8_t *head);
    outline (*read_outline)(const uint8_t *data, size_t size);
} other_format;

static const other_format *format_of(const uint8_t *data, size_t size) {
    static const other_format formats[] = {{"GIF", "gif", is_gif, gif_outline},
                                           {"TIFF", "tiff", is_tiff, tiff_outline},
                                           {"WebP", "webp", is_webp, webp_outline},
                                           {"QOI", "qoi", is_qoi, qoi_outline},
                                           {"PPM", "ppm", is_pnm},
                                           {"PCX", "pcx", is_pcx, pcx_outline},
                                           {"TGA", "targa", is_tga}};
    uint8_t head[HEAD_BYTES] = {0};
    if (size)
        memcpy(head, data, size < sizeof head ? size : sizeof head);
    for (size_t i = 0; i < BLITREF_COUNT(formats); i++)
        if (formats[i].starts(head))
            return &formats[i];
    return NULL;
}

bool blitref_is_other_picture(const uint8_t *data, size_t size) {
    return format_of(data, size) != NULL;
}

static blitref_status decode(const other_format *format, const uint8_t *data, size_t size,
                             blitref_picture *picture, blitref_error *err) {
    const outline file = format->read_outline ? format->read_outline(data, size) : (outline){false};
    if (file.cut_off)
        return blitref_fail(err, BLITREF_ERR_FORMAT, "the file is cut off");
    if (file.animated)
        return blitref_fail(err, BLITREF_ERR_FORMAT, "it is animated, and a single picture is needed here");
    /* libav would give a black picture, and no error. */
    if (file.holds_jpeg)
        return blitref_fail(err, BLITREF_ERR_FORMAT,
                            "its JPEG compression is not supported; save it as a PNG");
    const blitref_av *av = NULL;
    BLITREF_TRY(blitref_av_load(&av, err));
    BLITREF_TRY(av->decode_picture(format->decoder, data, size, blitref_picture_create, picture, err));
    return blitref_picture_orient(picture, file.orientation, err);
}

blitref_status blitref_other_decode(const uint8_t *data, size_t size, blitref_picture *picture,
                                    blitref_error *err) {
    const other_format *format = format_of(data, size);
    return blitref_locate(err, decode(format, data, size, picture, err), "%s", format->name);
}

int64_t blitref_other_pixels(const uint8_t *data, size_t size) {
    blitref_picture picture = {0};
    const bool sound = blitref_other_decode(data, size, &picture, NULL) == BLITREF_OK;
    const int64_t pixels = sound ? (int64_t)picture.image.width * picture.image.height : 0;
    blitref_picture_free(&picture);
    return pixels;
}
