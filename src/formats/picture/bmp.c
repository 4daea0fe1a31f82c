#include "formats/picture/bmp.h"

#include "base/channels.h"
#include "base/image.h"
#include "base/reader.h"

#include <stdlib.h>

enum { FILE_HEADER = 14, CORE_HEADER = 12, INFO_HEADER = 40, HEADER_WITH_ALPHA = 56 };
enum { UNCOMPRESSED, RLE8, RLE4, BITFIELDS, ALPHA_BITFIELDS = 6 };

typedef struct bmp_header {
    uint32_t pixels_at, size, bits, compression, colors;
    int64_t width, height;
    bool top_down;
} bmp_header;

static blitref_status read_header(blitref_reader *r, bmp_header *header, blitref_error *err) {
    blitref_seek(r, 10);
    header->pixels_at = blitref_read_u32(r);
    header->size = blitref_read_u32(r);
    const bool core = header->size == CORE_HEADER;
    header->width = core ? blitref_read_u16(r) : blitref_read_i32(r);
    const int64_t height = core ? blitref_read_u16(r) : blitref_read_i32(r);
    header->height = llabs(height);
    header->top_down = height < 0;
    blitref_take(r, 2);
    header->bits = blitref_read_u16(r);
    if (header->size >= INFO_HEADER) {
        header->compression = blitref_read_u32(r);
        blitref_take(r, 12);
        header->colors = blitref_read_u32(r);
        blitref_take(r, 4);
    }
    BLITREF_TRY(blitref_reader_check(r, "the BMP header", err));
    const uint32_t bits = header->bits, compression = header->compression;
    const bool plain = compression == UNCOMPRESSED &&
                       (bits == 1 || bits == 2 || bits == 4 || (bits >= 8 && bits <= 32 && bits % 8 == 0));
    const bool masked =
        (compression == BITFIELDS || compression == ALPHA_BITFIELDS) && (bits == 16 || bits == 32);
    if (!plain && !masked && !(compression == RLE8 && bits == 8) && !(compression == RLE4 && bits == 4))
        return blitref_fail(err, BLITREF_ERR_FORMAT,
                            "byte %d: a BMP of %u bits a pixel with compression %u is not supported",
                            core ? 24 : 28, bits, compression);
    return blitref_size_check(header->width, header->height, "picture", err);
}

/* The masks follow the 40 bytes of the basic header, inside a longer one or after it. */
static blitref_status read_channels(blitref_reader *r, const bmp_header *header, blitref_channels *channels,
                                    blitref_error *err) {
    uint32_t masks[4] = {0xff0000, 0xff00, 0xff, 0};
    if (header->compression != UNCOMPRESSED) {
        const size_t count =
            header->size >= HEADER_WITH_ALPHA || header->compression == ALPHA_BITFIELDS ? 4 : 3;
        for (size_t i = 0; i < count; i++)
            masks[i] = blitref_read_u32(r);
        BLITREF_TRY(blitref_reader_check(r, "a channel mask", err));
    } else if (header->bits == 16) {
        masks[0] = 0x7c00;
        masks[1] = 0x03e0;
        masks[2] = 0x001f;
    }
    return blitref_channels_from_masks(masks, channels, err);
}

/* An entry's fourth byte is not alpha. Some writers store fewer entries than they declare. */
static blitref_status read_palette(blitref_reader *r, const bmp_header *header, blitref_picture *picture,
                                   blitref_error *err) {
    const size_t entry = header->size == CORE_HEADER ? 3 : 4;
    const uint32_t most = 1U << header->bits,
                   declared = header->colors && header->colors < most ? header->colors : most;
    blitref_seek(r, (size_t)FILE_HEADER + header->size);
    while ((uint32_t)picture->palette_size < declared && r->pos + entry <= header->pixels_at)
        picture->palette[picture->palette_size++] =
            blitref_color_from_argb(0xff000000 | blitref_read_uint(r, entry));
    return blitref_reader_check(r, "the palette", err);
}

