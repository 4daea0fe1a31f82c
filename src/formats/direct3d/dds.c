#include "formats/direct3d/dds.h"

#include "base/image.h"
#include "base/reader.h"
#include "scene/direct3d/texels.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The header as words, from its magic on. */
enum {
    MAGIC,
    SIZE,
    FLAGS,
    HEIGHT,
    WIDTH,
    PITCH,
    MIPMAPS = 7,
    FORMAT_SIZE = 19,
    FORMAT_FLAGS,
    FOURCC,
    BITS,
    MASKS,
    CAPS = MASKS + 4,
    CAPS2,
    HEADER_WORDS = 32,
};

enum {
    DDS_MAGIC = 0x20534444,
    DX10_FOURCC = 0x30315844,
    DDSD_REQUIRED = 0x1007,
    DDSD_PITCH = 0x8,
    DDSCAPS_TEXTURE = 0x1000,
    DDSCAPS2_CUBE_OR_VOLUME = 0x200200,
    DDPF_ALPHAPIXELS = 0x1,
    DDPF_FOURCC = 0x4,
    DDPF_RGB = 0x40,
};

/* DDPF_PALETTEINDEXED1, 2, 4 and 8, by the bits of an index. */
static const uint32_t index_flags[9] = {[1] = 0x800, [2] = 0x1000, [4] = 0x8, [8] = 0x20};

/* A format that is given by a number or four letters, in place of masks. sRGB values are taken as stored, as
 * are DXT2's and DXT4's, which are premultiplied. */
typedef struct numbered_format {
    uint32_t d3d[2], dxgi[3]; /* D3DFORMAT and DXGI_FORMAT */
    blitref_texel_format format;
    int32_t dxt;
} numbered_format;

#define DXT(digit) (0x30545844U + ((digit##U) << 24))

static const numbered_format numbered_formats[] = {
    {{20}, {0}, {24, 0, {0xff0000, 0xff00, 0xff}}},
    {{21}, {87, 90, 91}, {32, 0, {0xff0000, 0xff00, 0xff, 0xff000000}}},
    {{22}, {88, 92, 93}, {32, 0, {0xff0000, 0xff00, 0xff}}},
    {{23}, {85}, {16, 0, {0xf800, 0x7e0, 0x1f}}},
    {{24}, {0}, {16, 0, {0x7c00, 0x3e0, 0x1f}}},
    {{25}, {86}, {16, 0, {0x7c00, 0x3e0, 0x1f, 0x8000}}},
    {{26}, {115}, {16, 0, {0xf00, 0xf0, 0xf, 0xf000}}},
    {{30}, {0}, {16, 0, {0xf00, 0xf0, 0xf}}},
    {{32}, {27, 28, 29}, {32, 0, {0xff, 0xff00, 0xff0000, 0xff000000}}},
    {{33}, {0}, {32, 0, {0xff, 0xff00, 0xff0000}}},
    {{40}, {0}, {16, 8, {0, 0, 0, 0xff00}}},
    {{41}, {0}, {8, 8}},
    {{DXT(1)}, {70, 71, 72}, .dxt = 1},
    {{DXT(2), DXT(3)}, {73, 74, 75}, .dxt = 3},
    {{DXT(4), DXT(5)}, {76, 77, 78}, .dxt = 5},
};

static bool has_number(const numbered_format *row, uint32_t number, bool dxgi) {
    return number && (dxgi ? number == row->dxgi[0] || number == row->dxgi[1] || number == row->dxgi[2]
                           : number == row->d3d[0] || number == row->d3d[1]);
}

static blitref_status read_fourcc(blitref_reader *r, uint32_t fourcc, blitref_dds *dds, blitref_error *err) {
    const bool dxgi = fourcc == DX10_FOURCC;
    const uint32_t number = dxgi ? blitref_read_u32(r) : fourcc;
    blitref_take(r, dxgi ? 16 : 0);
    BLITREF_TRY(blitref_reader_check(r, "the DX10 header", err));
    for (size_t i = 0; i < BLITREF_COUNT(numbered_formats); i++) {
        if (has_number(&numbered_formats[i], number, dxgi)) {
            dds->texels.format = numbered_formats[i].format;
            dds->dxt.kind = numbered_formats[i].dxt;
            return BLITREF_OK;
        }
    }
    char text[32] = {(char)fourcc, (char)(fourcc >> 8), (char)(fourcc >> 16), (char)(fourcc >> 24)};
    if (dxgi || !isalnum((uint8_t)text[0]) || !isalnum((uint8_t)text[1]))
        snprintf(text, sizeof text, "%s number %" PRIu32, dxgi ? "DXGI" : "D3D", number);
    return blitref_fail(err, BLITREF_ERR_FORMAT,
                        "byte %d: the texel format is %s; only RGB, indexed and DXT1 to DXT5 are read",
                        dxgi ? 4 * HEADER_WORDS : 4 * FOURCC, text);
}

