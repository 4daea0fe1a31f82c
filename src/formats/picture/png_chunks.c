#include "formats/picture/png_chunks.h"

#include "base/image.h"
#include "base/reader.h"
#include "formats/picture/orientation.h"
#include "formats/picture/profile.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ICC_BYTES = 1 << 20 }; /* one of curves and a matrix has a few thousand */

typedef struct png_chunk {
    const uint8_t *type; /* NULL: it is cut off or damaged */
    blitref_reader body;
} png_chunk;

static png_chunk next_chunk(blitref_reader *file) {
    const size_t length = blitref_read_u32(file);
    const uint8_t *type = blitref_take(file, 4), *body = blitref_take(file, length);
    const uint32_t checksum = blitref_read_u32(file);
    if (file->overrun || libdeflate_crc32(0, type, 4 + length) != checksum)
        return (png_chunk){0};
    return (png_chunk){type, {.data = body, .size = length, .big_endian = true}};
}

static bool is(png_chunk chunk, const char *type) {
    return chunk.type && memcmp(chunk.type, type, 4) == 0;
}

static bool depth_allowed(uint8_t color_type, uint8_t depth) {
    static const uint8_t depths[] = {1 | 2 | 4 | 8 | 16, 0, 8 | 16, 1 | 2 | 4 | 8, 8 | 16, 0, 8 | 16};
    return color_type < sizeof depths && __builtin_popcount(depth) == 1 && depths[color_type] & depth;
}

static bool read_header(blitref_reader *file, blitref_png_outline *outline) {
    const uint8_t *signature = blitref_take(file, 8);
    if (!signature || memcmp(signature, "\x89PNG\r\n\x1a\n", 8) != 0)
        return false;
    png_chunk chunk = next_chunk(file);
    const uint32_t width = blitref_read_u32(&chunk.body), height = blitref_read_u32(&chunk.body);
    const uint8_t *fields =
        blitref_take(&chunk.body, 5); /* depth, colour type, compression, filter, interlace */
    if (!is(chunk, "IHDR") || !fields || blitref_remaining(&chunk.body) ||
        !depth_allowed(fields[1], fields[0]) || fields[2] || fields[3] || fields[4] > 1 ||
        blitref_size_check(width, height, "picture", NULL) != BLITREF_OK)
        return false;
    *outline = (blitref_png_outline){(int32_t)width, (int32_t)height, fields[0], fields[1], fields[4], false};
    return true;
}

bool blitref_png_intact(const uint8_t *data, size_t size, blitref_png_outline *outline,
                        blitref_buffer *packed) {
    blitref_reader file = {.data = data, .size = size, .big_endian = true};
    if (!read_header(&file, outline))
        return false;
    bool has_colors = outline->color_type != BLITREF_PNG_INDEXED, has_pixels = false;
    for (png_chunk chunk; (chunk = next_chunk(&file)).type;) {
        if (is(chunk, "IEND"))
            return has_pixels;
        has_colors |= is(chunk, "PLTE");
        outline->keyed |= is(chunk, "tRNS");
        has_pixels |= has_colors && is(chunk, "IDAT") && chunk.body.size;
        if (packed && is(chunk, "IDAT"))
            blitref_append(packed, chunk.body.data, chunk.body.size);
    }
    return false;
}

int64_t blitref_png_pixels(const uint8_t *data, size_t size) {
    blitref_reader file = {.data = data, .size = size, .big_endian = true};
    blitref_png_outline outline;
    return read_header(&file, &outline) ? (int64_t)outline.width * outline.height : 0;
}

int32_t blitref_png_orientation(const uint8_t *data, size_t size) {
    blitref_reader file = {.data = data, .size = size, .big_endian = true};
    for (blitref_take(&file, 8); !file.overrun; blitref_take(&file, 4)) {
        const size_t length = blitref_read_u32(&file);
        const uint8_t *type = blitref_take(&file, 4), *body = blitref_take(&file, length);
        if (body && memcmp(type, "eXIf", 4) == 0)
            return blitref_exif_orientation(body, length);
    }
    return 0;
}

/* The chunk holds a name, a zero, the method of compression and a zlib stream. */
static blitref_status read_icc(blitref_reader body, blitref_color_profile *profile, blitref_error *err) {
    const uint8_t *name_end = memchr(body.data, 0, body.size);
    if (!name_end || !blitref_take(&body, (size_t)(name_end - body.data) + 2))
        return BLITREF_OK;
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    uint8_t *icc = malloc(MOST_ICC_BYTES);
    const blitref_status status = inflater && icc ? BLITREF_OK : blitref_fail_memory(err);
    size_t size = 0;
    if (status == BLITREF_OK &&
        libdeflate_zlib_decompress(inflater, body.data + body.pos, blitref_remaining(&body), icc,
                                   MOST_ICC_BYTES, &size) == LIBDEFLATE_SUCCESS)
        blitref_profile_of_icc(icc, size, profile);
    libdeflate_free_decompressor(inflater);
    free(icc);
    return status;
}

blitref_status blitref_png_profile(const uint8_t *data, size_t size, blitref_color_profile *profile,
                                   blitref_error *err) {
    blitref_reader file = {.data = data, .size = size, .big_endian = true};
    png_chunk icc = {0}, gamma = {0};
    *profile = (blitref_color_profile){0};
    blitref_take(&file, 8);
    /* All three come before the pixels, whose checksum need not be worked out again. */
    while (blitref_remaining(&file) > 8 && memcmp(data + file.pos + 4, "IDAT", 4) != 0) {
        const png_chunk chunk = next_chunk(&file);
        if (!chunk.type || is(chunk, "sRGB"))
            return BLITREF_OK;
        icc = is(chunk, "iCCP") ? chunk : icc;
        gamma = is(chunk, "gAMA") ? chunk : gamma;
    }
    if (icc.type)
        return read_icc(icc.body, profile, err);
    if (gamma.type)
        blitref_profile_of_gamma(blitref_read_u32(&gamma.body) / 100000.0, profile);
    return BLITREF_OK;
}
