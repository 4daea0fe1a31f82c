#include "base/image.h"
#include "support/check.h"
#include "support/random.h"
#include "verify/framing/capture.h"

#include <stdio.h>

#include <jpeglib.h>

static blitref_image blank(int32_t width, int32_t height, blitref_pixel_format format) {
    blitref_error err;
    blitref_image image;
    assert_ok(blitref_image_create(width, height, format, &image, &err));
    return image;
}

static blitref_box some_box(test_rng *rng, const blitref_image *image) {
    blitref_box box;
    box.x = test_between(rng, 0, image->width - 1);
    box.y = test_between(rng, 0, image->height - 1);
    box.width = test_between(rng, 1, image->width - box.x);
    box.height = test_between(rng, 1, image->height - box.y);
    return box;
}

static void fill(const blitref_image *image, blitref_box box, blitref_color color) {
    for (int32_t y = box.y; y < box.y + box.height; y++)
        for (int32_t x = box.x; x < box.x + box.width; x++)
            blitref_pixel_write(blitref_image_at(image, x, y), image->format, color);
}

static blitref_image some_screen(test_rng *rng) {
    const int32_t width = test_between(rng, 1, 60);
    const blitref_image screen = blank(width, test_between(rng, 1, 60), BLITREF_RGBA);
    for (int32_t i = 0; i < 12; i++) {
        blitref_color color;
        test_fill(rng, (uint8_t *)&color, sizeof color);
        fill(&screen, i ? some_box(rng, &screen) : blitref_image_box(&screen), color);
    }
    return screen;
}

static blitref_image copy_of(const blitref_image *image) {
    const blitref_image copy = blank(image->width, image->height, image->format);
    blitref_image_convert(&copy, image);
    return copy;
}

/* The screen, enlarged by nearest into `viewport`, which has as wide bars on its other two sides. */
static blitref_image enlarged(const blitref_image *screen, blitref_box viewport,
                              blitref_pixel_format format) {
    const blitref_image saved =
        blank(viewport.width + 2 * viewport.x, viewport.height + 2 * viewport.y, format);
    for (int32_t y = 0; y < viewport.height; y++)
        for (int32_t x = 0; x < viewport.width; x++)
            fill(&saved, (blitref_box){viewport.x + x, viewport.y + y, 1, 1},
                 blitref_image_read(screen, (2 * x + 1) * screen->width / (2 * viewport.width),
                                    (2 * y + 1) * screen->height / (2 * viewport.height)));
    return saved;
}

static blitref_picture through_jpeg(test_rng *rng, const blitref_image *image) {
    struct jpeg_compress_struct info;
    struct jpeg_error_mgr errors;
    info.err = jpeg_std_error(&errors);
    jpeg_create_compress(&info);
    unsigned char *bytes = NULL;
    unsigned long size = 0;
    jpeg_mem_dest(&info, &bytes, &size);
    info.image_width = (JDIMENSION)image->width;
    info.image_height = (JDIMENSION)image->height;
    info.input_components = 3;
    info.in_color_space = JCS_RGB;
    jpeg_set_defaults(&info);
    const int32_t quality = test_between(rng, 30, 100);
    jpeg_set_quality(&info, quality, TRUE);
    info.dct_method = quality <= 90 && test_one_in(rng, 3) ? JDCT_IFAST : JDCT_ISLOW;
    info.comp_info[0].h_samp_factor = 1 << test_between(rng, 0, 2);
    info.comp_info[0].v_samp_factor = test_between(rng, 1, 2);
    if (test_one_in(rng, 8))
        jpeg_set_colorspace(&info, JCS_RGB);
    if (test_one_in(rng, 4))
        jpeg_simple_progression(&info);
    jpeg_start_compress(&info, TRUE);
    for (int32_t y = 0; y < image->height; y++)
        jpeg_write_scanlines(&info, (JSAMPROW[]){blitref_image_at(image, 0, y)}, 1);
    jpeg_finish_compress(&info);
    jpeg_destroy_compress(&info);
    blitref_error err;
    blitref_picture picture;
    assert_ok(blitref_picture_decode(bytes, size, &picture, &err));
    free(bytes);
    return picture;
}