static size_t row_start(const bmp_header *header, int64_t stored_row) {
    return (size_t)((header->top_down ? stored_row : header->height - 1 - stored_row) * header->width);
}

static uint8_t packed_index(const uint8_t *bytes, size_t i, uint32_t bits) {
    return (uint8_t)(bytes[i * bits / 8] >> (8 - bits - i * bits % 8) & ((1 << bits) - 1));
}

static blitref_status read_rows(blitref_reader *r, const bmp_header *header, const blitref_channels *channels,
                                blitref_picture *picture, blitref_error *err) {
    const size_t width = (size_t)header->width, bytes = header->bits / 8,
                 used = (width * header->bits + 7) / 8;
    blitref_color *colors = (blitref_color *)picture->image.pixels;
    for (int64_t y = 0; y < header->height; y++) {
        blitref_take(r, y ? -used % 4 : 0); /* the last row's padding is often left out */
        const uint8_t *row = blitref_take(r, used);
        if (!row)
            return blitref_reader_check(r, "a row of pixels", err);
        const size_t start = row_start(header, y);
        for (size_t x = 0; x < width; x++) {
            if (picture->indices)
                picture->indices[start + x] = packed_index(row, x, header->bits);
            else if (header->compression == UNCOMPRESSED && bytes >= 3)
                colors[start + x] =
                    (blitref_color){row[x * bytes + 2], row[x * bytes + 1], row[x * bytes], 255};
            else
                colors[start + x] =
                    blitref_channels_unpack(channels, blitref_unpack(row + x * bytes, bytes, false));
        }
    }
    return BLITREF_OK;
}

/* Pixels that the runs skip keep index 0. */
static blitref_status read_runs(blitref_reader *r, const bmp_header *header, blitref_picture *picture,
                                blitref_error *err) {
    enum { END_OF_ROW, END_OF_PICTURE, MOVE };
    for (int64_t x = 0, y = 0; y < header->height && !r->overrun;) {
        const uint8_t repeats = blitref_read_u8(r), code = blitref_read_u8(r);
        if (repeats == 0 && code == END_OF_PICTURE)
            break;
        if (repeats == 0 && code <= MOVE) {
            x = code == END_OF_ROW ? 0 : x + blitref_read_u8(r);
            y += code == END_OF_ROW ? 1 : blitref_read_u8(r);
            continue;
        }
        const uint8_t *bytes = repeats ? &code : blitref_take(r, (code * header->bits + 15) / 16 * 2);
        for (size_t i = 0; bytes && i < (repeats ? repeats : code); i++, x++)
            if (x < header->width)
                picture->indices[row_start(header, y) + (size_t)x] =
                    packed_index(bytes, repeats ? i % (8 / header->bits) : i, header->bits);
    }
    return blitref_reader_check(r, "a run of pixels", err);
}

blitref_status blitref_bmp_decode(const uint8_t *data, size_t size, blitref_picture *picture,
                                  blitref_error *err) {
    blitref_reader r = {.data = data, .size = size};
    bmp_header header = {0};
    blitref_channels channels = {0};
    BLITREF_TRY(read_header(&r, &header, err));
    const bool indexed = header.bits <= 8;
    BLITREF_TRY(blitref_picture_create(header.width, header.height, indexed, picture, err));
    BLITREF_TRY(indexed ? read_palette(&r, &header, picture, err)
                        : read_channels(&r, &header, &channels, err));
    blitref_seek(&r, header.pixels_at);
    if (indexed && header.compression != UNCOMPRESSED)
        BLITREF_TRY(read_runs(&r, &header, picture, err));
    else
        BLITREF_TRY(read_rows(&r, &header, &channels, picture, err));
    return indexed ? blitref_picture_apply_palette(picture, err) : BLITREF_OK;
}

int64_t blitref_bmp_pixels(const uint8_t *data, size_t size) {
    bmp_header header = {0};
    const blitref_status status = read_header(&(blitref_reader){.data = data, .size = size}, &header, NULL);
    return status == BLITREF_OK ? header.width * header.height : 0;
}
