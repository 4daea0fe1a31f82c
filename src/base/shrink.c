#include "base/shrink.h"

#include "base/box.h"
#include "base/image.h"

blitref_color blitref_image_mean(const blitref_image *image, blitref_box box) {
    const int64_t count = blitref_box_area(box);
    const size_t bytes = blitref_pixel_bytes(image->format);
    int64_t sums[4] = {count / 2, count / 2, count / 2, count / 2};
    for (int32_t y = box.y; y < box.y + box.height; y++) {
        const uint8_t *pixel = blitref_image_at(image, box.x, y);
        for (int32_t x = 0; x < box.width; x++, pixel += bytes) {
            const blitref_color color = blitref_pixel_read(pixel, image->format);
            sums[0] += color.r, sums[1] += color.g, sums[2] += color.b, sums[3] += color.a;
        }
    }
    const double share = (1 + 0x1p-40) / (double)count; /* a hair over, so that whole results stay whole */
    return (blitref_color){(uint8_t)((double)sums[0] * share), (uint8_t)((double)sums[1] * share),
                           (uint8_t)((double)sums[2] * share), (uint8_t)((double)sums[3] * share)};
}

void blitref_image_shrink(const blitref_image *to, const blitref_image *from) {
    for (int32_t y = 0; y < to->height; y++) {
        const int32_t top = y * from->height / to->height, bottom = (y + 1) * from->height / to->height;
        for (int32_t x = 0; x < to->width; x++) {
            const int32_t left = x * from->width / to->width, right = (x + 1) * from->width / to->width;
            blitref_color mean =
                blitref_image_mean(from, (blitref_box){left, top, right - left, bottom - top});
            mean.a = 255;
            blitref_pixel_write(blitref_image_at(to, x, y), to->format, mean);
        }
    }
}
