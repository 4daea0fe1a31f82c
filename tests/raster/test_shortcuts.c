/* The work that is skipped. Skipping changes no byte, so these tests look at what is left untouched. */
#include "base/image.h"
#include "raster/sample_cache.h"
#include "raster/visible.h"
#include "support/check.h"
#include "support/random.h"

#include <math.h>

enum { WIDTH = 320, HEIGHT = 200 };

static blitref_error err;
static blitref_color pixels[HEIGHT][WIDTH];
static const blitref_image target = {(uint8_t *)pixels, WIDTH, HEIGHT};

static blitref_quad square(double x, double y, uint8_t alpha) {
    return (blitref_quad){NULL, 10, 10, {1, 0, x, 0, 1, y}, {255, 255, 255, alpha}};
}

TEST(the_painter_draws_only_what_changed) {
    blitref_quad quads[] = {square(10, 10, 255), square(300, 180, 255), square(150, 100, 0)};
    const blitref_draw_list list = {WIDTH, HEIGHT, .quads = quads, .count = 3};
    blitref_painter *painter;
    blitref_box redrawn;
    assert_ok(blitref_painter_create(&target, NULL, &painter, &err));
    assert_ok(blitref_paint(painter, &list, &redrawn, &err));
    assert_int_equal(blitref_box_area(redrawn), WIDTH * HEIGHT);

    pixels[100][150].r = 77;
    quads[2].transform.x++; /* it moves, but cannot be seen */
    assert_ok(blitref_paint(painter, &list, &redrawn, &err));
    assert_true(blitref_box_empty(redrawn));

    quads[0].color.a = quads[1].color.a = 100;
    assert_ok(blitref_paint(painter, &list, &redrawn, &err));
    assert_int_equal(pixels[10][10].r, 100);
    assert_int_equal(pixels[185][305].r, 100);
    assert_int_equal(pixels[100][150].r, 77);
    blitref_painter_free(painter);
}

TEST(each_pose_takes_its_route) {
    static blitref_color texels[64][64];
    texels[30][30].a = 255;
    blitref_texture *texture;
    assert_ok(blitref_texture_create(&(blitref_texture_desc){&(blitref_picture){{(uint8_t *)texels, 64, 64}}},
                                     &texture, &err));
    const blitref_transform poses[] = {{1, 0, 3, 0, 1, 4},
                                       {1, 0, 3.5, 0, 1, 4},
                                       {-2, 0, 200, 0, 2, 4},
                                       {0.8, -0.6, 50, 0.6, 0.8, 4},
                                       {0.003, 0, 3.4, 0, 2, 4}};
    const blitref_route routes[] = {BLITREF_ROUTE_DIRECT, BLITREF_ROUTE_UPRIGHT, BLITREF_ROUTE_UPRIGHT,
                                    BLITREF_ROUTE_AFFINE, BLITREF_ROUTE_SHRUNK};
    blitref_plan plan = {0};
    for (size_t i = 0; i < BLITREF_COUNT(poses); i++) {
        blitref_quad quad = {texture, .transform = poses[i], .color = {255, 255, 255, 255}};
        assert_ok(blitref_plan_fill(&plan, &(blitref_draw_list){WIDTH, HEIGHT, .quads = &quad, .count = 1},
                                    blitref_image_box(&target), false, &err));
        assert_int_equal(plan.items[0].route, routes[i]);
        assert_in_range(plan.boxes[0].width, 1, 20); /* the clear margins are left out */
    }
    blitref_plan_free(&plan);
    blitref_texture_free(texture);
}

