/* Meshes, samplers, targets, passes and shaders, against values worked by hand. */
#include "base/image.h"
#include "support/images.h"
#include "support/paths.h"
#include "support/random_scene.h"

#include <math.h>

static const blitref_color white = {255, 255, 255, 255}, black = {0, 0, 0, 255};
static const blitref_transform in_place = {.xx = 1, .yy = 1};
static blitref_error err;

static blitref_texture *greys(const uint8_t *levels, int32_t width, blitref_texture_desc desc) {
    blitref_color texels[8];
    for (int32_t i = 0; i < width; i++)
        texels[i] = (blitref_color){levels[i], levels[i], levels[i], 255};
    desc.picture = &(blitref_picture){{(uint8_t *)texels, width, 1}};
    blitref_texture *texture;
    assert_ok(blitref_texture_create(&desc, &texture, &err));
    return texture;
}

/* The red of each pixel of a one-row list. */
static void expect_list(const blitref_draw_list *list, blitref_cpu cpu, const char *expected) {
    blitref_image image = test_drawn(list, BLITREF_RGBA, (blitref_engine){cpu});
    char found[256] = "";
    for (int32_t x = 0; x < list->width; x++)
        sprintf(strchr(found, '\0'), x ? " %d" : "%d", image.pixels[4 * x]);
    blitref_image_free(&image);
    assert_string_equal(found, expected);
}

static void expect_row(blitref_quad quad, int32_t width, blitref_cpu cpu, const char *expected) {
    expect_list(&(blitref_draw_list){width, 1, black, .quads = &quad, .count = 1}, cpu, expected);
}

/* A grid over more than the canvas, whose inner vertices often lie on pixel centres. Each pixel gets 1 added.
 */
PATH_TEST(triangles_that_share_edges_neither_overlap_nor_leave_a_gap) {
    enum { CELLS = 6, STEP = 12, SIDE = 50 };
    for (uint64_t seed = 0; seed < 20; seed++) {
        test_rng rng = {seed};
        blitref_vertex grid[CELLS + 1][CELLS + 1], vertices[6 * CELLS * CELLS], *next = vertices;
        for (int32_t i = 0; i < (CELLS + 1) * (CELLS + 1); i++) {
            const int32_t column = i % (CELLS + 1), row = i / (CELLS + 1);
            const double x = seed % 2 ? test_real(&rng, -2, 2) : test_between(&rng, -4, 4) / 2.0;
            const double y = seed % 2 ? test_real(&rng, -2, 2) : test_between(&rng, -4, 4) / 2.0;
            grid[row][column] = (blitref_vertex){column * STEP - 9 + x, row * STEP - 9 + y, .color = white};
        }
        for (int32_t i = 0; i < CELLS * CELLS; i++)
            for (int32_t k = 0; k < 6; k++) {
                const int32_t corner = k < 3 ? k : k - 2;
                *next++ = grid[i / CELLS + corner / 2][i % CELLS + corner % 2];
            }
        blitref_quad quad = {.transform = in_place,
                             .color = {1, 1, 1, 255},
                             .state.blend = blitref_blend_add(),
                             .mesh = {vertices, BLITREF_COUNT(vertices)}};
        blitref_image image = test_drawn(&(blitref_draw_list){SIDE, SIDE, black, .quads = &quad, .count = 1},
                                         BLITREF_RGB, (blitref_engine){cpu});
        for (int32_t i = 0; i < 3 * SIDE * SIDE; i++)
            assert_int_equal(image.pixels[i], 1);
        blitref_image_free(&image);
    }
}

PATH_TEST(colours_are_interpolated_and_clipped) {
    blitref_quad quad = {
        NULL, 4, 1, in_place, white, .shaded = true, .corners = {black, white, black, white}};
    expect_row(quad, 4, cpu, "32 96 159 223");
    quad.clipped = true;
    quad.clip = (blitref_box){1, -5, 2, INT32_MAX};
    expect_row(quad, 4, cpu, "0 96 159 0");
    quad.clip.width = 0;
    expect_row(quad, 4, cpu, "0 0 0 0");
}

/* The right side is twice as far: at a share s of the width, s / (2 - s) of the way has passed. */
PATH_TEST(perspective_is_corrected) {
    blitref_quad quad = {NULL,
                         8,
                         2,
                         in_place,
                         white,
                         .tilt_x = 0.125,
                         .shaded = true,
                         .corners = {black, white, black, white}};
    expect_row(quad, 5, cpu, "17 59 116 198 0");
}

