#include "raster/state.h"

#include "base/image.h"
#include "raster/stages.h"
#include "raster/texture.h"

#include <inttypes.h>
#include <string.h>

enum { WORD_OVER = 0x07010701, WORD_ADD = 0x01010101, WORD_USED_BITS = 0x1fff1fff };

static const blitref_combiner modulate = {BLITREF_STAGE_MODULATE,
                                          {BLITREF_ARG_CURRENT, BLITREF_ARG_TEXTURE, BLITREF_ARG_CURRENT}};

static const blitref_blend over = {{BLITREF_FACTOR_ONE, BLITREF_FACTOR_INV_SRC_ALPHA, BLITREF_OP_ADD},
                                   {BLITREF_FACTOR_ONE, BLITREF_FACTOR_INV_SRC_ALPHA, BLITREF_OP_ADD},
                                   true};

blitref_blend blitref_blend_over(void) {
    return over;
}

blitref_blend blitref_blend_add(void) {
    const blitref_equation equation = {BLITREF_FACTOR_ONE, BLITREF_FACTOR_ONE, BLITREF_OP_ADD};
    return (blitref_blend){.color = equation, .alpha = equation, .premultiply = true};
}

/* One half of a blend word. The console numbers its factors and operations differently from the PC. */
static bool decode_equation(uint32_t bits, blitref_equation *equation) {
    static const blitref_factor factors[32] = {
        [0] = BLITREF_FACTOR_ZERO,
        [1] = BLITREF_FACTOR_ONE,
        [4] = BLITREF_FACTOR_SRC_COLOR,
        [5] = BLITREF_FACTOR_INV_SRC_COLOR,
        [6] = BLITREF_FACTOR_SRC_ALPHA,
        [7] = BLITREF_FACTOR_INV_SRC_ALPHA,
        [8] = BLITREF_FACTOR_DEST_COLOR,
        [9] = BLITREF_FACTOR_INV_DEST_COLOR,
        [10] = BLITREF_FACTOR_DEST_ALPHA,
        [11] = BLITREF_FACTOR_INV_DEST_ALPHA,
        [12] = BLITREF_FACTOR_CONSTANT,
        [13] = BLITREF_FACTOR_INV_CONSTANT,
        [14] = BLITREF_FACTOR_CONSTANT_ALPHA,
        [15] = BLITREF_FACTOR_INV_CONSTANT_ALPHA,
        [16] = BLITREF_FACTOR_SRC_ALPHA_SAT,
    };
    static const blitref_blend_op ops[8] = {BLITREF_OP_ADD, BLITREF_OP_SUBTRACT, BLITREF_OP_MIN,
                                            BLITREF_OP_MAX, BLITREF_OP_REV_SUBTRACT};
    *equation = (blitref_equation){factors[bits & 31], factors[bits >> 8 & 31], ops[bits >> 5 & 7]};
    return equation->source && equation->destination && equation->op;
}

blitref_status blitref_blend_from_word(uint32_t word, blitref_blend *blend, blitref_error *err) {
    const uint32_t used = word & WORD_USED_BITS;
    blitref_blend decoded = {.premultiply = used == WORD_OVER || used == WORD_ADD};
    if (!decode_equation(word, &decoded.color) || !decode_equation(word >> 16, &decoded.alpha))
        return blitref_fail(
            err, BLITREF_ERR_ARGUMENT,
            "the blend word 0x%08" PRIx32 " has a factor or an operation with no known meaning", word);
    *blend = decoded;
    return BLITREF_OK;
}

static blitref_equation resolve_equation(blitref_equation equation) {
    if (equation.source == BLITREF_FACTOR_BOTH_SRC_ALPHA)
        equation = (blitref_equation){BLITREF_FACTOR_SRC_ALPHA, BLITREF_FACTOR_INV_SRC_ALPHA, equation.op};
    if (equation.source == BLITREF_FACTOR_BOTH_INV_SRC_ALPHA)
        equation = (blitref_equation){BLITREF_FACTOR_INV_SRC_ALPHA, BLITREF_FACTOR_SRC_ALPHA, equation.op};
    equation.op = equation.op ? equation.op : BLITREF_OP_ADD;
    return equation;
}

