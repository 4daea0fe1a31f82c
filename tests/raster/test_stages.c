/* Stages and depth tests, respelt or not, draw on the vector kernels what the plain pipeline draws. */
#include "support/check.h"
#include "support/random.h"

#include "raster/fold.h"
#include "raster/state.h"

enum { SIDE = 20, TEXELS = SIDE * SIDE };

static uint32_t below(test_rng *rng, int32_t count) {
    return (uint32_t)test_between(rng, 0, count - 1);
}

static blitref_texture *random_texture(test_rng *rng, bool opaque, bool keyed) {
    blitref_error err;
    blitref_color palette[4];
    uint8_t bytes[TEXELS];
    test_fill(rng, (uint8_t *)palette, sizeof palette);
    for (size_t i = 0; i < TEXELS; i++)
        bytes[i] = (uint8_t)below(rng, 4);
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
    blitref_combiner combiner = {(blitref_stage_op)(BLITREF_STAGE_SELECT_ARG1 + below(rng, 3))};
    for (size_t i = 1; i < 3; i++) {
        combiner.args[i] = (uint8_t)(below(rng, 2) ? BLITREF_ARG_TEXTURE : below(rng, 5));
        combiner.args[i] |= (uint8_t)(below(rng, 4) ? 0 : below(rng, 4) << 4);
    }
    return combiner;
}

static void assert_same_as_plain(const blitref_draw_list *list, uint64_t seed) {
    blitref_error err;
    uint8_t pixels[2][4 * TEXELS];
    for (blitref_cpu cpu = BLITREF_CPU_SCALAR; cpu <= BLITREF_CPU_NEON; cpu++) {
        if (!blitref_cpu_available(cpu))
            continue;
        const bool vector = cpu != BLITREF_CPU_SCALAR;
        assert_ok(blitref_draw(list, &(blitref_image){pixels[vector], SIDE, SIDE},
                               &(blitref_draw_options){{cpu, 1}}, &err));
        if (vector && memcmp(pixels[0], pixels[1], sizeof pixels[0]) != 0)
            test_fail("%s, seed %d", blitref_cpu_name(cpu), (int)seed);
    }
}

TEST(folded_stages_draw_the_same) {
    for (uint64_t seed = 0; seed < 3000; seed++) {
        test_rng rng = {seed};
        blitref_texture *texture = seed % 5 ? random_texture(&rng, seed % 2, seed % 3 == 0) : NULL;
        blitref_quad quad = {texture, SIDE, SIDE, {1, 0, 0.25, 0, 1, 0}};
        quad.state.filter = below(&rng, 3);
        quad.state.keying = below(&rng, 3);
        quad.state.stages[0].color = random_product(&rng);
        quad.state.stages[0].alpha = random_product(&rng);
        test_fill(&rng, (uint8_t *)&quad.color, 4);
        test_fill(&rng, (uint8_t *)&quad.state.texture_factor, 4);
        test_fill(&rng, (uint8_t *)&quad.state.specular, 4);
        if (below(&rng, 2))
            quad.state.blend.color = (blitref_equation){BLITREF_FACTOR_ONE, BLITREF_FACTOR_ZERO};
        const blitref_draw_list list = {SIDE, SIDE, {30, 90, 200, 77}, seed % 7 < 3, seed % 11 < 5, &quad, 1};
        assert_same_as_plain(&list, seed);
        blitref_texture_free(texture);
    }
}

static blitref_combiner random_combiner(test_rng *rng) {
    blitref_combiner combiner = random_product(rng);
    combiner.args[0] = (uint8_t)below(rng, 5);
    combiner.op = 1 + below(rng, BLITREF_STAGE_MODULATE_MASK);
    const bool unnamed = combiner.op == 17 || combiner.op == 22 || combiner.op == 23;
    combiner.op = unnamed ? BLITREF_STAGE_DISABLE : combiner.op;
    return combiner;
}

