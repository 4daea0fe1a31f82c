/* A change to a drawing below makes every receipt that names its feature stale. */
#include "evidence/receipt/features.h"

#include "raster/state.h"

#include <math.h>

static bool always(const blitref_usage *u) {
    (void)u;
    return true;
}

static void show_canvas(blitref_specimen *s, int32_t n) {
    s->keys[0].pose.x = s->keys[1].pose.x = s->keys[2].pose.x = 22 * n - 5; /* over each edge in turn */
}

static bool uses_fill(const blitref_usage *u) {
    return u->element->kind == BLITREF_ELEMENT_FILL;
}

static void show_fill(blitref_specimen *s, int32_t n) {
    s->element.kind = BLITREF_ELEMENT_FILL;
    s->element.sprite = 0;
    s->element.width = 9 + 0.25 * n;
    s->element.height = 7;
}

static bool blends(const blitref_usage *u, blitref_blend_kind kind) {
    return u->element->kind != BLITREF_ELEMENT_GROUP &&
           blitref_blend_classify(&u->element->state.blend) == kind;
}

static bool uses_over(const blitref_usage *u) {
    return blends(u, BLITREF_BLEND_OVER);
}

static bool uses_add(const blitref_usage *u) {
    return blends(u, BLITREF_BLEND_ADD);
}

static bool uses_factors(const blitref_usage *u) {
    return blends(u, BLITREF_BLEND_OTHER);
}

/* Each of the two common blends has two spellings. */
static void show_blend(blitref_specimen *s, int32_t n, blitref_blend blend, blitref_factor destination) {
    s->translucent = true;
    s->sprite.blend = n ? (blitref_blend){.color = {BLITREF_FACTOR_SRC_ALPHA, destination}} : blend;
}

static void show_over(blitref_specimen *s, int32_t n) {
    show_blend(s, n, blitref_blend_over(), BLITREF_FACTOR_INV_SRC_ALPHA);
}

static void show_add(blitref_specimen *s, int32_t n) {
    show_blend(s, n, blitref_blend_add(), BLITREF_FACTOR_ONE);
}

/* Every factor on each side, then every operation. */
enum { FACTORS = BLITREF_FACTOR_INV_CONSTANT_ALPHA, FACTOR_CASES = 2 * FACTORS + BLITREF_OP_MAX };

static void show_factors(blitref_specimen *s, int32_t n) {
    const blitref_factor factor = (blitref_factor)(1 + n % FACTORS);
    const bool sets_both =
        factor == BLITREF_FACTOR_BOTH_SRC_ALPHA || factor == BLITREF_FACTOR_BOTH_INV_SRC_ALPHA;
    blitref_equation equation = {BLITREF_FACTOR_SRC_COLOR, BLITREF_FACTOR_SRC_COLOR};
    if (n < FACTORS)
        equation.source = factor;
    else if (n < 2 * FACTORS && !sets_both)
        equation.destination = factor;
    else if (n >= 2 * FACTORS)
        equation.op = (blitref_blend_op)(1 + n - 2 * FACTORS);
    s->translucent = true;
    s->sprite.blend =
        (blitref_blend){.color = equation, .premultiply = n % 2, .constant = {201, 77, 140, 99}};
}

static bool uses_alpha(const blitref_usage *u) {
    return u->low.color.a < 255;
}

static void show_alpha(blitref_specimen *s, int32_t n) {
    s->translucent = n;
    s->keys[0].pose.color.a = 0;
    s->keys[2].pose.color.a = 212;
}

static bool uses_tint(const blitref_usage *u) {
    return u->low.color.r < 255 || u->low.color.g < 255 || u->low.color.b < 255;
}

static void show_tint(blitref_specimen *s, int32_t n) {
    s->keys[0].pose.color = (blitref_color){13, 200, (uint8_t)(97 + n), 255};
    s->keys[2].pose.color = (blitref_color){254, 128, 0, 255};
}

static bool uses_keys(const blitref_usage *u) {
    return u->element->key_count > 1;
}

/* Whole pixels at each time that is drawn; the second case has two keys at one time. */
static void show_keys(blitref_specimen *s, int32_t n) {
    s->keys[1].pose.x += 16;
    s->keys[2].pose.y += 12;
    s->keys[2].t = n ? s->keys[1].t : s->keys[2].t;
}