static inline void resolve_blend(blitref_blend *blend) {
    if (!blend->color.source) {
        *blend = over;
        return;
    }
    const blitref_equation color = resolve_equation(blend->color);
    blend->alpha = blend->alpha.source ? resolve_equation(blend->alpha) : color;
    blend->color = color;
}

blitref_blend blitref_blend_resolve(blitref_blend blend) {
    resolve_blend(&blend);
    return blend;
}

blitref_blend_kind blitref_blend_classify(const blitref_blend *blend) {
    if (!blend->color.source)
        return BLITREF_BLEND_OVER;
    const blitref_equation color = resolve_equation(blend->color);
    if (color.op != BLITREF_OP_ADD ||
        color.source != (blend->premultiply ? BLITREF_FACTOR_ONE : BLITREF_FACTOR_SRC_ALPHA))
        return BLITREF_BLEND_OTHER;
    if (color.destination == BLITREF_FACTOR_INV_SRC_ALPHA)
        return BLITREF_BLEND_OVER;
    return color.destination == BLITREF_FACTOR_ONE ? BLITREF_BLEND_ADD : BLITREF_BLEND_OTHER;
}

static blitref_status check_equation(blitref_equation equation, blitref_error *err) {
    if ((uint32_t)equation.source > BLITREF_FACTOR_INV_CONSTANT_ALPHA ||
        (uint32_t)equation.destination > BLITREF_FACTOR_INV_CONSTANT_ALPHA ||
        (uint32_t)equation.op > BLITREF_OP_MAX)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "unknown blend factor or operation");
    const blitref_equation resolved = resolve_equation(equation);
    if (!resolved.source != !resolved.destination)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                            "a blend needs both a source and a destination factor");
    if (resolved.destination == BLITREF_FACTOR_BOTH_SRC_ALPHA ||
        resolved.destination == BLITREF_FACTOR_BOTH_INV_SRC_ALPHA)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "the BOTH factors are source factors only");
    return BLITREF_OK;
}

static blitref_status check_combiner(const blitref_combiner *combiner, blitref_error *err) {
    const uint32_t op = combiner->op;
    const bool has_name =
        op <= BLITREF_STAGE_BLEND_CURRENT_ALPHA ||
        (op >= BLITREF_STAGE_MODULATE_ALPHA_ADD_COLOR && op <= BLITREF_STAGE_MODULATE_INV_COLOR_ADD_ALPHA) ||
        (op >= BLITREF_STAGE_DOT_PRODUCT3 && op <= BLITREF_STAGE_MODULATE_MASK);
    if (!has_name)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "unknown stage operation %" PRIu32, op);
    for (size_t i = 0; i < 3; i++)
        if (blitref_argument_source(combiner->args[i]) > BLITREF_ARG_SPECULAR)
            return blitref_fail(err, BLITREF_ERR_ARGUMENT, "unknown stage argument %d", combiner->args[i]);
    return BLITREF_OK;
}

static blitref_status check_sampler(const blitref_sampler_state *sampler, blitref_error *err) {
    if ((uint32_t)sampler->wrap_u > BLITREF_WRAP_LEGACY_CLAMP ||
        (uint32_t)sampler->wrap_v > BLITREF_WRAP_LEGACY_CLAMP ||
        (uint32_t)sampler->min_filter > BLITREF_FILTER_BILINEAR ||
        (uint32_t)sampler->mip_filter > BLITREF_MIP_LINEAR)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "unknown wrap mode or filter in the sampler");
    if (!(sampler->lod_bias >= -16 && sampler->lod_bias <= 16))
        return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                            "the sampler's lod_bias is %g; it must be from -16 to 16",
                            (double)sampler->lod_bias);
    return BLITREF_OK;
}

