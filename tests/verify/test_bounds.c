#include "base/image.h"
#include "support/check.h"
#include "support/random.h"
#include "support/random_scene.h"
#include "verify/check/checker.h"

enum { SCENES = 300 };

static blitref_image canvas_for(const blitref_scene *scene, blitref_pixel_format format) {
    blitref_error err;
    blitref_image image;
    const blitref_scene_desc desc = blitref_scene_describe(scene);
    assert_ok(blitref_image_create(desc.width, desc.height, format, &image, &err));
    return image;
}

static void render(const blitref_scene *scene, double t, blitref_arithmetic arithmetic,
                   const blitref_image *target) {
    blitref_error err;
    blitref_draw_list list = {0};
    assert_ok(blitref_scene_draw_list(scene, t, &list, &err));
    list.arithmetic = arithmetic;
    assert_ok(blitref_draw(&list, target, NULL, &err));
    blitref_draw_list_free(&list);
}

static blitref_checker *checker_for(const blitref_scene *scene, const blitref_verify_options *options) {
    blitref_error err;
    blitref_checker *checker = NULL;
    assert_ok(blitref_checker_create(scene, options, &checker, &err));
    return checker;
}

static blitref_check check(blitref_checker *checker, const blitref_observed *frame, double t) {
    blitref_error err;
    blitref_check result;
    assert_ok(blitref_check_frame(checker, frame, t, &result, &err));
    return result;
}

/* The quick pass lets both through unseen, so this is what makes it a change of speed alone. */
TEST(both_arithmetics_lie_within_the_bounds_of_any_state) {
    blitref_error err;
    for (uint64_t seed = 0; seed < SCENES; seed++) {
        blitref_scene *scene = test_random_scene(seed);
        blitref_checker *checker = checker_for(scene, NULL);
        blitref_image drawn = canvas_for(scene, BLITREF_RGBA);
        const double t = (double)(seed % TEST_SCENE_TICKS);
        assert_ok(blitref_trial_scene_set(&checker->trial_scene, t, NULL, 0, &err));
        blitref_layer_stack_gather(&checker->point, &checker->trial_scene, blitref_image_box(&drawn));
        for (blitref_arithmetic arithmetic = BLITREF_TRUNCATE; arithmetic <= BLITREF_ROUND; arithmetic++) {
            render(scene, t, arithmetic, &drawn);
            for (int32_t i = 0; i < drawn.width * drawn.height; i += 3) {
                const int32_t x = i % drawn.width, y = i / drawn.width;
                const blitref_color color = blitref_pixel_read(blitref_image_at(&drawn, x, y), drawn.format);
                blitref_bounds bounds;
                blitref_layer_stack_bounds(&checker->point, x, y, &bounds);
                const int32_t levels =
                    blitref_display_miss(&checker->trial_scene.display, &bounds, color).levels;
                if (levels > 0)
                    test_fail("seed %d, arithmetic %d: %d,%d is %d outside", (int)seed, arithmetic, x, y,
                              levels);
            }
        }
        blitref_image_free(&drawn);
        blitref_checker_free(checker);
        blitref_scene_free(scene);
    }
}

TEST(a_render_is_an_exact_match_in_any_format_and_stride) {
    for (uint64_t seed = 0; seed < SCENES; seed++) {
        blitref_scene *scene = test_random_scene(seed);
        blitref_checker *checker = checker_for(scene, NULL);
        blitref_image pixels = canvas_for(scene, (blitref_pixel_format)(seed % 3));
        blitref_observed frame = {pixels};
        if (seed % 2) {
            frame.image.pixels = blitref_image_at(&pixels, 0, pixels.height - 1);
            frame.image.stride = -blitref_image_stride(&pixels);
        }
        render(scene, 3, blitref_scene_describe(scene).arithmetic, &frame.image);
        const blitref_check result = check(checker, &frame, 3);
        assert_true(result.passed && result.exact);
        blitref_image_free(&pixels);
        blitref_checker_free(checker);
        blitref_scene_free(scene);
    }
}

TEST(a_level_past_the_drawn_bounds_fails_in_that_pixel) {
    blitref_error err;
    for (uint64_t seed = 0; seed < SCENES / 3; seed++) {
        test_rng rng = {seed};
        blitref_scene *scene = test_random_scene(seed);
        blitref_checker *checker = checker_for(scene, NULL);
        blitref_image low = canvas_for(scene, BLITREF_RGB), high = canvas_for(scene, BLITREF_RGB);
        blitref_observed frame = {canvas_for(scene, BLITREF_RGB)};
        assert_ok(blitref_draw_bounds(scene, 5, NULL, &low, &high, NULL, &err));
        render(scene, 5, BLITREF_ROUND, &frame.image);
        const int32_t at = test_between(&rng, 0, low.width * low.height * 3 - 1);
        if (low.pixels[at] > 0 || high.pixels[at] < 255) {
            frame.image.pixels[at] = (uint8_t)(low.pixels[at] > 0 ? low.pixels[at] - 1 : high.pixels[at] + 1);
            const blitref_check result = check(checker, &frame, 5);
            assert_int_equal(result.wrong_pixels, 1);
            assert_int_equal(result.box.y * low.width + result.box.x, at / 3);
        }
        blitref_image_free(&low);
        blitref_image_free(&high);
        blitref_image_free(&frame.image);
        blitref_checker_free(checker);
        blitref_scene_free(scene);
    }
}