/* A floor of 900 by 700 pixels whose far side is `depth` times as far, against real numbers. */
static void expect_true_floor(const blitref_texture *texture, float depth) {
    const double texels = 8 * 500;
    const blitref_vertex corners[] = {
        {0, 700, 0, 0, 1, white}, {900, 700, 500, 0, 1, white}, {0, 0, 0, 4000, depth, white}};
    blitref_quad quad = {
        texture, .transform = in_place, .color = white, .mesh = {corners, 3},
        .state.sampler = {BLITREF_WRAP_REPEAT, BLITREF_WRAP_REPEAT, .mip_filter = BLITREF_MIP_LINEAR}};
    const blitref_draw_list list = {900, 700, .quads = &quad, .count = 1};
    for (int32_t y = 10; y < 700; y += 13) {
        const int32_t x = y * 7 % (y + 1);
        const double far = 1 - (y + 0.5) / 700, total = 1 - far + far / depth,
                     total_per_y = (1 - 1.0 / depth) / 700;
        const double u = texels * (x + 0.5) / 900 / total, v = texels * far / depth / total;
        const double along_y = hypot(u * total_per_y, texels / 700 / depth + v * total_per_y) / total;
        blitref_explanation pixel;
        assert_ok(blitref_explain(&list, x, y, &pixel, &err));
        assert_int_equal(pixel.count, 1);
        assert_true(fabs(remainder(pixel.fragments[0].u - u, 8)) < 1.0 / 512);
        assert_true(fabs(remainder(pixel.fragments[0].v - v, 1)) < 1.0 / 512);
        assert_true(fabs(pixel.fragments[0].lod - log2(fmax(texels / 900 / total, along_y))) < 0.04);
        blitref_explanation_free(&pixel);
    }
    blitref_image plain = test_drawn(&list, BLITREF_RGBA, (blitref_engine){BLITREF_CPU_SCALAR});
    blitref_image tuned = test_drawn(&list, BLITREF_RGBA, (blitref_engine){0});
    test_expect_same(&plain, &tuned, (uint64_t)depth);
    blitref_image_free(&plain);
    blitref_image_free(&tuned);
}

TEST(perspective_stays_precise_over_a_deep_floor) {
    blitref_texture *texture = greys((const uint8_t[]){0, 255, 9, 200, 40, 130, 255, 0}, 8,
                                     (blitref_texture_desc){.generate_mipmaps = true});
    expect_true_floor(texture, 1.001F);
    expect_true_floor(texture, 3);
    expect_true_floor(texture, 1000);
    blitref_texture_free(texture);
}

PATH_TEST(a_line_has_its_first_pixel_and_not_its_last) {
    blitref_vertex ends[] = {
        {1.5, 0.5, .color = white}, {4.5, 0.5, .color = white}, {1.5, 0.5, .color = white}};
    blitref_quad quad = {.transform = in_place, .color = white, .mesh = {ends, 2, BLITREF_LINES}};
    expect_row(quad, 6, cpu, "0 255 255 255 0 0");
    quad.mesh.vertices++;
    expect_row(quad, 6, cpu, "0 0 255 255 255 0");
    quad.mesh = (blitref_mesh){ends, 1, BLITREF_POINTS, 3};
    expect_row(quad, 6, cpu, "255 255 255 0 0 0");
}

PATH_TEST(each_wrap_mode) {
    static const char *const rows[][2] = {
        [BLITREF_WRAP_CLAMP] = {"10 10 10 20 40 40 40", "10 10 15 30 40 40 40"},
        [BLITREF_WRAP_REPEAT] = {"20 40 10 20 40 10 20", "30 25 15 30 25 15 30"},
        [BLITREF_WRAP_MIRROR] = {"20 10 10 20 40 40 20", "15 10 15 30 40 30 15"},
        [BLITREF_WRAP_BORDER] = {"100 100 10 20 40 100 100", "100 55 15 30 70 100 100"},
        [BLITREF_WRAP_LEGACY_CLAMP] = {"10 10 10 20 40 40 40", "55 55 15 30 70 70 70"}};
    blitref_texture *texture = greys((const uint8_t[]){10, 20, 40}, 3, (blitref_texture_desc){0});
    for (blitref_wrap_mode wrap = BLITREF_WRAP_CLAMP; wrap <= BLITREF_WRAP_LEGACY_CLAMP; wrap++) {
        blitref_quad quad = {
            texture,
            7,
            1,
            in_place,
            white,
            .source = {-2, 0, 7, 1},
            .state = {BLITREF_FILTER_NEAREST, .sampler = {wrap, .border_color = {100, 0, 0, 255}}}};
        expect_row(quad, 7, cpu, rows[wrap][0]);
        quad.state.filter = BLITREF_FILTER_BILINEAR;
        quad.source.x += 0.5;
        expect_row(quad, 7, cpu, rows[wrap][1]);
    }
    blitref_texture_free(texture);
}