static blitref_status read_format(blitref_reader *r, const uint32_t *header, blitref_dds *dds,
                                  blitref_error *err) {
    blitref_texel_format *format = &dds->texels.format;
    const uint32_t flags = header[FORMAT_FLAGS];
    if (flags & DDPF_FOURCC)
        return read_fourcc(r, header[FOURCC], dds, err);
    *format = (blitref_texel_format){.bits = header[BITS]};
    for (uint32_t bits = 1; bits <= 8; bits++)
        format->index_bits = flags & index_flags[bits] ? bits : format->index_bits;
    if (format->index_bits) {
        format->masks[BLITREF_ALPHA_MASK] = format->bits == 16 ? 0xff00 : 0;
    } else if (flags & DDPF_RGB) {
        memcpy(format->masks, &header[MASKS], sizeof format->masks);
        format->masks[BLITREF_ALPHA_MASK] = flags & DDPF_ALPHAPIXELS ? header[MASKS + BLITREF_ALPHA_MASK] : 0;
    } else {
        return blitref_fail(err, BLITREF_ERR_FORMAT,
                            "byte %d: the format's flags are 0x%" PRIx32
                            "; only RGB and indexed formats are read",
                            4 * FORMAT_FLAGS, flags);
    }
    const blitref_status status = blitref_texel_format_check(format, err) ? BLITREF_ERR_FORMAT : BLITREF_OK;
    if (status != BLITREF_OK && err)
        err->status = status;
    return blitref_locate(err, status, "byte %d", 4 * BITS);
}

static size_t row_bytes(uint32_t width, uint32_t bits) {
    return ((size_t)width * bits + 7) / 8;
}

static uint64_t all_levels_bytes(const uint32_t *header, uint32_t bits, size_t pitch, bool padded) {
    uint64_t bytes = (uint64_t)pitch * header[HEIGHT];
    for (uint32_t level = 1; level < header[MIPMAPS] && level < 32; level++) {
        const uint32_t width = header[WIDTH] >> level, height = header[HEIGHT] >> level;
        const size_t row = row_bytes(width ? width : 1, bits);
        bytes += (padded ? (row + 3) / 4 * 4 : row) * (height ? height : 1);
    }
    return bytes;
}

/* Writers differ in whether they pad rows and store the palette, and their pitch field is often wrong. So
 * another layout than the standard one is taken only where it accounts for the file to the byte. */
static void choose_layout(const uint32_t *header, size_t remaining, blitref_texels *texels) {
    const blitref_texel_format *format = &texels->format;
    const int32_t entries = format->index_bits ? 1 << format->index_bits : 0;
    const int32_t palette_sizes[] = {entries, entries ? 256 : 0, 0};
    const size_t packed = row_bytes(header[WIDTH], format->bits);
    const size_t pitches[] = {packed,
                              header[FLAGS] & DDSD_PITCH && header[PITCH] > packed ? header[PITCH] : packed};
    texels->palette_size = entries;
    texels->pitch = packed;
    for (size_t i = 0; i < BLITREF_COUNT(palette_sizes); i++) {
        for (size_t padded = 0; padded < 2; padded++) {
            if (4 * (size_t)palette_sizes[i] +
                    all_levels_bytes(header, format->bits, pitches[padded], padded) ==
                remaining) {
                texels->palette_size = palette_sizes[i];
                texels->pitch = pitches[padded];
                return;
            }
        }
    }
}

static blitref_status take_level(blitref_reader *r, blitref_dds *dds, blitref_error *err) {
    blitref_texels *texels = &dds->texels;
    dds->dxt.width = texels->width;
    dds->dxt.height = texels->height;
    texels->bytes = dds->dxt.blocks = blitref_take(r, dds->dxt.kind ? blitref_dxt_bytes(&dds->dxt)
                                                                    : texels->pitch * (size_t)texels->height);
    dds->end = r->pos;
    return blitref_reader_check(r, "the texture", err);
}

blitref_status blitref_dds_parse(const uint8_t *data, size_t size, blitref_dds *dds, blitref_error *err) {
    blitref_texels *texels = &dds->texels;
    blitref_reader r = {data, size};
    uint32_t header[HEADER_WORDS];
    for (size_t i = 0; i < HEADER_WORDS; i++)
        header[i] = blitref_read_u32(&r);
    BLITREF_TRY(blitref_reader_check(&r, "the DDS header", err));
    if (header[MAGIC] != DDS_MAGIC || header[SIZE] != 4 * (HEADER_WORDS - 1))
        return blitref_fail(err, BLITREF_ERR_FORMAT, "byte 4: not a DDS header, whose size is 124");
    if (header[CAPS2] & DDSCAPS2_CUBE_OR_VOLUME)
        return blitref_fail(err, BLITREF_ERR_FORMAT, "byte %d: a cube or volume texture is not a picture",
                            4 * CAPS2);
    BLITREF_TRY(blitref_size_check(header[WIDTH], header[HEIGHT], "picture", err));
    *dds = (blitref_dds){{.width = (int32_t)header[WIDTH], .height = (int32_t)header[HEIGHT]},
                         .levels = (int32_t)blitref_clamp(header[MIPMAPS], 1, INT32_MAX)};
    BLITREF_TRY(read_format(&r, header, dds, err));
    choose_layout(header, blitref_remaining(&r), texels);
    const uint8_t *palette = blitref_take(&r, 4 * (size_t)texels->palette_size);
    texels->palette = texels->palette_size ? (const blitref_color *)palette : NULL;
    return take_level(&r, dds, err);
}

