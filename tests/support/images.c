#include "support/images.h"

#include "base/image.h"
#include "raster/bounds/image.h"
#include "support/random.h"

#include <inttypes.h>

blitref_image test_drawn(const blitref_draw_list *list, blitref_pixel_format format, blitref_engine engine) {
    blitref_error err;
    blitref_image image;
    assert_ok(blitref_image_create(list->width, list->height, format, &image, &err));
    assert_ok(blitref_draw(list, &image, &(blitref_draw_options){engine}, &err));
    return image;
}

void test_expect_same(const blitref_image *want, const blitref_image *got, uint64_t seed) {
    for (int32_t y = 0; y < want->height; y++) {
        for (int32_t x = 0; x < want->width; x++) {
            const blitref_color a = blitref_pixel_read(blitref_image_at(want, x, y), want->format);
            const blitref_color b = blitref_pixel_read(blitref_image_at(got, x, y), got->format);
            if (blitref_color_rgb(a) != blitref_color_rgb(b) || (got->format != BLITREF_RGB && a.a != b.a))
                test_fail("seed %" PRIu64 ", pixel %d,%d: want %06x/%d, got %06x/%d", seed, x, y,
                          blitref_color_rgb(a), a.a, blitref_color_rgb(b), b.a);
        }
    }
}

void test_check_part(const blitref_draw_list *list, const blitref_image *whole, blitref_cpu cpu,
                     uint64_t seed) {
    enum { MARGIN = 80, FILLER = 0xa5 };
    test_rng rng = {seed};
    blitref_box box = blitref_image_box(whole);
    if (seed % 2) {
        box.x = test_between(&rng, 0, list->width - 1);
        box.y = test_between(&rng, 0, list->height - 1);
        box.width = test_between(&rng, 1, list->width - box.x);
        box.height = test_between(&rng, 1, list->height - box.y);
    }
    const blitref_pixel_format format = (blitref_pixel_format)test_between(&rng, 0, BLITREF_RGB);
    const ptrdiff_t row = box.width * (ptrdiff_t)blitref_pixel_bytes(format),
                    stride = row + test_between(&rng, 0, 70);
    const size_t size = (size_t)(stride * box.height) + 2 * MARGIN;
    uint8_t *buffer = test_malloc(size), *start = buffer + MARGIN - test_between(&rng, 0, 63);
    memset(buffer, FILLER, size);
    const bool bottom_up = test_one_in(&rng, 3);
    const blitref_image target = {start + (bottom_up ? stride * (box.height - 1) : 0), box.width, box.height,
                                  bottom_up ? -stride : stride, format};
    blitref_error err;
    assert_ok(blitref_draw(list, &target, &(blitref_draw_options){{cpu}, box.x, box.y}, &err));
    const blitref_image want = blitref_image_part(whole, box);
    test_expect_same(&want, &target, seed);
    for (int32_t y = 0; y < box.height; y++)
        memset(start + y * stride, FILLER, (size_t)row);
    for (size_t i = 0; i < size; i++)
        if (buffer[i] != FILLER)
            test_fail("seed %" PRIu64 ": byte %zu, outside the target, was written", seed, i);
    test_free(buffer);
}

test_misses test_outside_bounds(const blitref_draw_list *list, const blitref_image *image) {
    blitref_error err;
    blitref_image low, high;
    assert_ok(blitref_image_create(list->width, list->height, BLITREF_RGBA, &low, &err));
    assert_ok(blitref_image_create(list->width, list->height, BLITREF_RGBA, &high, &err));
    assert_ok(blitref_list_bounds(list, &(blitref_engine){.threads = 1}, &low, &high, &err));
    test_misses misses = {0};
    for (int32_t y = 0; y < list->height; y++)
        for (int32_t x = 0; x < list->width; x++) {
            const uint8_t *seen = blitref_image_at(image, x, y), *least = blitref_image_at(&low, x, y),
                          *most = blitref_image_at(&high, x, y);
            int32_t outside = 0;
            for (size_t i = 0; i < 4; i++) {
                outside = blitref_max(outside, blitref_max(least[i] - seen[i], seen[i] - most[i]));
            }
            misses.count += outside > 0;
            if (outside > misses.worst)
                misses = (test_misses){misses.count, outside, x, y};
        }
    blitref_image_free(&low);
    blitref_image_free(&high);
    return misses;
}
