#include "support/random_scene.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_SIDE = 150, MOST_KEYS = 3 };

void test_require(blitref_status status, const blitref_error *err) {
    if (status == BLITREF_OK)
        return;
    fprintf(stderr, "%s\n", err->message);
    abort();
}

blitref_color test_random_color(test_rng *rng) {
    blitref_color color;
    test_fill(rng, (uint8_t *)&color, sizeof color);
    return color;
}

/* Noise, opaque, stripes of clear and opaque, or one blob: each takes other shortcuts. */
static void shape_alpha(test_rng *rng, blitref_color *texels, int32_t width, int32_t height) {
    const int32_t shape = test_between(rng, 0, 3);
    const int32_t centre_x = test_between(rng, 0, width), centre_y = test_between(rng, 0, height),
                  radius = test_between(rng, 0, 20);
    int32_t stripe = 0, left = 0;
    for (int32_t i = 0; i < width * height; i++, left--) {
        if (left == 0) {
            stripe = test_between(rng, 0, 2);
            left = test_between(rng, 1, 130);
        }
        if (shape == 1 || (shape == 2 && stripe == 1))
            texels[i].a = 255;
        if ((shape == 2 && stripe == 0) ||
            (shape == 3 && abs(i % width - centre_x) + abs(i / width - centre_y) > radius))
            texels[i].a = 0;
    }
}

static void add_sprite(test_rng *rng, blitref_scene *scene) {
    static blitref_color texels[MOST_SIDE * 40];
    static uint8_t indices[MOST_SIDE * 40];
    const int32_t width = test_between(rng, 1, test_one_in(rng, 3) ? MOST_SIDE : 24),
                  height = test_between(rng, 1, 40);
    test_fill(rng, (uint8_t *)texels, (size_t)(width * height) * sizeof *texels);
    test_fill(rng, indices, (size_t)width * (size_t)height);
    shape_alpha(rng, texels, width, height);
    const blitref_picture picture = {.image = {(uint8_t *)texels, width, height}, .indices = indices};
    blitref_sprite_desc desc = {.texture.picture = &picture};
    if (test_one_in(rng, 4))
        desc.texture.key = (blitref_color_key){BLITREF_KEY_INDEX, 127};
    desc.texture.border = test_one_in(rng, 8) ? BLITREF_BORDER_WRAP : BLITREF_BORDER_CLAMP;
    desc.blend = test_one_in(rng, 3) ? blitref_blend_add() : blitref_blend_over();
    blitref_error err;
    test_require(blitref_scene_add_sprite(scene, &desc, NULL, &err), &err);
}

static blitref_equation random_equation(test_rng *rng) {
    blitref_equation equation;
    equation.source =
        (blitref_factor)test_between(rng, BLITREF_FACTOR_ZERO, BLITREF_FACTOR_INV_CONSTANT_ALPHA);
    equation.destination =
        (blitref_factor)test_between(rng, BLITREF_FACTOR_ZERO, BLITREF_FACTOR_SRC_ALPHA_SAT);
    equation.op = (blitref_blend_op)test_between(rng, BLITREF_OP_ADD,
                                                 test_one_in(rng, 2) ? BLITREF_OP_ADD : BLITREF_OP_MAX);
    return equation;
}

blitref_state test_random_state(test_rng *rng) {
    blitref_state state = {.filter = (blitref_filter)test_between(rng, 0, BLITREF_FILTER_BILINEAR)};
    if (test_one_in(rng, 4))
        state.keying = (blitref_keying)test_between(rng, 0, BLITREF_KEYING_IGNORE);
    if (test_one_in(rng, 5)) {
        state.blend.color = random_equation(rng);
        state.blend.alpha = random_equation(rng);
        state.blend.premultiply = test_one_in(rng, 2);
        state.blend.constant = test_random_color(rng);
    }
    if (test_one_in(rng, 8)) {
        state.alpha_test = (blitref_compare)test_between(rng, 1, BLITREF_COMPARE_ALWAYS);
        state.alpha_reference = test_byte(rng);
    }
    if (test_one_in(rng, 30)) {
        state.depth_test = (blitref_compare)test_between(rng, 1, BLITREF_COMPARE_ALWAYS);
        state.depth_write = true;
    }
    return state;
}

double test_random_place(test_rng *rng, int32_t size) {
    const int32_t kind = test_between(rng, 0, 3);
    const double place = kind == 3 ? test_real(rng, -20, size) : test_between(rng, -20, size);
    return kind == 2 ? place + test_between(rng, 0, 3) / 4.0 : place;
}

static double random_scale(test_rng *rng) {
    static const double usual[] = {1, 1, -1, 0.5, 1.5, 2, 3, -1.5, 40, 0, 0.003};
    return test_one_in(rng, 2) ? test_real(rng, -3, 3)
                               : usual[test_between(rng, 0, sizeof usual / sizeof *usual - 1)];
}

