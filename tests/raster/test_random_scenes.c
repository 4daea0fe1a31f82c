/* Properties that hold for any scene. A failure prints the seed that replays it. */
#include "base/image.h"
#include "support/paths.h"
#include "support/random.h"
#include "support/random_scene.h"

#include <inttypes.h>

static blitref_image drawn(const blitref_draw_list *list, blitref_pixel_format format,
                           blitref_engine engine) {
    blitref_error err;
    blitref_image image;
    assert_ok(blitref_image_create(list->width, list->height, format, &image, &err));
    assert_ok(blitref_draw(list, &image, &(blitref_draw_options){engine}, &err));
    return image;
}

static void expect_same(const blitref_image *want, const blitref_image *got, uint64_t seed) {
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

/* A change to this number is a change to what blitref draws. */
PATH_TEST(checksum_is_pinned) {
    assert_int_equal(test_scene_checksum(0, TEST_CHECKSUM_SCENES, cpu), TEST_CHECKSUM);
}

/* Into a target of any format, stride and alignment, whose surroundings must stay as they were. */
static void check_part(const blitref_draw_list *list, const blitref_image *whole, blitref_cpu cpu,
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
    expect_same(&want, &target, seed);
    for (int32_t y = 0; y < box.height; y++)
        memset(start + y * stride, FILLER, (size_t)row);
    for (size_t i = 0; i < size; i++)
        if (buffer[i] != FILLER)
            test_fail("seed %" PRIu64 ": byte %zu, outside the target, was written", seed, i);
    test_free(buffer);
}

TEST(every_path_draws_any_part_as_the_plain_pipeline_does) {
    blitref_draw_list list = {0};
    blitref_error err;
    const char *more = getenv("BLITREF_TEST_SCENES");
    for (uint64_t seed = 100000; seed < 100000 + (more ? strtoull(more, NULL, 10) : 2000); seed++) {
        blitref_scene *scene = test_random_scene(seed);
        assert_ok(blitref_scene_draw_list(scene, (double)(seed % TEST_SCENE_TICKS), &list, &err));
        blitref_image want = drawn(&list, BLITREF_RGBA, (blitref_engine){BLITREF_CPU_SCALAR});
        for (blitref_cpu cpu = BLITREF_CPU_SCALAR; cpu <= BLITREF_CPU_NEON; cpu++)
            if (blitref_cpu_available(cpu))
                check_part(&list, &want, cpu, seed);
        blitref_image_free(&want);
        blitref_scene_free(scene);
    }
    blitref_draw_list_free(&list);
}

TEST(a_painted_frame_equals_the_frame_drawn_alone) {
    blitref_draw_list list = {0};
    blitref_error err;
    for (uint64_t seed = 200000; seed < 200500; seed++) {
        blitref_scene *scene = test_random_scene(seed);
        const blitref_scene_desc canvas = blitref_scene_describe(scene);
        blitref_image target;
        blitref_painter *painter;
        assert_ok(blitref_image_create(canvas.width, canvas.height, (blitref_pixel_format)(seed % 3), &target,
                                       &err));
        assert_ok(blitref_painter_create(&target, NULL, &painter, &err));
        for (int32_t t = 0; t < TEST_SCENE_TICKS; t++) {
            assert_ok(blitref_scene_draw_list(scene, t, &list, &err));
            list.count -= t == 9;
            list.background.g ^= t == 7;
            assert_ok(blitref_paint(painter, &list, NULL, &err));
            blitref_image want = drawn(&list, BLITREF_RGBA, (blitref_engine){0});
            expect_same(&want, &target, seed);
            blitref_image_free(&want);
        }
        blitref_painter_free(painter);
        blitref_image_free(&target);
        blitref_scene_free(scene);
    }
    blitref_draw_list_free(&list);
}

/* The canvas is enlarged, since a small one is always drawn by one thread. */
TEST(threads_change_no_byte) {
    blitref_draw_list list = {0};
    blitref_error err;
    for (uint64_t seed = 300000; seed < 300020; seed++) {
        blitref_scene *scene = test_random_scene(seed);
        assert_ok(blitref_scene_draw_list(scene, 3, &list, &err));
        list.width = 700;
        list.height = 500;
        for (blitref_quad *quad = list.quads; quad < list.quads + list.count; quad++) {
            const blitref_transform m = quad->transform;
            quad->transform =
                (blitref_transform){m.xx * 5, m.xy * 5, m.x * 5, m.yx * 12, m.yy * 12, m.y * 12};
        }
        blitref_image one = drawn(&list, BLITREF_RGBA, (blitref_engine){.threads = 1});
        blitref_image many = drawn(&list, (blitref_pixel_format)(seed % 3), (blitref_engine){.threads = 5});
        expect_same(&one, &many, seed);
        blitref_image_free(&one);
        blitref_image_free(&many);
        blitref_scene_free(scene);
    }
    blitref_draw_list_free(&list);
}

TEST(explain_ends_at_the_drawn_pixel) {
    blitref_draw_list list = {0};
    blitref_error err;
    for (uint64_t seed = 400000; seed < 400500; seed++) {
        blitref_scene *scene = test_random_scene(seed);
        assert_ok(blitref_scene_draw_list(scene, 2, &list, &err));
        blitref_image image = drawn(&list, BLITREF_RGBA, (blitref_engine){0});
        blitref_explanation explanation;
        assert_ok(blitref_explain(&list, list.width / 3, list.height / 3, &explanation, &err));
        assert_memory_equal(&explanation.result, blitref_image_at(&image, list.width / 3, list.height / 3),
                            4);
        blitref_explanation_free(&explanation);
        blitref_image_free(&image);
        blitref_scene_free(scene);
    }
    blitref_draw_list_free(&list);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_path_draws_any_part_as_the_plain_pipeline_does),
        ON_ALL_PATHS(checksum_is_pinned),
        cmocka_unit_test(a_painted_frame_equals_the_frame_drawn_alone),
        cmocka_unit_test(threads_change_no_byte),
        cmocka_unit_test(explain_ends_at_the_drawn_pixel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
