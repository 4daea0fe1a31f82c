/* Answers that are arithmetic, on every CPU path, rotated and not. */
#include "base/image.h"
#include "scene/transform.h"
#include "support/paths.h"
#include "support/random.h"

#include <math.h>

enum { SIDE = 40, MIDDLE = SIDE / 2 };

static blitref_error err;

typedef struct canvas {
    blitref_color pixels[SIDE][SIDE];
} canvas;

static blitref_texture *texture_of(blitref_color *texels, int32_t width, int32_t height) {
    blitref_texture *texture;
    const blitref_picture picture = {{(uint8_t *)texels, width, height}};
    assert_ok(blitref_texture_create(&(blitref_texture_desc){&picture}, &texture, &err));
    return texture;
}

static blitref_transform placed(double x, double y, double scale_x, double degrees, double pivot) {
    return blitref_pose_transform(&(blitref_pose){x, y, scale_x, fabs(scale_x), degrees}, pivot, pivot);
}

static canvas draw(blitref_cpu cpu, blitref_draw_list list) {
    canvas result;
    list.width = list.height = SIDE;
    assert_ok(blitref_draw(&list, &(blitref_image){(uint8_t *)&result, SIDE, SIDE},
                           &(blitref_draw_options){{cpu}}, &err));
    return result;
}

/* One grey sprite on a grey canvas. Every route must give the one value that is returned. */
static int32_t blended(blitref_cpu cpu, blitref_blend blend, blitref_arithmetic arithmetic, uint8_t source,
                       uint8_t alpha, uint8_t below) {
    blitref_color texels[SIDE * SIDE];
    for (size_t i = 0; i < BLITREF_COUNT(texels); i++)
        texels[i] = (blitref_color){source, source, source, alpha};
    blitref_texture *texture = texture_of(texels, SIDE, SIDE);
    const blitref_transform poses[] = {placed(0, 0, 1, 0, 0), placed(0.3, 0, 1.5, 0, 0),
                                       placed(0, 0, 1, 30, MIDDLE)};
    int32_t value = -1;
    for (size_t i = 0; i < 2 * BLITREF_COUNT(poses); i++) {
        blitref_quad quad = {
            texture, .transform = poses[i / 2], .color = {255, 255, 255, 255},
            .state = {.filter = i % 2 ? BLITREF_FILTER_NEAREST : BLITREF_FILTER_BILINEAR, .blend = blend}};
        const canvas drawn = draw(cpu, (blitref_draw_list){.background = {below, below, below},
                                                           .arithmetic = arithmetic,
                                                           .quads = &quad,
                                                           .count = 1});
        const blitref_color pixel = drawn.pixels[MIDDLE][MIDDLE];
        value = value < 0 ? pixel.r : value;
        assert_true(pixel.r == value && pixel.g == value && pixel.b == value && pixel.a == 255);
    }
    blitref_texture_free(texture);
    return value;
}

PATH_TEST(add_is_a_saturating_sum) {
    const blitref_blend add = blitref_blend_add();
    assert_int_equal(blended(cpu, add, BLITREF_TRUNCATE, 0, 255, 77), 77);
    assert_int_equal(blended(cpu, add, BLITREF_TRUNCATE, 255, 0, 77), 77);
    assert_int_equal(blended(cpu, add, BLITREF_TRUNCATE, 100, 255, 40), 140);
    assert_int_equal(blended(cpu, add, BLITREF_TRUNCATE, 100, 255, 200), 255);
    assert_int_equal(blended(cpu, add, BLITREF_TRUNCATE, 10, 255, 250), 255);
}

/* The sums above would pass if everything were drawn additively. Here only the blend changes. */
PATH_TEST(the_blend_alone_tells_90_from_130) {
    blitref_blend over_word, add_word;
    assert_ok(blitref_blend_from_word(0x07010701, &over_word, &err));
    assert_ok(blitref_blend_from_word(0x01010101, &add_word, &err));
    assert_int_equal(blended(cpu, blitref_blend_over(), BLITREF_TRUNCATE, 100, 128, 80), 90);
    assert_int_equal(blended(cpu, over_word, BLITREF_TRUNCATE, 100, 128, 80), 90);
    assert_int_equal(blended(cpu, blitref_blend_add(), BLITREF_TRUNCATE, 100, 128, 80), 130);
    assert_int_equal(blended(cpu, add_word, BLITREF_TRUNCATE, 100, 128, 80), 130);
}

