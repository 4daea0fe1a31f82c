/* Screenshots are nearly all 8-bit RGB or RGBA, and checking one is mostly waiting for it to decode.
 * libdeflate and one pass in place take well under half of libpng's time. */
#include "base/image.h"
#include "formats/picture/png.h"
#include "formats/picture/png_chunks.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

typedef enum png_filter { NONE, SUB, UP, AVERAGE, PAETH } png_filter;

/* The standard's choice of the neighbour nearest to left + up - corner, solved for `corner`: no branches. */
static inline int32_t paeth(int32_t left, int32_t up, int32_t corner) {
    const int32_t low = blitref_min(left, up), high = blitref_max(left, up), pivot = 3 * corner - up - left;
    const int32_t unless_high = pivot >= high ? low : corner;
    return pivot <= low ? high : unless_high;
}

static inline int32_t predict(png_filter filter, int32_t left, int32_t up, int32_t corner) {
    return filter == SUB       ? left
           : filter == UP      ? up
           : filter == AVERAGE ? (left + up) >> 1
           : filter == PAETH   ? paeth(left, up, corner)
                               : 0;
}

/* `out` may overlap `in`, if it never passes it. Inlined, so that each filter and pixel size gets its own
 * loop. */
static inline __attribute__((always_inline)) void unfilter_as(png_filter filter, size_t channels,
                                                              const uint8_t *in, const uint8_t *above,
                                                              uint8_t *out, size_t width) {
    int32_t left[4] = {0}, corner[4] = {0};
    for (size_t x = 0; x < width; x++, in += channels, above += 4, out += 4) {
#pragma GCC unroll 4
        for (size_t c = 0; c < channels; c++) {
            const int32_t up = above[c];
            left[c] = (uint8_t)(in[c] + predict(filter, left[c], up, corner[c]));
            corner[c] = up;
            out[c] = (uint8_t)left[c];
        }
        if (channels == 3)
            out[3] = 255;
    }
}

static inline __attribute__((always_inline)) bool unfilter(size_t channels, const uint8_t *row,
                                                           const uint8_t *above, uint8_t *out, size_t width) {
    const uint8_t filter = row[0];
    if (filter == NONE)
        unfilter_as(NONE, channels, row + 1, above, out, width);
    else if (filter == SUB)
        unfilter_as(SUB, channels, row + 1, above, out, width);
    else if (filter == UP)
        unfilter_as(UP, channels, row + 1, above, out, width);
    else if (filter == AVERAGE)
        unfilter_as(AVERAGE, channels, row + 1, above, out, width);
    else if (filter == PAETH)
        unfilter_as(PAETH, channels, row + 1, above, out, width);
    return filter <= PAETH;
}

/* The filtered rows are unpacked to the end of the pixels' own memory, which has a byte more for each row.
 * After it comes a row of zeros, which lies above the first. */
static bool unpack(const blitref_png_outline *outline, const blitref_buffer *packed, uint8_t *pixels) {
    const size_t width = (size_t)outline->width, height = (size_t)outline->height;
    const size_t channels = outline->color_type == BLITREF_PNG_RGB ? 3 : 4, row_bytes = 1 + channels * width;
    uint8_t *end = pixels + (4 * width + 1) * height, *row = end - row_bytes * height;
    struct libdeflate_decompressor *inflater = libdeflate_alloc_decompressor();
    bool sound = inflater && libdeflate_zlib_decompress(inflater, packed->data, packed->size, row,
                                                        row_bytes * height, NULL) == LIBDEFLATE_SUCCESS;
    libdeflate_free_decompressor(inflater);
    const uint8_t *above = memset(end, 0, 4 * width);
    for (uint8_t *out = pixels; sound && row < end; row += row_bytes, above = out, out += 4 * width)
        sound = channels == 3 ? unfilter(3, row, above, out, width) : unfilter(4, row, above, out, width);
    return sound;
}

bool blitref_png_decode_quickly(const uint8_t *data, size_t size, blitref_picture *picture) {
    blitref_png_outline outline;
    blitref_buffer packed = {0};
    uint8_t *pixels = NULL;
    if (blitref_png_intact(data, size, &outline, &packed) && !packed.failed && outline.depth == 8 &&
        !outline.interlaced && !outline.keyed &&
        (outline.color_type == BLITREF_PNG_RGB || outline.color_type == BLITREF_PNG_RGBA))
        pixels = malloc((4 * (size_t)outline.width + 1) * ((size_t)outline.height + 1));
    const bool decoded = pixels && unpack(&outline, &packed, pixels);
    free(packed.data);
    if (decoded)
        *picture = (blitref_picture){
            .image = {pixels, outline.width, outline.height, 4 * outline.width, BLITREF_RGBA}};
    else
        free(pixels);
    return decoded;
}