PATH_TEST(mipmaps_are_chosen_mixed_and_generated) {
    static const uint8_t levels[] = {0, 0, 0, 0};
    const blitref_image given[] = {{(uint8_t[]){100, 0, 0, 100, 0, 0}, 2, 1, 0, BLITREF_RGB},
                                   {(uint8_t[]){200, 0, 0}, 1, 1, 0, BLITREF_RGB}};
    blitref_texture *texture = greys(levels, 4, (blitref_texture_desc){.mipmaps = given, .mipmap_count = 2});
    blitref_quad quad = {texture, .transform = {.xx = 0.5, .yy = 1}, .color = white};
    expect_row(quad, 1, cpu, "0");
    quad.state.sampler.mip_filter = BLITREF_MIP_LINEAR;
    expect_row(quad, 1, cpu, "100");
    quad.state.sampler.lod_bias = 0.25F;
    expect_row(quad, 1, cpu, "125");
    quad.state.sampler.mip_filter = BLITREF_MIP_NEAREST;
    expect_row(quad, 1, cpu, "100");
    blitref_texture_free(texture);
    quad.texture = texture =
        greys((const uint8_t[]){0, 50, 100, 201}, 4, (blitref_texture_desc){.generate_mipmaps = true});
    expect_row(quad, 2, cpu, "25 151");
    quad.state.sampler = (blitref_sampler_state){.min_filter = BLITREF_FILTER_NEAREST};
    expect_row(quad, 2, cpu, "50 201");
    blitref_texture_free(texture);
}

/* Half of white's light is 188 in sRGB, and 128 in sRGB is 55 of 255 in light. */
PATH_TEST(srgb_is_filtered_and_blended_as_light) {
    blitref_texture *texture = greys((const uint8_t[]){0, 255}, 2, (blitref_texture_desc){0});
    expect_row((blitref_quad){texture, .transform = {.xx = 0.5, .yy = 1}, .color = white,
                              .state.srgb = {true, true, true}},
               1, cpu, "188");
    expect_row((blitref_quad){NULL, 1, 1, in_place, {255, 255, 255, 128}, .state.srgb.target = true}, 1, cpu,
               "188");
    expect_row((blitref_quad){NULL, 1, 1, in_place, {128, 0, 0, 255}, .state.srgb.color = true}, 1, cpu,
               "55");
    blitref_texture_free(texture);
}

PATH_TEST(a_target_has_few_bits_and_a_write_mask) {
    blitref_quad quads[] = {{NULL, 2, 1, in_place, {100, 0, 0, 255}},
                            {NULL, 1, 1, in_place, white, .state.unwritten = BLITREF_CHANNEL_RED}};
    expect_list(&(blitref_draw_list){3, 1, {30, 0, 0, 255}, .quads = quads, .count = 2, .bits = {5, 6, 5}},
                cpu, "99 99 33");
}

static void stripes(const void *context, const blitref_shader_input *in, blitref_shader_output *out) {
    const blitref_lookup at = {in->x % 2 ? 0.75 : 0.25, 0.5, .wants_bounds = in->wants_bounds};
    out->color = blitref_texture_lookup(context, &(blitref_state){0}, &at);
    out->discard = in->x == 2;
}

PATH_TEST(a_shader_samples_a_pass) {
    blitref_quad veil = {NULL, 1, 1, in_place, {200, 0, 0, 100}};
    const blitref_draw_list first = {2, 1, {50, 0, 0, 255}, .quads = &veil, .count = 1};
    blitref_texture *texture;
    assert_ok(blitref_draw_pass(&first, &(blitref_pass_options){{cpu}, .bounds = true}, &texture, &err));
    blitref_quad quad = {NULL, 4, 1, in_place, white, .shader = &(blitref_shader){stripes, texture}};
    expect_row(quad, 4, cpu, "108 50 0 50");

    /* The veil may have been rounded up, and the pass remembers that; the bare background may not. */
    uint8_t seen[] = {109, 0, 0, 255, 50, 0, 0, 255, 0, 0, 0, 255, 50, 0, 0, 255};
    const blitref_draw_list second = {4, 1, black, .quads = &quad, .count = 1};
    assert_int_equal(test_outside_bounds(&second, &(blitref_image){seen, 4, 1}).count, 0);
    seen[4]++;
    assert_int_equal(test_outside_bounds(&second, &(blitref_image){seen, 4, 1}).count, 1);
    blitref_texture_free(texture);
}