TEST(any_stages_and_depth_draw_the_same) {
    for (uint64_t seed = 0; seed < 5000; seed++) {
        test_rng rng = {seed};
        blitref_texture *texture = random_texture(&rng, seed % 2, seed % 3);
        blitref_quad quads[3];
        for (blitref_quad *quad = quads; quad < quads + 3; quad++) {
            *quad = (blitref_quad){below(&rng, 5) ? texture : NULL, SIDE, 9, {1, 0, 0, 0, 1, 0}};
            quad->transform.x = below(&rng, 12) / 2.0;
            quad->transform.xy = below(&rng, 3) ? 0 : 0.4;
            quad->z = (float)below(&rng, 3) / 2;
            test_fill(&rng, (uint8_t *)&quad->color, 4);
            test_fill(&rng, (uint8_t *)&quad->state.texture_factor, 4);
            quad->state.filter = below(&rng, 3);
            quad->state.keying = below(&rng, 3);
            quad->state.alpha_test = below(&rng, 2) ? BLITREF_COMPARE_OFF : below(&rng, 9);
            quad->state.alpha_reference = test_byte(&rng);
            quad->state.depth_test = below(&rng, 9);
            quad->state.depth_write = below(&rng, 3);
            const blitref_blend blends[] = {blitref_blend_over(),
                                            blitref_blend_add(),
                                            {{BLITREF_FACTOR_SRC_ALPHA, BLITREF_FACTOR_INV_SRC_ALPHA}},
                                            {{BLITREF_FACTOR_DEST_COLOR, BLITREF_FACTOR_ZERO}}};
            quad->state.blend = blends[below(&rng, 4)];
            for (uint32_t i = 0, count = below(&rng, 3); i < count; i++) {
                quad->state.stages[i].color = random_combiner(&rng);
                quad->state.stages[i].alpha = random_combiner(&rng);
            }
        }
        assert_same_as_plain(
            &(blitref_draw_list){SIDE, SIDE, {30, 90, 200, 77}, seed % 7 < 3, seed % 11 < 5, quads, 3}, seed);
        blitref_texture_free(texture);
    }
}

TEST(a_quad_shrunk_past_256_times_draws_the_same) {
    enum { LONG = 4000, SHORT = 8 };
    static uint8_t texels[4 * LONG * SHORT];
    blitref_error err;
    test_rng rng = {1};
    test_fill(&rng, texels, sizeof texels);
    for (uint64_t seed = 0; seed < 200; seed++) {
        const bool wide = seed % 2;
        blitref_texture *texture;
        assert_ok(blitref_texture_create(
            &(blitref_texture_desc){&(blitref_picture){{texels, wide ? LONG : SHORT, wide ? SHORT : LONG}}},
            &texture, &err));
        const double shrunk = test_real(&rng, -1, 1) / 257, shear = below(&rng, 2) * shrunk / 3;
        blitref_quad quad = {texture, .color = {255, 200, 255, 255}, .state.filter = 1 + below(&rng, 2)};
        quad.transform = wide ? (blitref_transform){shrunk, 0, 10, shear, 2.5, 0}
                              : (blitref_transform){2.5, shear, 0, 0, shrunk, 10};
        quad.state.stages[0].color = seed % 3 ? (blitref_combiner){0} : random_combiner(&rng);
        assert_same_as_plain(&(blitref_draw_list){SIDE, SIDE, .quads = &quad, .count = 1}, seed);
        blitref_texture_free(texture);
    }
}

TEST(a_depth_test_is_left_out_only_if_it_cannot_fail) {
    int32_t left_out = 0;
    for (uint64_t seed = 0; seed < 3000; seed++) {
        test_rng rng = {seed};
        blitref_quad quads[4];
        for (size_t i = 0; i < 4; i++) {
            quads[i] =
                (blitref_quad){NULL, 2, 1, {1, 0, below(&rng, 4), 0, 1, 0}, {(uint8_t)(60 * i), 9, 9, 128}};
            quads[i].z = (float)below(&rng, 3) / 2;
            quads[i].state.depth_test = below(&rng, 2) ? BLITREF_COMPARE_ALWAYS : below(&rng, 9);
            quads[i].state.depth_write = below(&rng, 2);
        }
        const blitref_draw_list list = {SIDE, SIDE, .quads = quads, .count = 4};
        assert_same_as_plain(&list, seed);
        left_out += !blitref_depth_may_reject(&list);
    }
    assert_in_range(left_out, 300, 2700);
}

TEST(default_stages_fold) {
    blitref_error err;
    test_rng rng = {1};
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
        blitref_quad_fold_stages(&list.quads[0]);
        assert_true(blitref_state_modulates(&list.quads[0].state));
        blitref_draw_list_free(&list);
        blitref_scene_free(scene);
    }
    blitref_texture_free(texture);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(folded_stages_draw_the_same),
                                       cmocka_unit_test(a_depth_test_is_left_out_only_if_it_cannot_fail),
                                       cmocka_unit_test(any_stages_and_depth_draw_the_same),
                                       cmocka_unit_test(a_quad_shrunk_past_256_times_draws_the_same),
                                       cmocka_unit_test(default_stages_fold)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