blitref_status blitref_state_check(const blitref_state *state, blitref_error *err) {
    BLITREF_TRY(check_sampler(&state->sampler, err));
    if ((uint32_t)state->filter > BLITREF_FILTER_BILINEAR || (uint32_t)state->keying > BLITREF_KEYING_IGNORE)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "unknown filter or keying");
    if ((uint32_t)state->alpha_test > BLITREF_COMPARE_ALWAYS ||
        (uint32_t)state->depth_test > BLITREF_COMPARE_ALWAYS)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "unknown comparison in the alpha or depth test");
    for (size_t i = 0; i < 2; i++) {
        BLITREF_TRY(check_combiner(&state->stages[i].color, err));
        BLITREF_TRY(check_combiner(&state->stages[i].alpha, err));
    }
    BLITREF_TRY(check_equation(state->blend.color, err));
    return check_equation(state->blend.alpha, err);
}

blitref_filter blitref_filter_resolve(blitref_filter filter, const blitref_texture *texture) {
    if (filter)
        return filter;
    return texture && texture->members ? BLITREF_FILTER_NEAREST : BLITREF_FILTER_BILINEAR;
}

void blitref_state_resolve(blitref_state *state, const blitref_texture *texture) {
    state->filter = blitref_filter_resolve(state->filter, texture);
    for (size_t i = 0; i < 2; i++) {
        static const blitref_combiner disabled = {BLITREF_STAGE_DISABLE};
        blitref_stage *stage = &state->stages[i];
        if (!stage->color.op)
            stage->color = i == 0 ? modulate : disabled;
        if (!stage->alpha.op)
            stage->alpha = i == 0 ? modulate : disabled;
    }
    resolve_blend(&state->blend);
}

static bool combiner_equal(const blitref_combiner *a, const blitref_combiner *b) {
    return a->op == b->op && memcmp(a->args, b->args, sizeof a->args) == 0;
}

/* At stage 0, DIFFUSE and CURRENT are both the vertex colour. */
static bool combiner_modulates(const blitref_combiner *combiner) {
    const uint8_t a = combiner->args[1], b = combiner->args[2];
    return combiner->op == BLITREF_STAGE_MODULATE && blitref_max(a, b) == BLITREF_ARG_TEXTURE &&
           blitref_min(a, b) <= BLITREF_ARG_CURRENT;
}

bool blitref_state_modulates(const blitref_state *state) {
    return combiner_modulates(&state->stages[0].color) && combiner_modulates(&state->stages[0].alpha) &&
           state->stages[1].color.op == BLITREF_STAGE_DISABLE;
}

static bool equation_equal(blitref_equation a, blitref_equation b) {
    return a.source == b.source && a.destination == b.destination && a.op == b.op;
}

bool blitref_blend_equal(const blitref_blend *a, const blitref_blend *b) {
    return equation_equal(a->color, b->color) && equation_equal(a->alpha, b->alpha) &&
           a->premultiply == b->premultiply && blitref_color_equal(a->constant, b->constant);
}

static bool sampler_equal(const blitref_sampler_state *a, const blitref_sampler_state *b) {
    return a->wrap_u == b->wrap_u && a->wrap_v == b->wrap_v &&
           blitref_color_equal(a->border_color, b->border_color) && a->min_filter == b->min_filter &&
           a->mip_filter == b->mip_filter && a->lod_bias == b->lod_bias && a->anisotropy == b->anisotropy;
}

