#include "base/shrink.h"

#include "base/image.h"

static blitref_color mean_of(const blitref_image *image, blitref_box box) {
    const uint64_t count = (uint64_t)box.width * (uint64_t)box.height;
    uint64_t r = count / 2, g = count / 2, b = count / 2;
    for (int32_t y = box.y; y < box.y + box.height; y++) {
        for (int32_t x = box.x; x < box.x + box.width; x++) {
            const blitref_color color = blitref_image_read(image, x, y);
            r += color.r;
            g += color.g;
            b += color.b;
        }
    }
    return (blitref_color){(uint8_t)(r / count), (uint8_t)(g / count), (uint8_t)(b / count), 255};
}

void blitref_image_shrink(const blitref_image *to, const blitref_image *from) {
    for (int32_t y = 0; y < to->height; y++) {
        const int32_t top = y * from->height / to->height, bottom = (y + 1) * from->height / to->height;
        for (int32_t x = 0; x < to->width; x++) {
            const int32_t left = x * from->width / to->width, right = (x + 1) * from->width / to->width;
            blitref_pixel_write(blitref_image_at(to, x, y), to->format,
                                mean_of(from, (blitref_box){left, top, right - left, bottom - top}));
        }
    }
}
