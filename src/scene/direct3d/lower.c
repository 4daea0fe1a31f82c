#include "scene/direct3d/lower.h"

#include "base/image.h"
#include "raster/state.h"
#include "scene/assumptions.h"
#include "scene/direct3d/states.h"

#include <string.h>

typedef struct lowering {
    const blitref_d3d_draw *draw;
    blitref_d3d_api api;
    blitref_d3d_facts texture;
    bool palette_alpha; /* it is drawn */
    blitref_d3d_lowered out;
} lowering;

const char *blitref_d3d_reading(const blitref_scene_desc *scene, const blitref_d3d_lowered *lowered,
                                blitref_rule_id rule) {
    const blitref_assumption_id id = blitref_assumption_named(blitref_d3d_rule_of(rule)->assumption);
    blitref_readings readings = scene->assume;
    if (id == BLITREF_ASSUME_ALPHA_PALETTE_KEY && lowered->by_contract)
        readings.chosen[id] = (uint8_t)(scene->contract.alpha_palette_key[scene->api] + 1);
    return blitref_reading_is(&readings, id, "unknown") ? NULL : blitref_reading(&readings, id);
}

/* Records that `step` needs a reading of `rule`, and says whether that is `value`. */
static bool reach(lowering *l, blitref_d3d_step step, blitref_rule_id rule, const char *value) {
    const char *reading = blitref_d3d_reading(l->draw->scene, &l->out, rule);
    l->out.open[rule] = true;
    if (!l->out.undetermined) {
        l->out.steps[step] = rule;
        l->out.unknown_step = step;
    }
    l->out.undetermined |= !reading;
    return reading && strcmp(reading, value) == 0;
}

static uint32_t get(const lowering *l, blitref_d3d_state_id id) {
    return blitref_d3d_get(l->draw->states, id);
}

static void lower_texel(lowering *l) {
    blitref_rule_id *rule = &l->out.steps[BLITREF_D3D_TEXEL];
    l->palette_alpha = l->texture.alpha_palette;
    if (!l->draw->texture)
        *rule = BLITREF_RULE_NO_TEXTURE;
    else if (!l->texture.indexed)
        *rule = l->texture.own_alpha ? BLITREF_RULE_LAYOUT : BLITREF_RULE_NO_ALPHA;
    else if (l->texture.own_alpha)
        *rule = BLITREF_RULE_A8P8;
    else if (l->api >= BLITREF_D3D8)
        *rule = l->palette_alpha ? BLITREF_RULE_DEVICE_PALETTE : BLITREF_RULE_DEVICE_PALETTE_OPAQUE;
    else if (l->api == BLITREF_DX5 && l->palette_alpha)
        l->palette_alpha = reach(l, BLITREF_D3D_TEXEL, BLITREF_RULE_DX5_PALETTE_ALPHA, "alpha");
    else
        *rule = l->palette_alpha ? BLITREF_RULE_ALPHA_PALETTE : BLITREF_RULE_ORDINARY_PALETTE;
    if (l->texture.widening_decides)
        reach(l, BLITREF_D3D_TEXEL, BLITREF_RULE_WIDEN, "round");
}

static void lower_key(lowering *l) {
    blitref_state *state = &l->out.state;
    const blitref_scene_desc *scene = l->draw->scene;
    if (!l->texture.keyed)
        return;
    if (l->draw->states)
        state->keying = get(l, BLITREF_RS_COLORKEYENABLE) ? BLITREF_KEYING_DROP : BLITREF_KEYING_IGNORE;
    l->out.steps[BLITREF_D3D_KEY] = state->keying == BLITREF_KEYING_IGNORE ? BLITREF_RULE_KEY_OFF
                                    : l->texture.indexed                   ? BLITREF_RULE_KEY_INDEX
                                                                           : BLITREF_RULE_KEY_RAW;
    if (state->keying == BLITREF_KEYING_IGNORE)
        return;
    if (l->texture.x_bits_decide)
        reach(l, BLITREF_D3D_KEY, BLITREF_RULE_KEY_X_BITS, "compared");
    if (l->palette_alpha) {
        /* The probe draws P8 alone, and an explicit reading outranks a driver's. */
        l->out.by_contract = scene->contract.alpha_palette_key[l->api] && !l->texture.narrow_index &&
                             !scene->assume.chosen[BLITREF_ASSUME_ALPHA_PALETTE_KEY];
        state->keying =
            reach(l, BLITREF_D3D_KEY, BLITREF_RULE_ALPHA_PALETTE_KEY, "zero")     ? BLITREF_KEYING_ZERO
            : reach(l, BLITREF_D3D_KEY, BLITREF_RULE_ALPHA_PALETTE_KEY, "ignore") ? BLITREF_KEYING_IGNORE
                                                                                  : BLITREF_KEYING_DROP;
    }
    if (state->filter == BLITREF_FILTER_BILINEAR && state->keying == BLITREF_KEYING_DROP)
        reach(l, BLITREF_D3D_KEY, BLITREF_RULE_KEY_FILTER, "zero");
}