/* 101 * 128 / 255 is 50.7 and 80 * 127 / 255 is 39.8. */
PATH_TEST(round_rounds_each_product) {
    assert_int_equal(blended(cpu, blitref_blend_over(), BLITREF_TRUNCATE, 101, 128, 80), 90);
    assert_int_equal(blended(cpu, blitref_blend_over(), BLITREF_ROUND, 101, 128, 80), 91);
    assert_int_equal(blended(cpu, blitref_blend_add(), BLITREF_TRUNCATE, 101, 128, 80), 130);
    assert_int_equal(blended(cpu, blitref_blend_add(), BLITREF_ROUND, 101, 128, 80), 131);
}

PATH_TEST(other_factors_with_and_without_the_shader) {
    const struct {
        blitref_blend blend;
        int32_t result;
    } cases[] = {
        {{{BLITREF_FACTOR_ONE, BLITREF_FACTOR_ZERO}}, 100},
        {{{BLITREF_FACTOR_ONE, BLITREF_FACTOR_ZERO}, .premultiply = true}, 50},
        {{{BLITREF_FACTOR_ONE, BLITREF_FACTOR_INV_SRC_ALPHA}}, 139},
        {{{BLITREF_FACTOR_SRC_ALPHA, BLITREF_FACTOR_INV_SRC_ALPHA}}, 90},
        {{{BLITREF_FACTOR_SRC_ALPHA, BLITREF_FACTOR_INV_SRC_ALPHA}, .premultiply = true}, 64},
        {{{BLITREF_FACTOR_DEST_COLOR, BLITREF_FACTOR_ZERO}}, 31},
        {{{BLITREF_FACTOR_ONE, BLITREF_FACTOR_ONE, BLITREF_OP_SUBTRACT}}, 20},
        {{{BLITREF_FACTOR_ONE, BLITREF_FACTOR_ONE, BLITREF_OP_REV_SUBTRACT}}, 0},
        {{{BLITREF_FACTOR_ZERO, BLITREF_FACTOR_ZERO, BLITREF_OP_MIN}}, 80},
        {{{BLITREF_FACTOR_ZERO, BLITREF_FACTOR_ZERO, BLITREF_OP_MAX}}, 100},
    };
    for (size_t i = 0; i < BLITREF_COUNT(cases); i++)
        assert_int_equal(blended(cpu, cases[i].blend, BLITREF_TRUNCATE, 100, 128, 80), cases[i].result);
}

static canvas opaque_noise(uint64_t seed) {
    canvas noise;
    test_fill(&(test_rng){seed}, (uint8_t *)&noise, sizeof noise);
    for (int32_t i = 0; i < SIDE * SIDE; i++)
        noise.pixels[i / SIDE][i % SIDE].a = 255;
    return noise;
}

PATH_TEST(quarter_turns_and_mirrors_move_whole_pixels) {
    canvas art = opaque_noise(1);
    blitref_texture *texture = texture_of(&art.pixels[0][0], SIDE, SIDE);
    for (int32_t i = 0; i < 16; i++) {
        const int32_t turns = i % 4;
        const bool mirrored = i / 4 % 2;
        blitref_quad quad = {texture, .transform = placed(0, 0, mirrored ? -1 : 1, 90 * turns, MIDDLE),
                             .color = {255, 255, 255, 255},
                             .state.filter = i / 8 ? BLITREF_FILTER_NEAREST : BLITREF_FILTER_BILINEAR};
        const canvas drawn = draw(cpu, (blitref_draw_list){.quads = &quad, .count = 1});
        for (int32_t at = 0; at < SIDE * SIDE; at++) {
            int32_t x = mirrored ? SIDE - 1 - at % SIDE : at % SIDE, y = at / SIDE;
            for (int32_t turn = 0; turn < turns; turn++) {
                const int32_t was_x = x;
                x = SIDE - 1 - y;
                y = was_x;
            }
            assert_memory_equal(&drawn.pixels[y][x], &art.pixels[at / SIDE][at % SIDE], 4);
        }
    }
    blitref_texture_free(texture);
}

