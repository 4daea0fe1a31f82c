/* The features that decide what colour a pixel gets. */
#include "evidence/receipt/features.h"

#include "raster/state.h"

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

static bool uses_direct3d(const blitref_usage *u) {
    return u->scene.api != BLITREF_D3D_NONE;
}

/* Each API: with its defaults, blending, testing alpha, and keyed where it has keys. */
enum { D3D_SETTINGS = 4, D3D_CASES = D3D_SETTINGS * (BLITREF_D3D_API_COUNT - 1) };

static void show_direct3d(blitref_specimen *s, int32_t n) {
    static const struct {
        const char *name;
        uint32_t value;
    } settings[D3D_SETTINGS][3] = {{{0}},
                                   {{"ALPHABLENDENABLE", 1}, {"SRCBLEND", 5}, {"DESTBLEND", 6}},
                                   {{"ALPHATESTENABLE", 1}, {"ALPHAFUNC", 5}, {"ALPHAREF", 127}},
                                   {{"COLORKEYENABLE", 1}}};
    s->scene.api = (blitref_d3d_api)(1 + n / D3D_SETTINGS);
    const bool keyed = n % D3D_SETTINGS == D3D_SETTINGS - 1;
    if (keyed && s->scene.api > BLITREF_DX7)
        return;
    s->translucent = !keyed;
    s->sprite.texture.key.kind = keyed ? BLITREF_KEY_INDEX : BLITREF_KEY_NONE;
    s->keys[2].pose.color = (blitref_color){200, 131, 77, 150};
    s->element.states = &s->states;
    for (size_t i = 0; i < 3 && settings[n % D3D_SETTINGS][i].name; i++)
        blitref_d3d_set(&s->states, settings[n % D3D_SETTINGS][i].name, settings[n % D3D_SETTINGS][i].value,
                        NULL);
}

const blitref_feature blitref_pixel_features[] = {
    {"blend-over", uses_over, show_over, BLITREF_OR_ROUND, 2},
    {"blend-add", uses_add, show_add, BLITREF_OR_ROUND, 2},
    {"blend-factors", uses_factors, show_factors, BLITREF_OR_ROUND, FACTOR_CASES},
    {"alpha", uses_alpha, show_alpha, BLITREF_OR_ROUND, 2},
    {"tint", uses_tint, show_tint, BLITREF_OR_ROUND},
    {"color-key", uses_color_key, show_color_key, BLITREF_OR_NEAREST, 2 * (BLITREF_KEYING_IGNORE + 1)},
    {"stages", uses_stages, show_stages, BLITREF_OR_ROUND, 2 * BLITREF_STAGE_LERP},
    {"alpha-test", uses_alpha_test, show_alpha_test, BLITREF_ONE_WAY, BLITREF_COMPARE_ALWAYS},
    {"depth-test", uses_depth_test, show_depth_test, BLITREF_ONE_WAY, 2 * BLITREF_COMPARE_ALWAYS},
    {"target-alpha", uses_target_alpha, show_target_alpha, BLITREF_OR_ROUND, 2},
    {"direct3d", uses_direct3d, show_direct3d, BLITREF_ONE_WAY, D3D_CASES},
    {0},
};