/* A screen's JPEG, at some scale and between some bars. */
typedef struct saved_screen {
    blitref_picture picture;
    blitref_capture *capture;
} saved_screen;

static saved_screen save(test_rng *rng, const blitref_image *screen, bool smooth) {
    const int32_t scale = test_between(rng, 1, 3);
    blitref_box viewport = {test_between(rng, 0, 20), 0, scale * screen->width, scale * screen->height};
    viewport.y = test_between(rng, 0, 20);
    if (smooth)
        viewport.width = test_between(rng, 1, 100);
    blitref_image large = enlarged(screen, viewport, BLITREF_RGB);
    saved_screen saved = {through_jpeg(rng, &large), NULL};
    blitref_image_free(&large);
    const blitref_capture_desc desc = {
        &saved.picture, screen->width, screen->height, smooth ? NULL : screen, {viewport, smooth}};
    blitref_error err;
    assert_ok(blitref_capture_open(&desc, &saved.capture, &err));
    saved.capture->traits.bars = test_between(rng, 0, 3); /* as if they had been found */
    return saved;
}

static void release(saved_screen *saved, blitref_image *images, size_t count) {
    blitref_capture_free(saved->capture);
    blitref_picture_free(&saved->picture);
    for (size_t i = 0; i < count; i++)
        blitref_image_free(&images[i]);
}

TEST(a_jpeg_of_any_screen_inside_the_ranges_stays_inside_them) {
    blitref_error err;
    for (uint64_t seed = 0; seed < 600; seed++) {
        test_rng rng = {seed};
        const blitref_image screen = some_screen(&rng), low = copy_of(&screen), high = copy_of(&screen);
        const blitref_image nearest = copy_of(&screen);
        const size_t bytes = 4 * (size_t)blitref_box_area(blitref_image_box(&screen));
        const size_t rounded = (size_t)test_between(&rng, 0, (int32_t)bytes);
        for (size_t i = 0; i < bytes; i++) {
            const int32_t room = test_one_in(&rng, 200) ? 255 : i < rounded ? 4 : 0;
            low.pixels[i] = (uint8_t)blitref_max(low.pixels[i] - room, 0);
        }
        saved_screen saved = save(&rng, &screen, false);
        assert_ok(blitref_capture_nearest_within(saved.capture, &low, &high, blitref_image_box(&screen),
                                                 &nearest, &err));
        for (size_t i = 0; i < bytes; i++)
            if (i % 4 < 3 && (nearest.pixels[i] < low.pixels[i] || nearest.pixels[i] > high.pixels[i]))
                test_fail("seed %d: byte %zu is %d, outside %d to %d", (int)seed, i, nearest.pixels[i],
                          low.pixels[i], high.pixels[i]);
        release(&saved, (blitref_image[]){screen, low, high, nearest}, 4);
    }
}

TEST(a_range_of_four_levels_does_not_excuse_grain_of_sixteen) {
    blitref_error err;
    test_rng rng = {1};
    const blitref_image grain = blank(8, 8, BLITREF_RGB), low = blank(8, 8, BLITREF_RGBA);
    const blitref_image high = copy_of(&low), nearest = copy_of(&low);
    const blitref_box all = blitref_image_box(&grain);
    fill(&low, all, (blitref_color){124, 124, 124, 255});
    fill(&high, all, (blitref_color){132, 132, 132, 255});
    for (int32_t i = 0; i < 64; i++)
        memset(grain.pixels + 3 * i, test_between(&rng, 112, 144), 3);
    saved_screen saved = {through_jpeg(&rng, &grain), NULL};
    while (saved.picture.lossy->quality < 95) {
        blitref_picture_free(&saved.picture);
        saved.picture = through_jpeg(&rng, &grain);
    }
    assert_ok(blitref_capture_open(&(blitref_capture_desc){&saved.picture, 8, 8}, &saved.capture, &err));
    assert_ok(blitref_capture_nearest_within(saved.capture, &low, &high, all, &nearest, &err));
    int32_t outside = 0;
    for (int32_t i = 0; i < 64; i++)
        outside += abs(nearest.pixels[4 * i] - 128) > 4;
    assert_true(outside > 32);
    release(&saved, (blitref_image[]){grain, low, high, nearest}, 4);
}