static blitref_pose random_pose(test_rng *rng, int32_t width, int32_t height) {
    blitref_pose pose = blitref_pose_default();
    pose.x = test_random_place(rng, width / 2);
    pose.y = test_random_place(rng, height / 2);
    if (test_one_in(rng, 2)) {
        pose.scale_x = random_scale(rng);
        pose.scale_y = test_one_in(rng, 2) ? pose.scale_x : random_scale(rng);
    }
    if (test_one_in(rng, 3))
        pose.rotate = test_one_in(rng, 2) ? 45 * test_between(rng, -8, 8) : test_real(rng, -400, 400);
    if (test_one_in(rng, 4))
        pose.color = test_random_color(rng);
    else if (test_one_in(rng, 2))
        pose.color.a = test_byte(rng);
    return pose;
}

static uint32_t add_element(test_rng *rng, blitref_scene *scene, uint32_t parent, bool group) {
    const blitref_scene_desc canvas = blitref_scene_describe(scene);
    blitref_key keys[MOST_KEYS] = {{0}};
    blitref_element_desc desc = {.parent = parent, .keys = keys, .state = test_random_state(rng)};
    desc.kind = group                 ? BLITREF_ELEMENT_GROUP
                : test_one_in(rng, 6) ? BLITREF_ELEMENT_FILL
                                      : BLITREF_ELEMENT_SPRITE;
    if (desc.kind == BLITREF_ELEMENT_SPRITE)
        desc.sprite = (uint32_t)test_between(rng, 1, (int32_t)blitref_scene_sprite_count(scene));
    desc.width = test_between(rng, 0, 400) / 2.0;
    desc.height = test_between(rng, 0, 200) / 2.0;
    desc.pivot_x = test_between(rng, 0, 20) / 2.0;
    desc.pivot_y = test_between(rng, 0, 20) / 2.0;
    desc.loop = test_one_in(rng, 5) ? test_between(rng, 2, 7) : 0;
    desc.z = (float)test_between(rng, 0, 4) / 4;
    desc.key_count = (size_t)test_between(rng, 0, test_one_in(rng, 2) ? 1 : MOST_KEYS);
    for (size_t i = 0; i < desc.key_count; i++) {
        keys[i].t = (i ? keys[i - 1].t : 0) + test_between(rng, 0, 4);
        keys[i].pose = random_pose(rng, canvas.width, canvas.height);
    }
    uint32_t id = 0;
    blitref_error err;
    test_require(blitref_scene_add_element(scene, &desc, &id, &err), &err);
    return id;
}

blitref_scene *test_random_scene(uint64_t seed) {
    test_rng rng = {seed};
    blitref_scene_desc desc = {.length = TEST_SCENE_TICKS};
    desc.width = test_between(&rng, 1, MOST_SIDE);
    desc.height = test_between(&rng, 1, test_one_in(&rng, 8) ? MOST_SIDE : 40);
    desc.background = test_random_color(&rng);
    desc.target_alpha = test_one_in(&rng, 5);
    desc.arithmetic = test_one_in(&rng, 3) ? BLITREF_ROUND : BLITREF_TRUNCATE;
    blitref_scene *scene;
    blitref_error err;
    test_require(blitref_scene_create(&desc, &scene, &err), &err);
    for (int32_t count = test_between(&rng, 1, 3); count > 0; count--)
        add_sprite(&rng, scene);
    for (int32_t count = test_between(&rng, 1, 6); count > 0; count--) {
        const uint32_t group = test_one_in(&rng, 4) ? add_element(&rng, scene, 0, true) : 0;
        add_element(&rng, scene, group, false);
    }
    return scene;
}

uint64_t test_fold_list(uint64_t sum, const blitref_draw_list *list, blitref_cpu cpu) {
    static uint8_t pixels[4 * MOST_SIDE * MOST_SIDE];
    blitref_error err;
    test_require(blitref_draw(list, &(blitref_image){pixels, list->width, list->height},
                              &(blitref_draw_options){.engine.cpu = cpu}, &err),
                 &err);
    for (int32_t i = 0; i < 4 * list->width * list->height; i++)
        sum = (sum ^ pixels[i]) * 0x100000001b3;
    return sum;
}

uint64_t test_scene_checksum(uint64_t first_seed, uint64_t end_seed, blitref_cpu cpu) {
    uint64_t sum = TEST_FIRST_SUM;
    blitref_draw_list list = {0};
    blitref_error err;
    for (uint64_t seed = first_seed; seed < end_seed; seed++) {
        blitref_scene *scene = test_random_scene(seed);
        test_require(blitref_scene_draw_list(scene, (double)(seed % 31) / 3, &list, &err), &err);
        sum = test_fold_list(sum, &list, cpu);
        blitref_scene_free(scene);
    }
    blitref_draw_list_free(&list);
    return sum;
}