static bool state_equal(const blitref_state *a, const blitref_state *b) {
    for (size_t i = 0; i < 2; i++)
        if (!combiner_equal(&a->stages[i].color, &b->stages[i].color) ||
            !combiner_equal(&a->stages[i].alpha, &b->stages[i].alpha))
            return false;
    return a->filter == b->filter && a->keying == b->keying &&
           blitref_color_equal(a->texture_factor, b->texture_factor) &&
           blitref_color_equal(a->specular, b->specular) && a->alpha_test == b->alpha_test &&
           a->alpha_reference == b->alpha_reference && a->depth_test == b->depth_test &&
           a->depth_write == b->depth_write && blitref_blend_equal(&a->blend, &b->blend) &&
           sampler_equal(&a->sampler, &b->sampler) && a->srgb.texture == b->srgb.texture &&
           a->srgb.color == b->srgb.color && a->srgb.target == b->srgb.target && a->unwritten == b->unwritten;
}

static bool transform_equal(const blitref_transform *a, const blitref_transform *b) {
    return a->x == b->x && a->y == b->y && a->xx == b->xx && a->xy == b->xy && a->yx == b->yx &&
           a->yy == b->yy;
}

static bool mesh_equal(const blitref_mesh *a, const blitref_mesh *b) {
    if (!a->vertices || !b->vertices)
        return a->vertices == b->vertices;
    if (a->count != b->count || a->primitive != b->primitive || a->size != b->size)
        return false;
    for (uint32_t i = 0; i < a->count && a->vertices != b->vertices; i++) {
        const blitref_vertex *p = &a->vertices[i], *q = &b->vertices[i];
        if (p->x != q->x || p->y != q->y || p->u != q->u || p->v != q->v || p->w != q->w ||
            !blitref_color_equal(p->color, q->color))
            return false;
    }
    return true;
}

static bool geometry_equal(const blitref_quad *a, const blitref_quad *b) {
    return a->source.x == b->source.x && a->source.y == b->source.y && a->source.width == b->source.width &&
           a->source.height == b->source.height && a->tilt_x == b->tilt_x && a->tilt_y == b->tilt_y &&
           a->clipped == b->clipped && (!a->clipped || memcmp(&a->clip, &b->clip, sizeof a->clip) == 0) &&
           a->shaded == b->shaded && (!a->shaded || memcmp(a->corners, b->corners, sizeof a->corners) == 0) &&
           mesh_equal(&a->mesh, &b->mesh);
}

bool blitref_quad_equal(const blitref_quad *a, const blitref_quad *b) {
    return a->texture == b->texture && blitref_color_equal(a->color, b->color) &&
           transform_equal(&a->transform, &b->transform) && a->width == b->width && a->height == b->height &&
           a->z == b->z && state_equal(&a->state, &b->state) && a->shader == b->shader &&
           geometry_equal(a, b);
}

/* For a resolved blend: a source of alpha 0 leaves the canvas as it was. */
static bool blend_ignores_clear(const blitref_blend *blend) {
    const blitref_equation alpha = blend->alpha;
    return blitref_blend_classify(blend) != BLITREF_BLEND_OTHER && alpha.op == BLITREF_OP_ADD &&
           (alpha.destination == BLITREF_FACTOR_ONE || alpha.destination == BLITREF_FACTOR_INV_SRC_ALPHA);
}

bool blitref_quad_invisible(const blitref_quad *quad) {
    if (quad->color.a != 0)
        return false;
    blitref_state state = quad->state;
    blitref_state_resolve(&state, quad->texture);
    return blitref_state_modulates(&state) && blend_ignores_clear(&state.blend) &&
           !(state.depth_test && state.depth_write);
}

bool blitref_lists_alike(const blitref_draw_list *a, const blitref_draw_list *b) {
    if (a->count != b->count || !blitref_color_equal(a->background, b->background))
        return false;
    for (size_t i = 0; i < a->count; i++)
        if (!blitref_quad_equal(&a->quads[i], &b->quads[i]) &&
            !(blitref_quad_invisible(&a->quads[i]) && blitref_quad_invisible(&b->quads[i])))
            return false;
    return true;
}