TEST(an_opaque_part_of_a_sprite_hides_what_lies_under_it) {
    static blitref_color texels[HEIGHT][WIDTH];
    memset(texels, 255, sizeof texels);
    texels[20][200].a = 254;
    blitref_texture *texture;
    assert_ok(blitref_texture_create(
        &(blitref_texture_desc){&(blitref_picture){{(uint8_t *)texels, WIDTH, HEIGHT}}}, &texture, &err));
    blitref_quad quad = {texture, .transform = {.xx = 1, .yy = 1}, .color = {255, 255, 255, 255}};
    blitref_plan plan = {0};
    assert_ok(blitref_plan_fill(&plan, &(blitref_draw_list){WIDTH, HEIGHT, .quads = &quad, .count = 1},
                                blitref_image_box(&target), false, &err));
    assert_true(blitref_hides(&plan.items[0], (blitref_box){0, 21, WIDTH, 64}));
    assert_true(blitref_hides(&plan.items[0], (blitref_box){0, 0, 200, 64}));
    assert_true(blitref_hides(&plan.items[0], (blitref_box){201, 0, 9, 64}));
    assert_false(blitref_hides(&plan.items[0], (blitref_box){0, 0, 201, 21}));
    blitref_plan_free(&plan);
    blitref_texture_free(texture);
}

/* Noise in stripes of up to `longest` texels, each clear, opaque or, unless it is a cutout, of any alpha. */
static blitref_texture *striped(test_rng *rng, int32_t width, int32_t height, int32_t longest, bool cutout) {
    blitref_picture picture;
    assert_ok(blitref_picture_create(width, height, false, &picture, &err));
    test_fill(rng, picture.image.pixels, 4 * (size_t)(width * height));
    for (int32_t i = 0, left = 0, kind = 0; i < width * height; i++, left--) {
        if (left == 0) {
            left = test_between(rng, 1, longest);
            kind = test_between(rng, 0, cutout ? 1 : 2);
        }
        if (kind < 2)
            picture.image.pixels[4 * i + 3] = kind ? 255 : 0;
    }
    blitref_texture *texture;
    assert_ok(blitref_texture_create(&(blitref_texture_desc){&picture}, &texture, &err));
    blitref_picture_free(&picture);
    return texture;
}

static void assert_shows(const blitref_draw_list *list) {
    static blitref_color want[HEIGHT][WIDTH];
    assert_ok(blitref_draw(list, &(blitref_image){(uint8_t *)want, list->width, list->height, sizeof *want},
                           &(blitref_draw_options){{BLITREF_CPU_SCALAR, 1}}, &err));
    assert_memory_equal(pixels, want, (size_t)list->height * sizeof *want);
}

TEST(the_maps_leave_out_nothing_that_shows) {
    for (uint64_t seed = 0; seed < 300; seed++) {
        test_rng rng = {seed};
        blitref_texture *texture =
            striped(&rng, test_between(&rng, 100, 500), 5, seed % 2 ? 70 : 250, seed % 5 == 0);
        const bool flipped = seed % 7 == 0;
        blitref_quad quad = {
            texture, .transform = {1, 0, test_between(&rng, -40, 40), 0, flipped ? -1 : 1, 5 * flipped},
            .color = {255, 255, 255, seed % 3 ? 255 : 99}};
        const blitref_draw_list list = {WIDTH, 5, {9, 99, 199}, .quads = &quad, .count = 1};
        for (blitref_cpu cpu = BLITREF_CPU_SSE2; cpu <= BLITREF_CPU_NEON; cpu++) {
            if (!blitref_cpu_available(cpu))
                continue;
            assert_ok(blitref_draw(&list, &(blitref_image){target.pixels, WIDTH, 5},
                                   &(blitref_draw_options){{cpu}}, &err));
            assert_shows(&list);
        }
        blitref_texture_free(texture);
    }
}

static const blitref_transform cached_poses[] = {{1.5, 0, -9.3, 0, 1.7, 4}, {1.2, -0.9, 150, 0.9, 1.2, -20}};