static void lower_tests(lowering *l) {
    blitref_state *state = &l->out.state;
    state->alpha_test =
        get(l, BLITREF_RS_ALPHATESTENABLE) ? get(l, BLITREF_RS_ALPHAFUNC) : BLITREF_COMPARE_OFF;
    state->alpha_reference = (uint8_t)get(l, BLITREF_RS_ALPHAREF);
    state->depth_test = get(l, BLITREF_RS_ZENABLE) ? get(l, BLITREF_RS_ZFUNC) : BLITREF_COMPARE_OFF;
    state->depth_write = state->depth_test && get(l, BLITREF_RS_ZWRITEENABLE);
    l->out.steps[BLITREF_D3D_ALPHA_TEST] = state->alpha_test ? BLITREF_RULE_ALPHA_TEST : BLITREF_RULE_NONE;
    l->out.steps[BLITREF_D3D_DEPTH] = state->depth_test ? BLITREF_RULE_DEPTH : BLITREF_RULE_DEPTH_OFF;
}

/* `source` is followed by its destination factor and its operation. */
static blitref_equation equation_at(const lowering *l, blitref_d3d_state_id source) {
    return (blitref_equation){get(l, source), get(l, source + 1), get(l, source + 2)};
}

static void lower_blend(lowering *l) {
    blitref_blend *blend = &l->out.state.blend;
    if (get(l, BLITREF_RS_ALPHABLENDENABLE)) {
        *blend = (blitref_blend){.color = equation_at(l, BLITREF_RS_SRCBLEND),
                                 .constant = blitref_color_from_argb(get(l, BLITREF_RS_BLENDFACTOR))};
        if (get(l, BLITREF_RS_SEPARATEALPHABLENDENABLE))
            blend->alpha = equation_at(l, BLITREF_RS_SRCBLENDALPHA);
    } else if (blitref_d3d_given(l->draw->states, BLITREF_RS_ALPHABLENDENABLE)) {
        *blend = (blitref_blend){.color = {BLITREF_FACTOR_ONE, BLITREF_FACTOR_ZERO}};
        l->out.steps[BLITREF_D3D_BLEND] = BLITREF_RULE_BLEND_OFF;
    }
    if (get(l, BLITREF_RS_DITHERENABLE))
        l->out.open[BLITREF_RULE_DITHER] = true;
}

static bool reads_source_alpha(blitref_factor factor) {
    return factor == BLITREF_FACTOR_SRC_ALPHA || factor == BLITREF_FACTOR_INV_SRC_ALPHA ||
           factor == BLITREF_FACTOR_SRC_ALPHA_SAT;
}

/* Whether the alpha that leaves the stages can be seen. A doubt about one that cannot is no doubt. */
static bool alpha_shows(const lowering *l) {
    const blitref_state *state = &l->out.state;
    const blitref_blend blend = blitref_blend_resolve(state->blend);
    return l->draw->scene->target_alpha || blend.premultiply || reads_source_alpha(blend.color.source) ||
           reads_source_alpha(blend.color.destination) ||
           (state->alpha_test > BLITREF_COMPARE_NEVER && state->alpha_test < BLITREF_COMPARE_ALWAYS);
}

static blitref_combiner texel_with_vertex(blitref_stage_op op) {
    return (blitref_combiner){op, {BLITREF_ARG_CURRENT, BLITREF_ARG_TEXTURE, BLITREF_ARG_DIFFUSE}};
}

static void lower_legacy(lowering *l, blitref_legacy_mode mode) {
    enum { TEXEL = BLITREF_STAGE_SELECT_ARG1, VERTEX = BLITREF_STAGE_SELECT_ARG2 };
    static const uint8_t ops[][2] = {
        [BLITREF_LEGACY_DECAL] = {TEXEL, TEXEL},
        [BLITREF_LEGACY_MODULATE] = {BLITREF_STAGE_MODULATE, VERTEX},
        [BLITREF_LEGACY_DECAL_ALPHA] = {BLITREF_STAGE_BLEND_TEXTURE_ALPHA, VERTEX},
        [BLITREF_LEGACY_MODULATE_ALPHA] = {BLITREF_STAGE_MODULATE, BLITREF_STAGE_MODULATE},
        [BLITREF_LEGACY_DECAL_MASK] = {BLITREF_STAGE_DECAL_MASK, VERTEX},
        [BLITREF_LEGACY_MODULATE_MASK] = {BLITREF_STAGE_MODULATE_MASK, VERTEX},
        [BLITREF_LEGACY_COPY] = {TEXEL, TEXEL},
        [BLITREF_LEGACY_ADD] = {BLITREF_STAGE_ADD, VERTEX},
    };
    blitref_stage *stages = l->out.state.stages;
    stages[0] = (blitref_stage){texel_with_vertex(ops[mode][0]), texel_with_vertex(ops[mode][1])};
    stages[1] = (blitref_stage){0};
    const bool modulate = mode == BLITREF_LEGACY_MODULATE;
    l->out.steps[BLITREF_D3D_STAGES] = modulate ? BLITREF_RULE_LEGACY_MODULATE : BLITREF_RULE_LEGACY;
    if (modulate && (l->texture.own_alpha ||
                     (l->palette_alpha && alpha_shows(l) &&
                      reach(l, BLITREF_D3D_STAGES, BLITREF_RULE_ALPHA_PALETTE_MODULATE, "texture"))))
        stages[0].alpha.op = BLITREF_STAGE_SELECT_ARG1;
}

