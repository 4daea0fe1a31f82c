/* Stages that are respelt for the vector kernels draw what the plain pipeline draws. */
#include "support/check.h"
#include "support/random.h"

#include "raster/plan.h"

enum { SIDE = 20, TEXELS = SIDE * SIDE };

static blitref_texture *random_texture(test_rng *rng, bool opaque, bool keyed) {
    blitref_error err;
    blitref_color palette[4];
    uint8_t bytes[TEXELS];
    test_fill(rng, (uint8_t *)palette, sizeof palette);
    for (size_t i = 0; i < TEXELS; i++)
        bytes[i] = (uint8_t)test_below(rng, 4);
    blitref_picture picture;
    blitref_texture *texture = NULL;
    assert_ok(blitref_picture_from_texels(
        &(blitref_texels){bytes, SIDE, SIDE, 0, {8, 8}, palette, 4, !opaque}, &picture, &err));
    assert_ok(blitref_texture_create(
        &(blitref_texture_desc){&picture, .key = {keyed ? BLITREF_KEY_INDEX : BLITREF_KEY_NONE, 1}}, &texture,
        &err));
    blitref_picture_free(&picture);
    return texture;
}

static blitref_combiner random_product(test_rng *rng) {
    blitref_combiner combiner = {(blitref_stage_op)(BLITREF_STAGE_SELECT_ARG1 + test_below(rng, 3))};
    for (size_t i = 1; i < 3; i++)
        combiner.args[i] = (uint8_t)((test_below(rng, 2) ? BLITREF_ARG_TEXTURE : test_below(rng, 5)) |
                                     (test_below(rng, 4) ? 0 : test_below(rng, 4) << 4));
    return combiner;
}

static bool takes_vector_path(const blitref_draw_list *list) {
    blitref_error err;
    blitref_plan plan = {0};
    assert_ok(blitref_plan_fill(&plan, list, (blitref_box){0, 0, SIDE, SIDE}, false, &err));
    const bool vector = plan.boxes[0].width > 0 && plan.items[0].route != BLITREF_ROUTE_PLAIN;
    blitref_plan_free(&plan);
    return vector;
}

TEST(folded_stages_draw_the_same) {
    blitref_error err;
    for (uint64_t seed = 0; seed < 3000; seed++) {
        test_rng rng = test_rng_from(seed);
        blitref_texture *texture = seed % 5 ? random_texture(&rng, seed % 2, seed % 3 == 0) : NULL;
        blitref_quad quad = {texture,
                             SIDE,
                             SIDE,
                             {1, 0, 0.25, 0, 1, 0},
                             .state = {(blitref_filter)test_below(&rng, 3),
                                       (blitref_keying)test_below(&rng, 3),
                                       {{random_product(&rng), random_product(&rng)}}}};
        test_fill(&rng, (uint8_t *)&quad.color, 4);
        test_fill(&rng, (uint8_t *)&quad.state.texture_factor, 4);
        test_fill(&rng, (uint8_t *)&quad.state.specular, 4);
        if (test_below(&rng, 2))
            quad.state.blend.color = (blitref_equation){BLITREF_FACTOR_ONE, BLITREF_FACTOR_ZERO};
        const blitref_draw_list list = {
            SIDE,  SIDE, {30, 90, 200, 77}, test_below(&rng, 2), (blitref_arithmetic)test_below(&rng, 2),
            &quad, 1};
        uint8_t pixels[2][4 * TEXELS];
        for (size_t i = 0; i < 2; i++)
            assert_ok(blitref_draw(&list, &(blitref_image){pixels[i], SIDE, SIDE},
                                   &(blitref_draw_options){{i ? BLITREF_CPU_AUTO : BLITREF_CPU_SCALAR, 1}},
                                   &err));
        if (memcmp(pixels[0], pixels[1], sizeof pixels[0]) != 0)
            test_fail("seed %d", (int)seed);
        blitref_texture_free(texture);
    }
}

TEST(keyed_palettes_with_default_stages_take_the_vector_path) {
    blitref_error err;
    test_rng rng = test_rng_from(1);
    blitref_texture *texture = random_texture(&rng, true, true);
    for (blitref_d3d_api api = BLITREF_DX5; api <= BLITREF_DX7; api++) {
        blitref_d3d_states states = {0};
        assert_ok(blitref_d3d_set(&states, "COLORKEYENABLE", 1, &err));
        assert_ok(blitref_d3d_set(&states, "ALPHATESTENABLE", 1, &err));
        assert_ok(blitref_d3d_set(&states, "ALPHAFUNC", BLITREF_COMPARE_GREATER, &err));
        blitref_scene *scene;
        blitref_draw_list list = {0};
        assert_ok(blitref_scene_create(&(blitref_scene_desc){SIDE, SIDE, .api = api}, &scene, &err));
        assert_ok(blitref_scene_add_sprite(
            scene, &(blitref_sprite_desc){.texture = blitref_texture_describe(texture)}, NULL, &err));
        assert_ok(blitref_scene_add_element(scene, &(blitref_element_desc){.sprite = 1, .states = &states},
                                            NULL, &err));
        assert_ok(blitref_scene_draw_list(scene, 0, &list, &err));
        assert_true(takes_vector_path(&list));
        blitref_draw_list_free(&list);
        blitref_scene_free(scene);
    }
    blitref_texture_free(texture);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(folded_stages_draw_the_same),
        cmocka_unit_test(keyed_palettes_with_default_stages_take_the_vector_path)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
