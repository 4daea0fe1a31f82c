#include "base/image.h"

#include "base/wide.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

blitref_status blitref_size_check(int64_t width, int64_t height, const char *what, blitref_error *err) {
    if (width < 1 || height < 1)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                            "the %s is %" PRId64 "x%" PRId64 "; it must be at least 1x1", what, width,
                            height);
    if (width > BLITREF_MAX_SIDE || height > BLITREF_MAX_SIDE || width * height > BLITREF_MAX_PIXELS)
        return blitref_fail(err, BLITREF_ERR_LIMIT,
                            "the %s is %" PRId64 "x%" PRId64 "; the limit is %d a side and %d pixels in all",
                            what, width, height, BLITREF_MAX_SIDE, BLITREF_MAX_PIXELS);
    return BLITREF_OK;
}

blitref_status blitref_image_check(const blitref_image *image, const char *what, blitref_error *err) {
    if (!image || !image->pixels)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "the %s has no pixels", what);
    if ((uint32_t)image->format > BLITREF_RGB)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "the %s has the unknown format %u", what,
                            image->format);
    BLITREF_TRY(blitref_size_check(image->width, image->height, what, err));
    const ptrdiff_t row = image->width * (ptrdiff_t)blitref_pixel_bytes(image->format);
    if (image->stride != 0 && image->stride < row && image->stride > -row)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                            "the %s has a stride of %td bytes, but a row takes %td", what, image->stride,
                            row);
    return BLITREF_OK;
}

blitref_status blitref_box_check(blitref_box box, const char *what, int32_t width, int32_t height,
                                 const char *whole, blitref_error *err) {
    if (blitref_box_empty(box) || !blitref_box_contains((blitref_box){0, 0, width, height}, box))
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "the %s, %dx%d at %d,%d, %s the %dx%d %s", what,
                            box.width, box.height, box.x, box.y,
                            blitref_box_empty(box) ? "holds no pixel of" : "does not lie inside", width,
                            height, whole);
    return BLITREF_OK;
}

blitref_status blitref_image_create(int32_t width, int32_t height, blitref_pixel_format format,
                                    blitref_image *image, blitref_error *err) {
    *image = (blitref_image){0};
    BLITREF_TRY(blitref_size_check(width, height, "image", err));
    const size_t row = (size_t)width * blitref_pixel_bytes(format);
    uint8_t *pixels = calloc((size_t)height, row);
    if (!pixels)
        return blitref_fail_memory(err);
    *image = (blitref_image){pixels, width, height, (ptrdiff_t)row, format};
    return BLITREF_OK;
}

void blitref_image_free(blitref_image *image) {
    if (!image)
        return;
    free(image->pixels);
    *image = (blitref_image){0};
}

static inline void convert_pixels(uint8_t *restrict out, blitref_pixel_format to, const uint8_t *restrict in,
                                  blitref_pixel_format from, size_t width) {
    for (size_t x = 0; x < width; x++)
        blitref_pixel_write(out + x * blitref_pixel_bytes(to), to,
                            blitref_pixel_read(in + x * blitref_pixel_bytes(from), from));
}

/* What decoders give is converted for each frame of a video, so those formats get loops of their own. */
BLITREF_WIDE void convert_row(uint8_t *out, blitref_pixel_format to, const uint8_t *in,
                              blitref_pixel_format from, size_t width) {
    if (to != BLITREF_RGB && from != BLITREF_RGB)
        convert_pixels(out, BLITREF_RGBA, in, BLITREF_BGRA, width);
    else if (to == BLITREF_RGBA)
        convert_pixels(out, BLITREF_RGBA, in, BLITREF_RGB, width);
    else
        convert_pixels(out, to, in, from, width);
}

void blitref_image_convert(const blitref_image *to, const blitref_image *from) {
    const blitref_pixel_format to_format = to->format, from_format = from->format;
    const size_t width = (size_t)to->width;
    for (int32_t y = 0; y < to->height; y++) {
        uint8_t *out = blitref_image_at(to, 0, y);
        const uint8_t *in = blitref_image_at(from, 0, y);
        if (to_format == from_format)
            memcpy(out, in, width * blitref_pixel_bytes(to_format));
        else
            convert_row(out, to_format, in, from_format, width);
    }
}

blitref_status blitref_image_copy(const blitref_image *to, const blitref_image *from, blitref_error *err) {
    BLITREF_TRY(blitref_image_check(to, "destination", err));
    BLITREF_TRY(blitref_image_check(from, "source", err));
    if (to->width != from->width || to->height != from->height)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "the source is %dx%d and the destination %dx%d",
                            from->width, from->height, to->width, to->height);
    blitref_image_convert(to, from);
    return BLITREF_OK;
}

blitref_status blitref_picture_create(int64_t width, int64_t height, bool indexed, blitref_picture *picture,
                                      blitref_error *err) {
    *picture = (blitref_picture){0};
    BLITREF_TRY(blitref_size_check(width, height, "picture", err));
    BLITREF_TRY(blitref_image_create((int32_t)width, (int32_t)height, BLITREF_RGBA, &picture->image, err));
    if (!indexed)
        return BLITREF_OK;
    picture->indices = calloc((size_t)width, (size_t)height);
    if (picture->indices)
        return BLITREF_OK;
    blitref_picture_free(picture);
    return blitref_fail_memory(err);
}

blitref_status blitref_picture_apply_palette(blitref_picture *picture, blitref_error *err) {
    const size_t width = (size_t)picture->image.width, count = width * (size_t)picture->image.height;
    for (size_t i = 0; i < count; i++) {
        const uint8_t index = picture->indices[i];
        if (index >= picture->palette_size)
            return blitref_fail(err, BLITREF_ERR_FORMAT,
                                "pixel %zu,%zu has index %d, but the palette has %d colours", i % width,
                                i / width, index, picture->palette_size);
        memcpy(picture->image.pixels + 4 * i, &picture->palette[index], 4);
    }
    return BLITREF_OK;
}

void blitref_picture_free(blitref_picture *picture) {
    if (!picture)
        return;
    free(picture->image.pixels);
    free(picture->indices);
    free(picture->lossy);
    free(picture->raw);
    *picture = (blitref_picture){0};
}