static blitref_d3d_state_id stage_state(size_t stage, size_t offset) {
    return (blitref_d3d_state_id)(BLITREF_RS_FIRST_STAGE + stage * BLITREF_STAGE_STATES + offset);
}

static blitref_combiner combiner_at(const lowering *l, blitref_d3d_state_id op) {
    return (blitref_combiner){get(l, op),
                              {(uint8_t)get(l, op + 1), (uint8_t)get(l, op + 2), (uint8_t)get(l, op + 3)}};
}

static void lower_stage(lowering *l, blitref_stage *stage, bool feeds_another) {
    const bool shows = feeds_another || alpha_shows(l);
    if (stage->color.op == BLITREF_STAGE_DOT_PRODUCT3) {
        l->out.steps[BLITREF_D3D_STAGES] = BLITREF_RULE_DOT3;
        if (l->api == BLITREF_D3D9 || (l->api == BLITREF_D3D8 && shows &&
                                       reach(l, BLITREF_D3D_STAGES, BLITREF_RULE_D3D8_DOT3, "overwritten")))
            stage->alpha = stage->color;
    }
    if (stage->alpha.op == BLITREF_STAGE_DISABLE && shows &&
        reach(l, BLITREF_D3D_STAGES, BLITREF_RULE_ALPHA_DISABLED, "texture"))
        stage->alpha = texel_with_vertex(BLITREF_STAGE_SELECT_ARG1);
}

static void lower_stages(lowering *l) {
    const blitref_d3d_states defaults = {0};
    blitref_stage *stages = l->out.state.stages;
    bool op_given = false, changed = false;
    for (blitref_d3d_state_id id = BLITREF_RS_FIRST_STAGE; id < BLITREF_RS_COUNT; id++) {
        op_given |= (id - BLITREF_RS_FIRST_STAGE) % BLITREF_COMBINER_STATES == 0 &&
                    blitref_d3d_given(l->draw->states, id);
        changed |= get(l, id) != blitref_d3d_get(&defaults, id);
    }
    const blitref_legacy_mode mode = get(l, BLITREF_RS_TEXTUREMAPBLEND);
    const bool turned_off = op_given || blitref_d3d_given(l->draw->states, BLITREF_RS_TEXTUREMAPBLEND);
    if (mode || l->api == BLITREF_DX5 || (l->api == BLITREF_DX6 && !turned_off)) {
        lower_legacy(l, mode ? mode : BLITREF_LEGACY_MODULATE);
        return;
    }
    l->out.state.texture_factor = blitref_color_from_argb(get(l, BLITREF_RS_TEXTUREFACTOR));
    l->out.steps[BLITREF_D3D_STAGES] = changed ? BLITREF_RULE_STAGE_OPS : BLITREF_RULE_STAGE_DEFAULT;
    for (size_t i = 0; i < 2; i++)
        stages[i] = (blitref_stage){combiner_at(l, stage_state(i, 0)),
                                    combiner_at(l, stage_state(i, BLITREF_COMBINER_STATES))};
    for (size_t i = 0; i < 2 && stages[i].color.op != BLITREF_STAGE_DISABLE; i++)
        lower_stage(l, &stages[i], i == 0 && stages[1].color.op != BLITREF_STAGE_DISABLE);
}

blitref_d3d_lowered blitref_d3d_lower(const blitref_d3d_draw *draw) {
    lowering l = {.draw = draw, .api = draw->scene->api, .out.state = draw->state};
    if (draw->texture)
        l.texture = *draw->texture;
    if (draw->states && !l.out.state.filter)
        l.out.state.filter = BLITREF_FILTER_NEAREST;
    l.out.steps[BLITREF_D3D_BLEND] = BLITREF_RULE_BLEND;
    lower_texel(&l);
    lower_key(&l);
    if (draw->states) {
        lower_tests(&l);
        lower_blend(&l);
        lower_stages(&l);
    }
    return l.out;
}