static void expect_refused(blitref_quad quad, blitref_status status, const char *part) {
    uint8_t pixels[4 * 4 * 4] = {7};
    quad.transform = in_place;
    assert_fails(blitref_draw(&(blitref_draw_list){4, 4, .quads = &quad, .count = 1},
                              &(blitref_image){pixels, 4, 4}, NULL, &err),
                 status, part);
    assert_int_equal(pixels[0], 7);
}

TEST(bad_draws_are_refused) {
    blitref_texture *texture = greys((const uint8_t[]){0, 0}, 2, (blitref_texture_desc){0}), *made;
    const blitref_vertex far[] = {{0, 0}, {3, 0, 1e9}, {0, 3}}, lost[] = {{0, 0}, {NAN, 0}, {0, 3}};
    expect_refused((blitref_quad){.mesh = {far, 2}}, BLITREF_ERR_ARGUMENT, "not a multiple of 3");
    expect_refused((blitref_quad){.mesh = {far, 3, 7}}, BLITREF_ERR_ARGUMENT, "primitive 7");
    expect_refused((blitref_quad){.mesh = {far, 3, .size = -1}}, BLITREF_ERR_ARGUMENT, "size is -1");
    expect_refused((blitref_quad){.mesh = {far, BLITREF_MESH_VERTICES + 2}}, BLITREF_ERR_LIMIT,
                   "the limit is");
    expect_refused((blitref_quad){.mesh = {lost, 3}}, BLITREF_ERR_LIMIT, "a corner is not within");
    expect_refused((blitref_quad){texture, .mesh = {far, 3}}, BLITREF_ERR_LIMIT, "texture position");
    expect_refused((blitref_quad){texture, 2, 2, .source = {0, 0, INFINITY, 1}}, BLITREF_ERR_LIMIT,
                   "texture position");
    expect_refused((blitref_quad){NULL, 2, 2, .tilt_x = -1}, BLITREF_ERR_LIMIT, "behind the eye");
    expect_refused((blitref_quad){.state.sampler.wrap_v = 9}, BLITREF_ERR_ARGUMENT, "wrap mode");
    expect_refused((blitref_quad){.state.sampler.lod_bias = NAN}, BLITREF_ERR_ARGUMENT, "lod_bias");
    expect_refused((blitref_quad){.shader = &(blitref_shader){0}}, BLITREF_ERR_ARGUMENT, "nothing to run");
    assert_fails(blitref_draw_pass(&(blitref_draw_list){1, 1, .bits = {9}}, NULL, &made, &err),
                 BLITREF_ERR_ARGUMENT, "8 bits");

    const blitref_picture *picture = blitref_texture_describe(texture).picture;
    const blitref_image *image = &picture->image;
    assert_fails(blitref_texture_create(&(blitref_texture_desc){picture, .mipmaps = image, .mipmap_count = 1},
                                        &made, &err),
                 BLITREF_ERR_ARGUMENT, "must be 1x1");
    assert_fails(blitref_texture_create(&(blitref_texture_desc){picture, .mipmaps = image, .mipmap_count = 2},
                                        &made, &err),
                 BLITREF_ERR_ARGUMENT, "up to 1");
    assert_fails(blitref_texture_create(&(blitref_texture_desc){picture, .low = image}, &made, &err),
                 BLITREF_ERR_ARGUMENT, "or neither");
    blitref_texture_free(texture);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        ON_ALL_PATHS(triangles_that_share_edges_neither_overlap_nor_leave_a_gap),
        ON_ALL_PATHS(colours_are_interpolated_and_clipped),
        ON_ALL_PATHS(perspective_is_corrected),
        cmocka_unit_test(perspective_stays_precise_over_a_deep_floor),
        ON_ALL_PATHS(a_line_has_its_first_pixel_and_not_its_last),
        ON_ALL_PATHS(each_wrap_mode),
        ON_ALL_PATHS(mipmaps_are_chosen_mixed_and_generated),
        ON_ALL_PATHS(srgb_is_filtered_and_blended_as_light),
        ON_ALL_PATHS(a_target_has_few_bits_and_a_write_mask),
        ON_ALL_PATHS(a_shader_samples_a_pass),
        cmocka_unit_test(bad_draws_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