static bool in_box(blitref_box box, int32_t x, int32_t y) {
    return blitref_box_contains(box, (blitref_box){x, y, 1, 1});
}

TEST(nothing_outside_the_reach_is_read_or_changed) {
    blitref_error err;
    int32_t changed = 0;
    for (uint64_t seed = 0; seed < 300; seed++) {
        test_rng rng = {seed};
        const blitref_image screen = some_screen(&rng), edited = copy_of(&screen), alone = copy_of(&screen);
        const blitref_image before = copy_of(&screen), after = copy_of(&screen), part = copy_of(&screen);
        saved_screen saved = save(&rng, &screen, seed % 2);
        const blitref_box all = blitref_image_box(&screen), box = some_box(&rng, &screen);
        const blitref_box reach = blitref_capture_reach(saved.capture, box);
        fill(&edited, box, (blitref_color){200, 0, 90, 255});
        test_fill(&rng, alone.pixels, 4 * (size_t)blitref_box_area(all));
        const blitref_image to = blitref_image_part(&alone, reach), from = blitref_image_part(&edited, reach);
        blitref_image_convert(&to, &from);
        assert_ok(blitref_capture_nearest(saved.capture, &screen, all, &before, &err));
        assert_ok(blitref_capture_nearest(saved.capture, &edited, all, &after, &err));
        assert_ok(blitref_capture_nearest(saved.capture, &alone, box, &part, &err));
        for (int32_t i = 0; i < blitref_box_area(all); i++) {
            const int32_t x = i % all.width, y = i / all.width;
            const blitref_color whole = blitref_image_read(&after, x, y);
            const bool same = blitref_color_equal(whole, blitref_image_read(&before, x, y));
            changed += !same && !in_box(box, x, y);
            if ((!same && !in_box(reach, x, y)) ||
                (in_box(box, x, y) && !blitref_color_equal(whole, blitref_image_read(&part, x, y))))
                test_fail("seed %d: pixel %d,%d", (int)seed, x, y);
        }
        release(&saved, (blitref_image[]){screen, edited, alone, before, after, part}, 6);
    }
    assert_true(changed > 0);
}

TEST(one_frame_of_noisy_video_places_the_screen_for_the_others) {
    blitref_error err;
    blitref_image screen = blank(40, 30, BLITREF_RGBA), undone = blank(40, 30, BLITREF_RGB);
    fill(&screen, blitref_image_box(&screen), (blitref_color){90, 120, 200, 255});
    fill(&screen, (blitref_box){3, 4, 11, 7}, (blitref_color){250, 10, 10, 255});
    blitref_picture frame = {.image = enlarged(&screen, (blitref_box){25, 0, 80, 60}, BLITREF_BGRA)};
    fill(&frame.image, (blitref_box){0, 0, 9, 9}, (blitref_color){2, 1, 2, 0});
    blitref_capture_desc desc = {.picture = &frame, .width = 40, .height = 30};
    blitref_capture *capture;
    assert_fails(blitref_capture_open(&desc, &capture, &err), BLITREF_ERR_FORMAT, "130x60");
    desc.noise = 2;
    assert_ok(blitref_capture_open(&desc, &capture, &err));
    const blitref_capture_traits traits = blitref_capture_describe(capture);
    assert_ok(blitref_capture_undo(&traits, &frame.image, &undone, &err));
    blitref_difference difference;
    assert_ok(blitref_compare_images(&screen, &undone, NULL, &difference, &err));
    assert_int_equal(difference.verdict, BLITREF_MATCH);
    release(&(saved_screen){frame, capture}, (blitref_image[]){screen, undone}, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_jpeg_of_any_screen_inside_the_ranges_stays_inside_them),
        cmocka_unit_test(a_range_of_four_levels_does_not_excuse_grain_of_sixteen),
        cmocka_unit_test(nothing_outside_the_reach_is_read_or_changed),
        cmocka_unit_test(one_frame_of_noisy_video_places_the_screen_for_the_others),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