/* Four quads meet at a point and each adds 1, so every pixel must end at exactly 1. */
PATH_TEST(quads_that_share_an_edge_neither_overlap_nor_leave_a_gap) {
    test_rng rng = {2};
    for (int32_t round = 0; round < 400; round++) {
        const double x = MIDDLE + test_between(&rng, 0, 3) / 4.0,
                     y = round % 2 ? MIDDLE + 0.5 : test_real(&rng, 10, 30);
        const double degrees = round < 200 ? 45 * test_between(&rng, 0, 7) : test_real(&rng, 0, 360);
        blitref_quad quads[4];
        for (int32_t i = 0; i < 4; i++) {
            const blitref_pose pose = {x, y, i % 2 ? -1 : 1, i / 2 ? -1 : 1, degrees};
            quads[i] = (blitref_quad){NULL,
                                      64,
                                      64,
                                      blitref_pose_transform(&pose, 0, 0),
                                      {1, 1, 1, 255},
                                      .state.blend = blitref_blend_add()};
        }
        const canvas drawn = draw(cpu, (blitref_draw_list){.quads = quads, .count = 4});
        for (int32_t at = 0; at < SIDE * SIDE; at++)
            assert_int_equal(drawn.pixels[at / SIDE][at % SIDE].r, 1);
    }
}

PATH_TEST(a_centre_on_the_top_or_left_edge_is_drawn) {
    /* 1/1000 snaps back to the centre, and 1/256 does not. */
    const double starts[] = {2.5, 2.501, 2.5 + 1.0 / 256};
    for (size_t i = 0; i < BLITREF_COUNT(starts); i++) {
        blitref_quad quad = {NULL, 3, 3, placed(starts[i], starts[i], 1, 0, 0), {255, 255, 255, 255}};
        const canvas drawn = draw(cpu, (blitref_draw_list){.quads = &quad, .count = 1});
        const int32_t first = i < 2 ? 2 : 3;
        for (int32_t at = 0; at < SIDE * SIDE; at++) {
            const bool inside = blitref_box_contains((blitref_box){first, first, 3, 3},
                                                     (blitref_box){at % SIDE, at / SIDE, 1, 1});
            assert_int_equal(drawn.pixels[at / SIDE][at % SIDE].r, inside ? 255 : 0);
        }
    }
}

/* At a scale of 1.5, every third centre lies exactly on a texel's edge, though 2/3 has no exact fixed point.
 */
PATH_TEST(nearest_takes_the_texel_that_exact_arithmetic_gives) {
    canvas art = opaque_noise(3);
    blitref_texture *texture = texture_of(&art.pixels[0][0], SIDE, SIDE);
    blitref_quad quad = {texture, .transform = placed(0, 0, 1.5, 0, 0), .color = {255, 255, 255, 255},
                         .state.filter = BLITREF_FILTER_NEAREST};
    const canvas drawn = draw(cpu, (blitref_draw_list){.quads = &quad, .count = 1});
    for (int32_t y = 0; y < SIDE; y++)
        for (int32_t x = 0; x < SIDE; x++)
            assert_memory_equal(&drawn.pixels[y][x], &art.pixels[(2 * y + 1) / 3][(2 * x + 1) / 3], 4);
    blitref_texture_free(texture);
}

static double real_bilinear(const canvas *art, double u, double v) {
    double sum = 0;
    for (int32_t tap = 0; tap < 4; tap++) {
        const int32_t right = tap % 2, down = tap / 2;
        const double x = floor(u - 0.5) + right, y = floor(v - 0.5) + down;
        sum += (1 - fabs(u - 0.5 - x)) * (1 - fabs(v - 0.5 - y)) *
               art->pixels[blitref_clamp((int64_t)y, 0, SIDE - 1)][blitref_clamp((int64_t)x, 0, SIDE - 1)].g;
    }
    return sum;
}