static void add_fill(blitref_scene *scene, double x, double width, blitref_color color) {
    blitref_error err;
    blitref_key key = {.pose = blitref_pose_default()};
    key.pose.x = x;
    key.pose.color = color;
    const blitref_element_desc fill = {"fill",      BLITREF_ELEMENT_FILL, .width = width,
                                       .height = 1, .keys = &key,         .key_count = 1};
    assert_ok(blitref_scene_add_element(scene, &fill, NULL, &err));
}

/* Pixel 0 is opaque, 1 lies under one veil, 2 under four, and 3 has its centre on an edge. */
static blitref_scene *strip(void) {
    blitref_error err;
    blitref_scene *scene = NULL;
    assert_ok(blitref_scene_create(&(blitref_scene_desc){.width = 4, .height = 1}, &scene, &err));
    add_fill(scene, 0, 3.5, (blitref_color){100, 100, 100, 255});
    for (int32_t veil = 0; veil < 4; veil++)
        add_fill(scene, veil ? 2 : 1, veil ? 1 : 2, (blitref_color){201, 201, 201, 37});
    return scene;
}

TEST(the_allowance_is_zero_on_opaque_pixels_and_grows_with_layers) {
    blitref_error err;
    blitref_scene *scene = strip();
    uint8_t low[12], high[12];
    assert_ok(blitref_draw_bounds(scene, 0, NULL, &(blitref_image){low, 4, 1, 0, BLITREF_RGB},
                                  &(blitref_image){high, 4, 1, 0, BLITREF_RGB}, NULL, &err));
    assert_int_equal(high[0] - low[0], 0);
    assert_in_range(high[3] - low[3], 1, 3);
    assert_in_range(high[6] - low[6], 5, 8);
    blitref_scene_free(scene);
}

TEST(a_tie_may_go_either_way_but_not_between) {
    blitref_scene *scene = strip();
    blitref_checker *checker = checker_for(scene, NULL);
    uint8_t pixels[12];
    const blitref_observed frame = {{pixels, 4, 1, 0, BLITREF_RGB}};
    render(scene, 0, BLITREF_TRUNCATE, &frame.image);
    for (int32_t level = 0; level <= 100; level += 50) {
        memset(pixels + 9, level, 3);
        assert_int_equal(check(checker, &frame, 0).passed, level != 50);
    }
    blitref_checker_free(checker);
    blitref_scene_free(scene);
}

TEST(noise_adds_to_the_bounds_flat_or_by_pixel) {
    blitref_error err;
    blitref_scene *scene = strip();
    blitref_checker *checker = checker_for(scene, NULL);
    uint8_t pixels[12];
    blitref_observed frame = {{pixels, 4, 1, 0, BLITREF_RGB}, .noise = 4};
    render(scene, 0, BLITREF_TRUNCATE, &frame.image);
    pixels[1] += 7;
    assert_int_equal(check(checker, &frame, 0).worst, 3);
    frame.noise_map = (const uint8_t[]){0, 3, 3, 3};
    assert_false(check(checker, &frame, 0).passed);
    frame.noise_map = (const uint8_t[]){3, 0, 0, 0};
    assert_true(check(checker, &frame, 0).passed);
    frame.image.width = 3;
    assert_fails(blitref_check_frame(checker, &frame, 0, &(blitref_check){0}, &err), BLITREF_ERR_ARGUMENT,
                 "3x1, but the scene is 4x1");
    blitref_checker_free(checker);
    blitref_scene_free(scene);
}

/* Whatever is stated, drawing it must give a frame that those causes account for. */
TEST(a_late_frame_of_any_scene_gets_causes_that_can_be_drawn) {
    blitref_error err;
    size_t failed = 0;
    for (uint64_t seed = 0; seed < 120; seed++) {
        blitref_scene *scene = test_random_scene(seed);
        blitref_checker *checker = checker_for(scene, NULL);
        blitref_observed frame = {canvas_for(scene, BLITREF_BGRA)};
        render(scene, 4, BLITREF_ROUND, &frame.image);
        blitref_causes causes;
        blitref_check after;
        assert_ok(blitref_diagnose(checker, &frame, 6, &causes, &err));
        assert_int_equal(causes.count == 0, check(checker, &frame, 6).passed);
        assert_ok(blitref_check_causes(checker, &frame, 6, &causes, &after, &err));
        failed += causes.count > 0;
        if (after.wrong_pixels > 8) /* fewer do not bear a fitted number out */
            test_fail("seed %d: %s", (int)seed, causes.items[0].sentence);
        const blitref_causes first = {causes.items, causes.count > 0};
        assert_ok(blitref_draw_causes(scene, 6, first.items, first.count, &frame.image, &err));
        assert_ok(blitref_check_causes(checker, &frame, 6, &first, &after, &err));
        assert_true(after.passed);
        blitref_causes_free(&causes);
        blitref_image_free(&frame.image);
        blitref_checker_free(checker);
        blitref_scene_free(scene);
    }
    assert_true(failed > 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_arithmetics_lie_within_the_bounds_of_any_state),
        cmocka_unit_test(a_render_is_an_exact_match_in_any_format_and_stride),
        cmocka_unit_test(a_level_past_the_drawn_bounds_fails_in_that_pixel),
        cmocka_unit_test(the_allowance_is_zero_on_opaque_pixels_and_grows_with_layers),
        cmocka_unit_test(a_tie_may_go_either_way_but_not_between),
        cmocka_unit_test(noise_adds_to_the_bounds_flat_or_by_pixel),
        cmocka_unit_test(a_late_frame_of_any_scene_gets_causes_that_can_be_drawn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
