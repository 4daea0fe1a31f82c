/* Time: keys, loops and nesting; and the trigonometry. */
#include "scene/transform.h"
#include "support/check.h"

#include <math.h>

static blitref_error err;

static blitref_key fade(double t, uint8_t alpha) {
    blitref_key key = {.t = t, .pose = blitref_pose_default()};
    key.pose.color.a = alpha;
    return key;
}

static blitref_scene *scene_of(const blitref_element_desc *elements, size_t count) {
    blitref_scene *scene;
    assert_ok(blitref_scene_create(&(blitref_scene_desc){.width = 8, .height = 8}, &scene, &err));
    for (size_t i = 0; i < count; i++)
        assert_ok(blitref_scene_add_element(scene, &elements[i], NULL, &err));
    return scene;
}

static int32_t alpha_at(const blitref_key *keys, size_t count, double t) {
    blitref_scene *scene =
        scene_of(&(blitref_element_desc){.kind = BLITREF_ELEMENT_FILL, .keys = keys, .key_count = count}, 1);
    blitref_posed posed;
    assert_ok(blitref_scene_pose(scene, t, &posed, &err));
    blitref_scene_free(scene);
    return posed.color.a;
}

TEST(alpha_is_a_straight_line_rounded_down) {
    const blitref_key keys[] = {fade(0, 0), fade(15, 255), fade(30, 212), fade(45, 0)};
    const int32_t from_35[] = {141, 127, 113, 98, 84, 70, 56, 42, 28, 14};
    for (int32_t i = 0; i < 10; i++)
        assert_int_equal(alpha_at(keys, 4, 35 + i), from_35[i]);
    assert_int_equal(alpha_at(keys, 4, 19), 243);
    assert_int_equal(alpha_at(keys, 4, 0.5), 8);
    assert_int_equal(alpha_at((blitref_key[]){fade(0, 0), fade(1, 100)}, 2, 0.57), 57);
}

TEST(whole_ticks_give_the_integer_quotient) {
    for (int32_t span = 1; span < 200; span += 3)
        for (int32_t t = 0; t <= span; t++)
            assert_int_equal(alpha_at((blitref_key[]){fade(0, 251), fade(span, 3)}, 2, t),
                             (251 * (span - t) + 3 * t) / span);
}

TEST(end_keys_hold_and_the_later_of_two_applies) {
    const blitref_key keys[] = {fade(10, 40), fade(20, 80), fade(20, 200), fade(30, 100)};
    assert_int_equal(alpha_at(keys, 4, -5), 40);
    assert_int_equal(alpha_at(keys, 4, 19), 76);
    assert_int_equal(alpha_at(keys, 4, 20), 200);
    assert_int_equal(alpha_at(keys, 4, 1000), 100);
    assert_int_equal(alpha_at(NULL, 0, 3), 255);
}

TEST(a_child_lives_in_its_parents_time_space_and_colour) {
    blitref_key outer = fade(0, 200), inner[] = {fade(0, 0), fade(10, 100)};
    outer.pose = (blitref_pose){100, 50, 2, 2, 90, {128, 255, 255, 200}};
    inner[1].pose.x = 10;
    const blitref_element_desc elements[] = {
        {.kind = BLITREF_ELEMENT_GROUP, .pivot_x = 1, .loop = 8, .keys = &outer, .key_count = 1},
        {.kind = BLITREF_ELEMENT_FILL, .parent = 1, .keys = inner, .key_count = 2},
        {.kind = BLITREF_ELEMENT_FILL, .keys = inner, .key_count = 2},
    };
    blitref_scene *scene = scene_of(elements, 3);
    assert_int_equal(blitref_scene_describe(scene).length, 11);
    const double times[] = {3, 11, -5};
    for (size_t i = 0; i < 3; i++) {
        blitref_posed posed[3];
        assert_ok(blitref_scene_pose(scene, times[i], posed, &err));
        assert_int_equal(posed[1].color.a, 30 * 200 / 255);
        assert_int_equal(posed[1].color.r, 128);
        assert_true(posed[1].transform.x == 101 && posed[1].transform.y == 54 && posed[1].transform.yx == 2);
        assert_true(posed[2].t == times[i]);
    }
    blitref_scene_free(scene);
}

TEST(a_bad_element_is_refused_and_leaves_the_scene_as_it_was) {
    blitref_scene *scene = scene_of(
        (blitref_element_desc[]){{.kind = BLITREF_ELEMENT_GROUP}, {.kind = BLITREF_ELEMENT_FILL}}, 2);
    blitref_key keys[] = {fade(2, 0), fade(1, 0)};
    assert_fails(blitref_scene_add_element(
                     scene, &(blitref_element_desc){.kind = BLITREF_ELEMENT_FILL, .parent = 1}, NULL, &err),
                 BLITREF_ERR_ARGUMENT, "parent");
    assert_fails(blitref_scene_add_element(scene, &(blitref_element_desc){.sprite = 1}, NULL, &err),
                 BLITREF_ERR_ARGUMENT, "sprite");
    const blitref_element_desc keyed = {.kind = BLITREF_ELEMENT_FILL, .keys = keys, .key_count = 2};
    assert_fails(blitref_scene_add_element(scene, &keyed, NULL, &err), BLITREF_ERR_ARGUMENT, "ascend");
    keys[0].pose.x = NAN;
    assert_fails(blitref_scene_add_element(scene, &keyed, NULL, &err), BLITREF_ERR_ARGUMENT, "finite");
    assert_int_equal(blitref_scene_element_count(scene), 2);
    blitref_scene_free(scene);
}

TEST(sine_and_cosine_are_exact_on_the_axes_and_close_elsewhere) {
    double sine, cosine;
    for (int32_t turns = -9; turns <= 9; turns++) {
        blitref_sin_cos(90.0 * turns, &sine, &cosine);
        assert_true(sine == round(sin(turns * M_PI / 2)) && cosine == round(cos(turns * M_PI / 2)));
    }
    for (int32_t step = -4000; step <= 4000; step++) {
        const double degrees = step * 0.173;
        blitref_sin_cos(degrees, &sine, &cosine);
        const long double radians = degrees * acosl(-1) / 180;
        assert_true(fabsl(sine - sinl(radians)) < 0x1p-52 && fabsl(cosine - cosl(radians)) < 0x1p-52);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(alpha_is_a_straight_line_rounded_down),
        cmocka_unit_test(whole_ticks_give_the_integer_quotient),
        cmocka_unit_test(end_keys_hold_and_the_later_of_two_applies),
        cmocka_unit_test(a_child_lives_in_its_parents_time_space_and_colour),
        cmocka_unit_test(a_bad_element_is_refused_and_leaves_the_scene_as_it_was),
        cmocka_unit_test(sine_and_cosine_are_exact_on_the_axes_and_close_elsewhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