static bool uses_loop(const blitref_usage *u) {
    return u->element->loop > 0;
}

static void show_loop(blitref_specimen *s, int32_t n) {
    show_keys(s, 0);
    s->element.loop = 3 + 2.5 * n;
}

static bool uses_nesting(const blitref_usage *u) {
    return u->element->kind == BLITREF_ELEMENT_GROUP;
}

static void show_nesting(blitref_specimen *s, int32_t n) {
    s->nested = true;
    s->keys[1].pose.color = (blitref_color){200, 131, 77, n ? 150 : 255};
}

static bool uses_subpixel(const blitref_usage *u) {
    return u->low.x != u->high.x || u->low.y != u->high.y || u->low.x != floor(u->low.x) ||
           u->low.y != floor(u->low.y);
}

static void show_subpixel(blitref_specimen *s, int32_t n) {
    s->translucent = n;
    s->keys[1].pose.x += 0.5;
    s->keys[1].pose.y += 0.5;
    s->keys[2].pose.x += 1.37;
    s->keys[2].pose.y -= 0.71;
}

static bool uses_scale(const blitref_usage *u) {
    return u->low.scale_x != 1 || u->high.scale_x != 1 || u->low.scale_y != 1 || u->high.scale_y != 1;
}

static void show_scale(blitref_specimen *s, int32_t n) {
    s->element.pivot_x = s->element.pivot_y = 5.5 * n;
    s->keys[0].pose.scale_x = s->keys[0].pose.scale_y = 0.4;
    s->keys[1].pose.scale_x = s->keys[1].pose.scale_y = 1.5;
    s->keys[2].pose.scale_x = 2;
}

static bool uses_mirror(const blitref_usage *u) {
    return u->low.scale_x < 0 || u->low.scale_y < 0;
}

static void show_mirror(blitref_specimen *s, int32_t n) {
    s->element.pivot_x = s->element.pivot_y = 8 + 0.25 * n;
    s->keys[0].pose.scale_x = s->keys[1].pose.scale_x = -1;
    s->keys[1].pose.scale_y = s->keys[2].pose.scale_y = -1;
}

static bool uses_rotation(const blitref_usage *u) {
    return u->low.rotate != 0 || u->high.rotate != 0;
}

static void show_rotation(blitref_specimen *s, int32_t n) {
    s->element.pivot_x = 8 - 3.5 * n;
    s->element.pivot_y = 8;
    s->keys[0].pose.rotate = -30;
    s->keys[1].pose.rotate = 90;
    s->keys[2].pose.rotate = 405;
}

static bool uses_wrap(const blitref_usage *u) {
    return u->sprite && u->sprite->texture.border == BLITREF_BORDER_WRAP;
}

static void show_wrap(blitref_specimen *s, int32_t n) {
    show_subpixel(s, n);
    s->sprite.texture.border = BLITREF_BORDER_WRAP;
}

static bool uses_color_key(const blitref_usage *u) {
    return u->sprite && u->sprite->texture.key.kind != BLITREF_KEY_NONE;
}

/* By index and by colour, under each way of keying. Index 0 of the specimen is black. */
static void show_color_key(blitref_specimen *s, int32_t n) {
    s->sprite.texture.key.kind = n % 2 ? BLITREF_KEY_COLOR : BLITREF_KEY_INDEX;
    s->element.state.keying = (blitref_keying)(n / 2);
    s->keys[2].pose.x += 1;
}

static bool uses_stages(const blitref_usage *u) {
    return u->element->kind != BLITREF_ELEMENT_GROUP && !blitref_state_modulates(&u->element->state);
}

