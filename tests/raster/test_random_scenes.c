/* Properties that hold for any scene. A failure prints the seed that replays it. */
#include "base/image.h"
#include "support/images.h"
#include "support/paths.h"
#include "support/random_scene.h"

/* A change to this number is a change to what blitref draws. */
PATH_TEST(checksum_is_pinned) {
    assert_int_equal(test_scene_checksum(0, TEST_CHECKSUM_SCENES, cpu), TEST_CHECKSUM);
}

TEST(every_path_draws_any_part_as_the_plain_pipeline_does) {
    blitref_draw_list list = {0};
    blitref_error err;
    const char *more = getenv("BLITREF_TEST_SCENES");
    for (uint64_t seed = 100000; seed < 100000 + (more ? strtoull(more, NULL, 10) : 2000); seed++) {
        blitref_scene *scene = test_random_scene(seed);
        assert_ok(blitref_scene_draw_list(scene, (double)(seed % TEST_SCENE_TICKS), &list, &err));
        blitref_image want = test_drawn(&list, BLITREF_RGBA, (blitref_engine){BLITREF_CPU_SCALAR});
        for (blitref_cpu cpu = BLITREF_CPU_SCALAR; cpu <= BLITREF_CPU_NEON; cpu++)
            if (blitref_cpu_available(cpu))
                test_check_part(&list, &want, cpu, seed);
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
            blitref_image want = test_drawn(&list, BLITREF_RGBA, (blitref_engine){0});
            test_expect_same(&want, &target, seed);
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
        blitref_image one = test_drawn(&list, BLITREF_RGBA, (blitref_engine){.threads = 1});
        blitref_image many =
            test_drawn(&list, (blitref_pixel_format)(seed % 3), (blitref_engine){.threads = 5});
        test_expect_same(&one, &many, seed);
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
        blitref_image image = test_drawn(&list, BLITREF_RGBA, (blitref_engine){0});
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