blitref_status blitref_dds_next_level(const uint8_t *data, size_t size, blitref_dds *dds,
                                      blitref_error *err) {
    blitref_texels *texels = &dds->texels;
    const bool padded = texels->pitch > row_bytes((uint32_t)texels->width, texels->format.bits);
    texels->width = blitref_max(texels->width / 2, 1);
    texels->height = blitref_max(texels->height / 2, 1);
    texels->pitch = row_bytes((uint32_t)texels->width, texels->format.bits);
    texels->pitch = padded ? (texels->pitch + 3) / 4 * 4 : texels->pitch;
    return take_level(&(blitref_reader){data, size, dds->end}, dds, err);
}

blitref_status blitref_dds_picture(const blitref_dds *dds, blitref_picture *picture, blitref_error *err) {
    if (dds->texels.format.index_bits && !dds->texels.palette)
        return blitref_fail(
            err, BLITREF_ERR_FORMAT,
            "byte 128: the texture is indexed and holds no palette; name one in the sprite's \"palette\"");
    return dds->dxt.kind ? blitref_dxt_decode(&dds->dxt, picture, err)
                         : blitref_picture_from_texels(&dds->texels, picture, err);
}

int64_t blitref_dds_pixels(const uint8_t *data, size_t size) {
    blitref_dds dds;
    return blitref_dds_parse(data, size, &dds, NULL) == BLITREF_OK
               ? (int64_t)dds.texels.width * dds.texels.height
               : 0;
}

blitref_status blitref_dds_decode(const uint8_t *data, size_t size, blitref_picture *picture,
                                  blitref_error *err) {
    *picture = (blitref_picture){0};
    blitref_dds dds;
    BLITREF_TRY(blitref_dds_parse(data, size, &dds, err));
    return blitref_dds_picture(&dds, picture, err);
}

static void append_uint(blitref_buffer *file, uint32_t value, size_t bytes) {
    const uint8_t little[] = {(uint8_t)value, (uint8_t)(value >> 8), (uint8_t)(value >> 16),
                              (uint8_t)(value >> 24)};
    blitref_append(file, little, bytes);
}

static uint32_t raw_at(const blitref_picture *picture, size_t at) {
    return picture->raw ? picture->raw[at] : picture->indices[at];
}

static void append_row(blitref_buffer *file, const blitref_picture *picture, uint32_t y, uint32_t bits) {
    const uint32_t width = (uint32_t)picture->image.width;
    const uint32_t group = bits < 8 ? 8 / bits : 1;
    for (uint32_t x = 0; x < width; x += group) {
        uint32_t value = raw_at(picture, y * width + x);
        for (uint32_t i = 1; i < group; i++)
            value = value << bits | (x + i < width ? raw_at(picture, y * width + x + i) : 0);
        append_uint(file, value, (bits + 7) / 8);
    }
}

blitref_buffer blitref_dds_encode(const blitref_picture *picture) {
    const blitref_texel_format p8 = {8, 8}, *format = picture->raw ? &picture->texel_format : &p8;
    const uint32_t width = (uint32_t)picture->image.width, height = (uint32_t)picture->image.height;
    uint32_t header[HEADER_WORDS] = {DDS_MAGIC,
                                     4 * (HEADER_WORDS - 1),
                                     DDSD_REQUIRED | DDSD_PITCH,
                                     height,
                                     width,
                                     (uint32_t)row_bytes(width, format->bits),
                                     [FORMAT_SIZE] = 32,
                                     [FORMAT_FLAGS] =
                                         (format->index_bits ? index_flags[format->index_bits] : DDPF_RGB) |
                                         (format->masks[BLITREF_ALPHA_MASK] ? DDPF_ALPHAPIXELS : 0),
                                     [BITS] = format->bits,
                                     [CAPS] = DDSCAPS_TEXTURE};
    memcpy(&header[MASKS], format->masks, sizeof format->masks);
    blitref_buffer file = {0};
    for (size_t i = 0; i < HEADER_WORDS; i++)
        append_uint(&file, header[i], 4);
    for (int32_t i = 0; format->index_bits && i < 1 << format->index_bits; i++) {
        const blitref_color entry = blitref_picture_entry(picture, i < picture->palette_size ? i : 0);
        blitref_append(&file, &entry, sizeof entry);
    }
    for (uint32_t y = 0; y < height; y++)
        append_row(&file, picture, y, format->bits);
    return file;
}