PATH_TEST(bilinear_is_within_one_and_a_half_of_the_real_result) {
    canvas art = opaque_noise(4);
    blitref_texture *texture = texture_of(&art.pixels[0][0], SIDE, SIDE);
    test_rng rng = {5};
    for (int32_t round = 0; round < 100; round++) {
        const double scale = test_real(&rng, 1.5, 4), degrees = round % 2 ? test_real(&rng, 0, 360) : 0;
        blitref_quad quad = {texture, .transform = placed(0, 0, scale, degrees, MIDDLE),
                             .color = {255, 255, 255, 255}};
        const canvas drawn = draw(cpu, (blitref_draw_list){.quads = &quad, .count = 1});
        const double sine = sin(degrees * M_PI / 180) / scale, cosine = cos(degrees * M_PI / 180) / scale;
        for (int32_t y = 0; y < SIDE; y++) {
            for (int32_t x = 0; x < SIDE; x++) {
                const double dx = x + 0.5 - MIDDLE, dy = y + 0.5 - MIDDLE;
                assert_true(fabs(drawn.pixels[y][x].g - real_bilinear(&art, MIDDLE + cosine * dx + sine * dy,
                                                                      MIDDLE - sine * dx + cosine * dy)) <=
                            1.5);
            }
        }
    }
    blitref_texture_free(texture);
}

PATH_TEST(the_key_is_an_index_not_a_colour) {
    blitref_color texels[2] = {{200, 0, 200, 255}, {200, 0, 200, 255}};
    const blitref_picture picture = {{(uint8_t *)texels, 2, 1}, (uint8_t[]){7, 8}};
    blitref_texture *texture;
    assert_ok(blitref_texture_create(&(blitref_texture_desc){&picture, .key = {BLITREF_KEY_INDEX, 7}},
                                     &texture, &err));
    for (int32_t i = 0; i < 4; i++) {
        /* Under plain replacement a key that only zeroed alpha would show. */
        const blitref_blend replace = {{BLITREF_FACTOR_ONE, BLITREF_FACTOR_ZERO}};
        blitref_quad quad = {texture, .transform = placed(0, 0, 20, i % 2 * 10, 0),
                             .color = {255, 255, 255, 255},
                             .state.blend = i / 2 ? replace : blitref_blend_over()};
        const canvas drawn =
            draw(cpu, (blitref_draw_list){.background = {9, 9, 9}, .quads = &quad, .count = 1});
        assert_int_equal(drawn.pixels[10][10].r, 9);
        assert_int_equal(drawn.pixels[10][30].r, 200);
    }
    /* Halfway between the two, a bilinear sample has their colour and half the alpha. */
    blitref_quad smooth = {texture, .transform = placed(0.5, 0, 1, 0, 0), .color = {255, 255, 255, 255},
                           .state.filter = BLITREF_FILTER_BILINEAR};
    assert_int_equal(draw(cpu, (blitref_draw_list){.quads = &smooth, .count = 1}).pixels[0][1].r,
                     200 * 128 / 255);
    blitref_texture_free(texture);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_ALL_PATHS(add_is_a_saturating_sum),
        ON_ALL_PATHS(the_blend_alone_tells_90_from_130),
        ON_ALL_PATHS(round_rounds_each_product),
        ON_ALL_PATHS(other_factors_with_and_without_the_shader),
        ON_ALL_PATHS(quarter_turns_and_mirrors_move_whole_pixels),
        ON_ALL_PATHS(quads_that_share_an_edge_neither_overlap_nor_leave_a_gap),
        ON_ALL_PATHS(a_centre_on_the_top_or_left_edge_is_drawn),
        ON_ALL_PATHS(nearest_takes_the_texel_that_exact_arithmetic_gives),
        ON_ALL_PATHS(bilinear_is_within_one_and_a_half_of_the_real_result),
        ON_ALL_PATHS(the_key_is_an_index_not_a_colour),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
