#include "formats/picture/png.h"

#include "base/image.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>

enum { LEVEL = 1, LEFT_MARGIN = 4 };
enum { COLOR_RGB = 2, COLOR_INDEXED = 3, COLOR_RGBA = 6 };
enum { FILTER_NONE, FILTER_SUB, FILTER_UP, FILTER_PAETH = 4 };

/* A picture made in memory may have indices, for its key, and no palette. */
static bool is_indexed(const blitref_picture *picture) {
    return blitref_picture_is_paletted(picture) && picture->palette_size > 0;
}

static void put_u32(uint8_t *to, size_t value) {
    for (size_t i = 0; i < 4; i++)
        to[i] = (uint8_t)(value >> (24 - 8 * i));
}

static void append_chunk(blitref_buffer *png, const char *type, const uint8_t *data, size_t size) {
    uint8_t word[4];
    put_u32(word, size);
    blitref_append(png, word, 4);
    blitref_append(png, type, 4);
    blitref_append(png, data, size);
    put_u32(word, png->failed ? 0 : libdeflate_crc32(0, png->data + png->size - size - 4, size + 4));
    blitref_append(png, word, 4);
}

static void append_head(blitref_buffer *png, const blitref_picture *picture, uint8_t color_type) {
    blitref_append(png, "\x89PNG\r\n\x1a\n", 8);
    uint8_t header[13] = {[8] = 8, [9] = color_type};
    put_u32(header, (size_t)picture->image.width);
    put_u32(header + 4, (size_t)picture->image.height);
    append_chunk(png, "IHDR", header, sizeof header);
    if (color_type != COLOR_INDEXED)
        return;
    uint8_t colors[3 * 256], alphas[256];
    const size_t count = (size_t)blitref_min(picture->palette_size, 256);
    size_t alpha_count = 0;
    for (size_t i = 0; i < count; i++) {
        blitref_pixel_write(colors + 3 * i, BLITREF_RGB, picture->palette[i]);
        alphas[i] = picture->palette[i].a;
        alpha_count = alphas[i] < 255 ? i + 1 : alpha_count;
    }
    append_chunk(png, "PLTE", colors, 3 * count);
    if (alpha_count)
        append_chunk(png, "tRNS", alphas, alpha_count);
}

static bool is_opaque(const blitref_image *image) {
    uint8_t all = 255;
    for (int32_t y = 0; y < image->height && image->format != BLITREF_RGB; y++) {
        const uint8_t *row = blitref_image_at(image, 0, y);
        for (int32_t x = 0; x < image->width; x++)
            all &= row[4 * x + 3];
    }
    return all == 255;
}

/* In 16 bits and without branches, so that the compiler makes vector code of it. */
static uint8_t paeth(int16_t left, int16_t above, int16_t corner) {
    const int16_t across = (int16_t)(above - corner), down = (int16_t)(left - corner),
                  both = (int16_t)(across + down);
    const int16_t to_left = (int16_t)(across < 0 ? -across : across),
                  to_above = (int16_t)(down < 0 ? -down : down);
    const int16_t to_corner = (int16_t)(both < 0 ? -both : both);
    const int16_t other = to_above <= to_corner ? above : corner;
    return (uint8_t)(((to_left <= to_above) & (to_left <= to_corner)) ? left : other);
}

/* `row` and `above` have zeros to their left. */
static void filter_row(uint8_t *restrict out, const uint8_t *row, const uint8_t *above, size_t size,
                       size_t pixel) {
    *out++ = FILTER_PAETH;
    const uint8_t *left = row - pixel, *corner = above - pixel;
    for (size_t i = 0; i < size; i++)
        out[i] = (uint8_t)(row[i] - paeth(left[i], above[i], corner[i]));
}

/* `spare` is two zeroed rows, each with LEFT_MARGIN before it. */
static void filter_rows(const blitref_picture *picture, blitref_pixel_format format, size_t size,
                        uint8_t *spare, uint8_t *out) {
    const blitref_image *image = &picture->image;
    for (int32_t y = 0; y < image->height; y++, out += size + 1) {
        if (is_indexed(picture)) {
            out[0] = FILTER_NONE;
            memcpy(out + 1, picture->indices + y * image->width, size);
            continue;
        }
        uint8_t *row = spare + LEFT_MARGIN + (y % 2 ? LEFT_MARGIN + size : 0);
        const uint8_t *above = spare + LEFT_MARGIN + (y % 2 ? 0 : LEFT_MARGIN + size);
        const blitref_image from = blitref_image_part(image, (blitref_box){0, y, image->width, 1});
        blitref_image_convert(&(blitref_image){row, image->width, 1, 0, format}, &from);
        filter_row(out, row, above, size, blitref_pixel_bytes(format));
    }
}

blitref_status blitref_png_encode(const blitref_picture *picture, blitref_buffer *png, blitref_error *err) {
    BLITREF_TRY(blitref_image_check(&picture->image, "picture", err));
    const blitref_pixel_format format = is_opaque(&picture->image) ? BLITREF_RGB : BLITREF_RGBA;
    const size_t row_size =
        (size_t)picture->image.width * (is_indexed(picture) ? 1 : blitref_pixel_bytes(format));
    const size_t filtered_size = (row_size + 1) * (size_t)picture->image.height,
                 spare_size = 2 * (LEFT_MARGIN + row_size);
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(LEVEL);
    const size_t most = compressor ? libdeflate_zlib_compress_bound(compressor, filtered_size) : 0;
    uint8_t *spare = malloc(spare_size + filtered_size + most);
    png->size = 0;
    png->failed = !compressor || !spare;
    if (!png->failed) {
        uint8_t *filtered = spare + spare_size, *packed = filtered + filtered_size;
        memset(spare, 0, spare_size);
        filter_rows(picture, format, row_size, spare, filtered);
        append_head(png, picture,
                    is_indexed(picture)     ? COLOR_INDEXED
                    : format == BLITREF_RGB ? COLOR_RGB
                                            : COLOR_RGBA);
        append_chunk(png, "IDAT", packed,
                     libdeflate_zlib_compress(compressor, filtered, filtered_size, packed, most));
        append_chunk(png, "IEND", NULL, 0);
    }
    libdeflate_free_compressor(compressor);
    free(spare);
    return png->failed ? blitref_fail_memory(err) : BLITREF_OK;
}
