/* The bounds allow each stated precision and not half as much again. The figures are written out here, so
 * that doubling or halving one in raster/bounds/precision.h fails. */
#include "support/images.h"

static const blitref_color white = {255, 255, 255, 255}, black = {0, 0, 0, 255};
static const blitref_transform in_place = {.xx = 1, .yy = 1};
static const double inside = 0.75, outside = 1.5; /* times a precision */

/* Whether a correct GPU may show this grey on a canvas of one pixel. */
static bool allows(blitref_quad quad, uint8_t grey) {
    const blitref_draw_list list = {1, 1, black, .quads = &quad, .count = 1};
    return test_outside_bounds(&list, &(blitref_image){(uint8_t[]){grey, grey, grey, 255}, 1, 1}).count == 0;
}

/* Black and white, with a mipmap of white. */
static blitref_texture *two_texels(void) {
    blitref_color texels[] = {black, white};
    const blitref_texture_desc desc = {&(blitref_picture){{(uint8_t *)texels, 2, 1}},
                                       .mipmaps = &(blitref_image){(uint8_t *)&texels[1], 1, 1},
                                       .mipmap_count = 1};
    blitref_texture *texture;
    blitref_error err;
    assert_ok(blitref_texture_create(&desc, &texture, &err));
    return texture;
}

static bool edge_may_miss(double past_centre, bool as_triangle) {
    const double x = 0.5 + past_centre;
    const blitref_vertex corners[] = {
        {x, -9, .color = white}, {x, 9, .color = white}, {-9, 0, .color = white}};
    return allows((blitref_quad){NULL, x, 1, in_place, white, .mesh = {as_triangle ? corners : NULL, 3}}, 0);
}

TEST(a_corner_may_be_a_256th_of_a_pixel_off) {
    for (int32_t as_triangle = 0; as_triangle < 2; as_triangle++) {
        assert_true(edge_may_miss(inside / 256, as_triangle));
        assert_false(edge_may_miss(outside / 256, as_triangle));
    }
}

/* Enlarged so far that the corners' play is nothing in texels. */
static blitref_quad sampling_at(const blitref_texture *texture, double u, blitref_filter filter,
                                blitref_wrap_mode wrap) {
    return (blitref_quad){texture, .transform = {100, 0, 0.5 - 100 * u, 0, 100, -49.5}, .color = white,
                          .state = {filter, .sampler.wrap_u = wrap}};
}

TEST(a_sample_may_be_a_256th_of_a_texel_off) {
    blitref_texture *texture = two_texels();
    for (blitref_wrap_mode wrap = BLITREF_WRAP_DEFAULT; wrap <= BLITREF_WRAP_REPEAT; wrap++) {
        assert_true(allows(sampling_at(texture, 1 + inside / 256, BLITREF_FILTER_NEAREST, wrap), 0));
        assert_false(allows(sampling_at(texture, 1 + outside / 256, BLITREF_FILTER_NEAREST, wrap), 0));
        /* 127.5, with a level for the weight and a level for the rounding. */
        for (uint8_t grey = 120; grey < 135; grey++)
            assert_int_equal(allows(sampling_at(texture, 1, BLITREF_FILTER_BILINEAR, wrap), grey),
                             grey >= 125 && grey <= 129);
    }
    blitref_texture_free(texture);
}

/* The mipmap takes over at a level of detail of a half. */
TEST(a_level_of_detail_may_be_an_eighth_off) {
    blitref_texture *texture = two_texels();
    blitref_quad quad = {texture, .transform = in_place, .color = white,
                         .state.sampler.mip_filter = BLITREF_MIP_NEAREST};
    quad.state.sampler.lod_bias = (float)(0.5 + inside / 8);
    assert_true(allows(quad, 0));
    quad.state.sampler.lod_bias = (float)(0.5 + outside / 8);
    assert_false(allows(quad, 0));
    blitref_texture_free(texture);
}

TEST(a_vertex_colour_may_be_half_a_level_off) {
    const blitref_color grey = {100, 100, 100, 255};
    const blitref_quad quad = {
        NULL, 3, 3, in_place, white, .shaded = true, .corners = {grey, grey, grey, grey}};
    for (uint8_t seen = 95; seen < 105; seen++)
        assert_int_equal(allows(quad, seen), seen >= 99 && seen <= 101);
}

/* The diagonal of a square passes through the pixel's centre. */
TEST(just_one_of_two_triangles_covers_their_shared_edge) {
    const blitref_quad quad = {NULL,
                               1,
                               1,
                               in_place,
                               {100, 100, 100, 255},
                               .state.blend = blitref_blend_add(),
                               .shaded = true,
                               .corners = {white, white, white, white}};
    assert_true(allows(quad, 100));
    assert_false(allows(quad, 0));
    assert_false(allows(quad, 200));
}

TEST(a_level_line_may_end_half_a_pixel_off) {
    blitref_vertex ends[] = {{-9, 0.5, .color = white}, {0.5 + inside / 2, 0.5, .color = white}};
    const blitref_quad quad = {.transform = in_place, .color = white, .mesh = {ends, 2, BLITREF_LINES}};
    assert_true(allows(quad, 0));
    ends[1].x = 0.5 + outside / 2;
    assert_false(allows(quad, 0));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_corner_may_be_a_256th_of_a_pixel_off),
        cmocka_unit_test(a_sample_may_be_a_256th_of_a_texel_off),
        cmocka_unit_test(a_level_of_detail_may_be_an_eighth_off),
        cmocka_unit_test(a_vertex_colour_may_be_half_a_level_off),
        cmocka_unit_test(just_one_of_two_triangles_covers_their_shared_edge),
        cmocka_unit_test(a_level_line_may_end_half_a_pixel_off),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
