#include "formats/png_check.h"

#include "base/image.h"
#include "base/reader.h"

#include <libdeflate.h>
#include <string.h>

enum { INDEXED = 3 };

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

bool blitref_png_intact(const uint8_t *data, size_t size, int32_t *width, int32_t *height) {
    blitref_reader file = {.data = data, .size = size, .big_endian = true};
    const uint8_t *signature = blitref_take(&file, 8);
    if (!signature || memcmp(signature, "\x89PNG\r\n\x1a\n", 8) != 0)
        return false;
    png_chunk chunk = next_chunk(&file);
    const uint32_t across = blitref_read_u32(&chunk.body), down = blitref_read_u32(&chunk.body);
    const uint8_t depth = blitref_read_u8(&chunk.body), color_type = blitref_read_u8(&chunk.body);
    if (!is(chunk, "IHDR") || chunk.body.size != 13 || !depth_allowed(color_type, depth) ||
        blitref_size_check(across, down, "picture", NULL) != BLITREF_OK)
        return false;
    bool has_colors = color_type != INDEXED, has_pixels = false;
    for (; chunk.type && !is(chunk, "IEND"); chunk = next_chunk(&file)) {
        has_colors |= is(chunk, "PLTE");
        has_pixels |= has_colors && is(chunk, "IDAT") && chunk.body.size;
    }
    *width = (int32_t)across;
    *height = (int32_t)down;
    return chunk.type && has_pixels;
}