TEST(a_quad_that_stays_has_its_samples_kept_until_it_moves) {
    blitref_texture *texture = striped(&(test_rng){1}, 90, 80, 40, false);
    blitref_quad quad = {texture, .transform = cached_poses[1], .color = {255, 255, 255, 255}};
    const blitref_box canvas = blitref_image_box(&target);
    blitref_plan plans[2] = {0};
    blitref_sample_cache cache = {0};
    for (size_t frame = 0; frame < 22; frame++) {
        blitref_plan *next = &plans[frame % 2];
        quad.color.a--;
        quad.transform.x += frame == 20;
        assert_ok(blitref_plan_fill(next, &(blitref_draw_list){WIDTH, HEIGHT, .quads = &quad, .count = 1},
                                    canvas, false, &err));
        assert_ok(blitref_sample_cache_apply(&cache, &plans[1 - frame % 2], next, &canvas, 1,
                                             &(blitref_engine){0}, &err));
        assert_int_equal(next->items[0].route,
                         frame >= 12 && frame < 20 ? BLITREF_ROUTE_DIRECT : BLITREF_ROUTE_AFFINE);
    }
    assert_int_equal(cache.texels, 0);
    blitref_sample_cache_free(&cache);
    blitref_plan_free(&plans[0]);
    blitref_plan_free(&plans[1]);
    blitref_texture_free(texture);
}

TEST(kept_samples_change_no_byte) {
    for (uint64_t seed = 0; seed < 12; seed++) {
        test_rng rng = {seed};
        blitref_texture *texture = striped(&rng, 90, 80, 200, seed % 3 == 0);
        blitref_quad quad = {texture, .transform = cached_poses[seed % 2], .color = {255, 255, 255, 255},
                             .state = {seed % 4 < 2 ? BLITREF_FILTER_NEAREST : BLITREF_FILTER_BILINEAR,
                                       .blend = seed % 5 ? blitref_blend_over() : blitref_blend_add()}};
        const blitref_draw_list list = {WIDTH,    HEIGHT,         {9, 99, 199, 50},
                                        seed > 7, .quads = &quad, .count = 1};
        blitref_painter *painter;
        assert_ok(blitref_painter_create(&target, NULL, &painter, &err));
        for (int32_t frame = 0; frame < 17; frame++) {
            quad.color.a = frame % 2 ? 255 : 77;
            quad.transform.y += frame == 16 ? 0.5 : 0;
            assert_ok(blitref_paint(painter, &list, NULL, &err));
            if (frame >= 14)
                assert_shows(&list);
        }
        blitref_painter_free(painter);
        blitref_texture_free(texture);
    }
}

TEST(a_bad_call_leaves_the_target_alone) {
    memset(pixels, 7, sizeof pixels);
    blitref_quad quads[] = {square(0, 0, 255), square(0, 0, 255)};
    const blitref_draw_list list = {WIDTH, HEIGHT, .quads = quads, .count = 2};
    quads[1].transform.xx = NAN;
    assert_fails(blitref_draw(&list, &target, NULL, &err), BLITREF_ERR_LIMIT, "quad 1");
    quads[1].transform.xx = 1e9;
    assert_fails(blitref_draw(&list, &target, NULL, &err), BLITREF_ERR_LIMIT, "limit");
    quads[1].transform.xx = 1;
    quads[1].state.blend.color.source = BLITREF_FACTOR_ONE;
    assert_fails(blitref_draw(&list, &target, NULL, &err), BLITREF_ERR_ARGUMENT, "destination factor");
    assert_fails(blitref_draw(&list, &target, &(blitref_draw_options){.x = 1}, &err), BLITREF_ERR_ARGUMENT,
                 "inside");
    assert_fails(blitref_draw(&list, &(blitref_image){target.pixels, WIDTH, HEIGHT, WIDTH}, NULL, &err),
                 BLITREF_ERR_ARGUMENT, "stride");
    assert_int_equal(blitref_draw(&list, &(blitref_image){0}, NULL, NULL), BLITREF_ERR_ARGUMENT);
    assert_int_equal(pixels[0][0].r, 7);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_painter_draws_only_what_changed),
        cmocka_unit_test(each_pose_takes_its_route),
        cmocka_unit_test(an_opaque_part_of_a_sprite_hides_what_lies_under_it),
        cmocka_unit_test(the_maps_leave_out_nothing_that_shows),
        cmocka_unit_test(a_quad_that_stays_has_its_samples_kept_until_it_moves),
        cmocka_unit_test(kept_samples_change_no_byte),
        cmocka_unit_test(a_bad_call_leaves_the_target_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