static void show_stages(blitref_specimen *s, int32_t n) {
    const int32_t op = 1 + n / 2;
    const bool gap =
        op == 17 || op == 22 || op == 23; /* Direct3D's numbers that blitref has no operation for */
    const uint8_t modifiers = n % 2 ? BLITREF_ARG_COMPLEMENT | BLITREF_ARG_ALPHA_REPLICATE : 0;
    const blitref_combiner combiner = {gap ? BLITREF_STAGE_ADD : (blitref_stage_op)op,
                                       {BLITREF_ARG_SPECULAR,
                                        n % 2 ? BLITREF_ARG_CURRENT : BLITREF_ARG_TEXTURE,
                                        BLITREF_ARG_TFACTOR | modifiers}};
    s->translucent = true;
    s->element.state.texture_factor = (blitref_color){180, 90, 33, 141};
    s->element.state.specular = (blitref_color){20, 60, 110, 7};
    s->element.state.stages[n % 2].color = combiner;
    if (op <= BLITREF_STAGE_BLEND_CURRENT_ALPHA)
        s->element.state.stages[n % 2].alpha = combiner;
}

static bool uses_alpha_test(const blitref_usage *u) {
    return u->element->state.alpha_test != BLITREF_COMPARE_OFF;
}

static void show_alpha_test(blitref_specimen *s, int32_t n) {
    s->translucent = true;
    s->element.state.alpha_test = (blitref_compare)(1 + n);
    s->element.state.alpha_reference = 128;
}

static bool uses_depth_test(const blitref_usage *u) {
    return u->element->state.depth_test != BLITREF_COMPARE_OFF;
}

/* The sprite is drawn twice, and the second meets the depth that the first left. */
static void show_depth_test(blitref_specimen *s, int32_t n) {
    s->element.state.depth_test = (blitref_compare)(1 + n / 2);
    s->element.state.depth_write = n % 2;
    s->element.z = 0.5F;
}

static bool uses_target_alpha(const blitref_usage *u) {
    return u->scene.target_alpha;
}

static void show_target_alpha(blitref_specimen *s, int32_t n) {
    s->scene.target_alpha = s->translucent = true;
    s->scene.background.a = 90;
    if (n)
        s->sprite.blend = (blitref_blend){.color = {BLITREF_FACTOR_DEST_ALPHA, BLITREF_FACTOR_INV_DEST_ALPHA},
                                          .alpha = {BLITREF_FACTOR_ONE, BLITREF_FACTOR_SRC_ALPHA}};
}

const blitref_feature blitref_features[] = {
    {"canvas", BLITREF_ONE_WAY, always, show_canvas, 2},
    {"fill", BLITREF_ONE_WAY, uses_fill, show_fill, 4},
    {"blend-over", BLITREF_OR_ROUND, uses_over, show_over, 2},
    {"blend-add", BLITREF_OR_ROUND, uses_add, show_add, 2},
    {"blend-factors", BLITREF_OR_ROUND, uses_factors, show_factors, FACTOR_CASES},
    {"alpha", BLITREF_OR_ROUND, uses_alpha, show_alpha, 2},
    {"tint", BLITREF_OR_ROUND, uses_tint, show_tint},
    {"keys", BLITREF_ONE_WAY, uses_keys, show_keys, 2},
    {"loop", BLITREF_ONE_WAY, uses_loop, show_loop, 2},
    {"nesting", BLITREF_OR_ROUND, uses_nesting, show_nesting, 2},
    {"subpixel", BLITREF_OR_NEAREST, uses_subpixel, show_subpixel, 2},
    {"scale", BLITREF_OR_NEAREST, uses_scale, show_scale, 2},
    {"mirror", BLITREF_OR_NEAREST, uses_mirror, show_mirror, 2},
    {"rotation", BLITREF_OR_NEAREST, uses_rotation, show_rotation, 2},
    {"wrap", BLITREF_ONE_WAY, uses_wrap, show_wrap},
    {"color-key", BLITREF_OR_NEAREST, uses_color_key, show_color_key, 2 * (BLITREF_KEYING_IGNORE + 1)},
    {"stages", BLITREF_OR_ROUND, uses_stages, show_stages, 2 * BLITREF_STAGE_LERP},
    {"alpha-test", BLITREF_ONE_WAY, uses_alpha_test, show_alpha_test, BLITREF_COMPARE_ALWAYS},
    {"depth-test", BLITREF_ONE_WAY, uses_depth_test, show_depth_test, 2 * BLITREF_COMPARE_ALWAYS},
    {"target-alpha", BLITREF_OR_ROUND, uses_target_alpha, show_target_alpha, 2},
};

const size_t blitref_feature_count = BLITREF_COUNT(blitref_features);
