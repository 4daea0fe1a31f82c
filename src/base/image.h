/* Addressing and checking images, and allocating pictures. */
#ifndef BLITREF_BASE_IMAGE_H
#define BLITREF_BASE_IMAGE_H

#include "base/box.h"
#include "base/error.h"
#include "blitref/picture.h"

static inline size_t blitref_pixel_bytes(blitref_pixel_format format) {
    return format == BLITREF_RGB ? 3 : 4;
}

static inline ptrdiff_t blitref_image_stride(const blitref_image *image) {
    return image->stride ? image->stride : image->width * (ptrdiff_t)blitref_pixel_bytes(image->format);
}

static inline uint8_t *blitref_image_at(const blitref_image *image, int32_t x, int32_t y) {
    return image->pixels + y * blitref_image_stride(image) +
           x * (ptrdiff_t)blitref_pixel_bytes(image->format);
}

static inline blitref_box blitref_image_box(const blitref_image *image) {
    return (blitref_box){0, 0, image->width, image->height};
}

/* A view of `box`, which lies inside the image. */
static inline blitref_image blitref_image_part(const blitref_image *image, blitref_box box) {
    return (blitref_image){blitref_image_at(image, box.x, box.y), box.width, box.height,
                           blitref_image_stride(image), image->format};
}

static inline blitref_color blitref_pixel_read(const uint8_t *pixel, blitref_pixel_format format) {
    const bool swapped = format == BLITREF_BGRA;
    return (blitref_color){pixel[swapped ? 2 : 0], pixel[1], pixel[swapped ? 0 : 2],
                           format == BLITREF_RGB ? 255 : pixel[3]};
}

static inline blitref_color blitref_image_read(const blitref_image *image, int32_t x, int32_t y) {
    return blitref_pixel_read(blitref_image_at(image, x, y), image->format);
}

static inline void blitref_pixel_write(uint8_t *pixel, blitref_pixel_format format, blitref_color color) {
    const bool swapped = format == BLITREF_BGRA;
    pixel[swapped ? 2 : 0] = color.r;
    pixel[1] = color.g;
    pixel[swapped ? 0 : 2] = color.b;
    if (format != BLITREF_RGB)
        pixel[3] = color.a;
}

static inline bool blitref_color_equal(blitref_color a, blitref_color b) {
    return a.r == b.r && a.g == b.g && a.b == b.b && a.a == b.a;
}

/* 0xRRGGBB. */
static inline uint32_t blitref_color_rgb(blitref_color color) {
    return (uint32_t)color.r << 16 | (uint32_t)color.g << 8 | color.b;
}

static inline blitref_color blitref_color_from_argb(uint32_t argb) {
    return (blitref_color){(uint8_t)(argb >> 16), (uint8_t)(argb >> 8), (uint8_t)argb, (uint8_t)(argb >> 24)};
}

/* `what` names the thing in the message: "canvas", "picture". */
blitref_status blitref_size_check(int64_t width, int64_t height, const char *what, blitref_error *err);
blitref_status blitref_image_check(const blitref_image *image, const char *what, blitref_error *err);

/* The `what` is not empty and lies inside the `whole`, of that size. */
blitref_status blitref_box_check(blitref_box box, const char *what, int32_t width, int32_t height,
                                 const char *whole, blitref_error *err);

/* blitref_image_copy for images that are known to be sound and of one size. */
void blitref_image_convert(const blitref_image *to, const blitref_image *from);

/* A transparent black RGBA picture, with indices of 0 if `indexed`. The size may come straight from a file.
 */
blitref_status blitref_picture_create(int64_t width, int64_t height, bool indexed, blitref_picture *picture,
                                      blitref_error *err);

/* Its indices and its palette say all there is. A8P8 also has an alpha for each pixel. */
static inline bool blitref_picture_is_paletted(const blitref_picture *picture) {
    return picture->indices && !picture->texel_format.masks[3];
}

/* Colours each pixel by its index. An index past the palette is an error. */
blitref_status blitref_picture_apply_palette(blitref_picture *picture, blitref_error *err);

#endif
