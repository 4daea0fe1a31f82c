#include "formats/picture/png.h"

#include "base/image.h"
#include "base/reader.h"
#include "formats/picture/depth.h"
#include "formats/picture/orientation.h"
#include "formats/picture/png_chunks.h"

#include <png.h>
#include <stdlib.h>
#include <string.h>

static void on_error(png_structp png, png_const_charp message) {
    const blitref_reader *r = png_get_io_ptr(png);
    blitref_error_set(png_get_error_ptr(png), BLITREF_ERR_FORMAT, "byte %zu: bad PNG: %s", r ? r->pos : 0,
                      message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message) {
    (void)png;
    (void)message;
}

static void on_read(png_structp png, png_bytep to, size_t count) {
    const uint8_t *from = blitref_take(png_get_io_ptr(png), count);
    if (!from)
        png_error(png, "the file is cut off");
    memcpy(to, from, count);
}

static void read_palette(png_structp png, png_infop info, blitref_picture *picture) {
    png_colorp colors = NULL;
    png_bytep alphas = NULL;
    int count = 0, alpha_count = 0;
    png_get_PLTE(png, info, &colors, &count);
    png_get_tRNS(png, info, &alphas, &alpha_count, NULL);
    picture->palette_size = count;
    for (int i = 0; i < count; i++)
        picture->palette[i] = (blitref_color){colors[i].red, colors[i].green, colors[i].blue,
                                              i < alpha_count ? alphas[i] : 255};
}

static void narrow(const uint16_t *samples, const blitref_image *image) {
    const size_t count = 4 * (size_t)image->width * (size_t)image->height;
    blitref_widening widening = {0};
    for (size_t i = 0; i < count; i += 4)
        blitref_widening_add(&widening, samples + i, 3, 16);
    const float gain = blitref_narrowing_gain(widening, 16);
    for (size_t i = 0; i < count; i++)
        image->pixels[i] =
            blitref_nearest_level((float)samples[i] * (i % 4 == 3 ? blitref_scaled_gain(16) : gain));
}

/* The caller frees `*deep`, which holds the samples of a 16-bit file. */
static blitref_status read_picture(png_structp png, png_infop info, blitref_picture *picture, uint16_t **deep,
                                   blitref_error *err) {
    /* Values count as stored, so no chunk matters but the pixels, the palette and its alphas. */
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    /* The chunks' CRCs already cover the same bytes. */
    png_set_option(png, PNG_IGNORE_ADLER32, PNG_OPTION_ON);
    png_read_info(png, info);
    const bool indexed = png_get_color_type(png, info) == PNG_COLOR_TYPE_PALETTE;
    BLITREF_TRY(blitref_picture_create(png_get_image_width(png, info), png_get_image_height(png, info),
                                       indexed, picture, err));
    const size_t row_samples = 4 * (size_t)picture->image.width;
    if (png_get_bit_depth(png, info) == 16 &&
        !(*deep = calloc(row_samples * (size_t)picture->image.height, sizeof **deep)))
        return blitref_fail_memory(err);
    if (indexed) {
        read_palette(png, info, picture);
        png_set_packing(png);
    } else {
        png_set_expand(png);
        if (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)
            png_set_swap(png);
        png_set_gray_to_rgb(png);
        png_set_add_alpha(png, UINT16_MAX, PNG_FILLER_AFTER);
    }
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    for (int pass = 0; pass < passes; pass++)
        for (int32_t y = 0; y < picture->image.height; y++)
            png_read_row(png,
                         indexed ? picture->indices + y * picture->image.width
                         : *deep ? (uint8_t *)(*deep + (size_t)y * row_samples)
                                 : blitref_image_at(&picture->image, 0, y),
                         NULL);
    if (*deep)
        narrow(*deep, &picture->image);
    return indexed ? blitref_picture_apply_palette(picture, err) : BLITREF_OK;
}

/* On its own, so that the jump can spoil no variable. */
static blitref_status read_guarded(png_structp png, png_infop info, blitref_picture *picture, uint16_t **deep,
                                   blitref_error *err) {
    if (setjmp(png_jmpbuf(png)))
        return BLITREF_ERR_FORMAT;
    return read_picture(png, info, picture, deep, err);
}

static blitref_status decode_with_libpng(const uint8_t *data, size_t size, blitref_picture *picture,
                                         blitref_error *err) {
    uint16_t *deep = NULL;
    blitref_reader reader = {.data = data, .size = size};
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, err, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    png_set_read_fn(png, &reader, on_read);
    const blitref_status status =
        info ? read_guarded(png, info, picture, &deep, err) : blitref_fail_memory(err);
    png_destroy_read_struct(&png, &info, NULL);
    free(deep);
    return status;
}

blitref_status blitref_png_decode(const uint8_t *data, size_t size, blitref_picture *picture,
                                  blitref_error *err) {
    if (!blitref_png_decode_quickly(data, size, picture))
        BLITREF_TRY(decode_with_libpng(data, size, picture, err));
    BLITREF_TRY(blitref_png_profile(data, size, &picture->profile, err));
    return blitref_picture_orient(picture, blitref_png_orientation(data, size), err);
}
