#include "raster/fragment.h"

#include "raster/arithmetic.h"
#include "raster/blend.h"
#include "raster/sample.h"
#include "raster/shader.h"
#include "raster/srgb.h"
#include "raster/stages.h"
#include "raster/state.h"

bool blitref_passes(blitref_compare compare, float incoming, float stored) {
    switch (compare) {
    case BLITREF_COMPARE_NEVER:
        return false;
    case BLITREF_COMPARE_LESS:
        return incoming < stored;
    case BLITREF_COMPARE_EQUAL:
        return incoming == stored;
    case BLITREF_COMPARE_LESS_EQUAL:
        return incoming <= stored;
    case BLITREF_COMPARE_GREATER:
        return incoming > stored;
    case BLITREF_COMPARE_NOT_EQUAL:
        return incoming != stored;
    case BLITREF_COMPARE_GREATER_EQUAL:
        return incoming >= stored;
    default:
        return true;
    }
}

static blitref_color with_bits(blitref_color color, blitref_color bits) {
    return (blitref_color){blitref_fit_bits(color.r, bits.r), blitref_fit_bits(color.g, bits.g),
                           blitref_fit_bits(color.b, bits.b), blitref_fit_bits(color.a, bits.a)};
}

static void write_result(const blitref_draw_list *list, uint8_t unwritten, blitref_fragment *fragment) {
    if (blitref_has_few_bits(list))
        fragment->after = with_bits(fragment->after, list->bits);
    fragment->after = blitref_color_pick(unwritten, fragment->before, fragment->after);
    if (!list->target_alpha)
        fragment->after.a = 255;
}

blitref_outcome blitref_merge(const blitref_draw_list *list, const blitref_quad *quad, const int32_t *light,
                              blitref_fragment *fragment) {
    const blitref_state *state = &quad->state;
    if (!blitref_passes(state->alpha_test, fragment->stages[1].a, state->alpha_reference))
        return BLITREF_DROPPED_BY_ALPHA_TEST;
    if (!blitref_passes(state->depth_test, quad->z, fragment->depth_before))
        return BLITREF_DROPPED_BY_DEPTH_TEST;
    fragment->depth_written = state->depth_test && state->depth_write;
    if (fragment->depth_written)
        fragment->depth_after = quad->z;
    if (state->srgb.target)
        blitref_run_blender_in_light(&state->blend, light, fragment);
    else
        blitref_run_blender(&state->blend, list->arithmetic, fragment);
    write_result(list, state->unwritten, fragment);
    return BLITREF_BLENDED;
}

/* Takes `light` from the texel to the blender's source. Only the default stages keep more than a byte. */
static void run_stages_in_light(const blitref_quad *quad, blitref_arithmetic arithmetic, int32_t light[4],
                                blitref_fragment *fragment) {
    int32_t color[4];
    blitref_to_light(fragment->color, quad->state.srgb.color, color);
    if (!blitref_state_modulates(&quad->state)) {
        blitref_run_stages(quad, blitref_light_bytes(color), arithmetic, fragment);
        blitref_to_light(fragment->stages[1], false, light);
        return;
    }
    for (size_t i = 0; i < 4; i++)
        light[i] = (light[i] * color[i] + BLITREF_LIGHT_ONE / 2) / BLITREF_LIGHT_ONE;
    fragment->stages[0] = fragment->stages[1] = blitref_light_bytes(light);
}

static blitref_outcome run_pipeline(const blitref_draw_list *list, const blitref_quad *quad,
                                    const blitref_piece *piece, int32_t x, int32_t y,
                                    blitref_fragment *fragment) {
    const blitref_state *state = &quad->state;
    const blitref_interpolated at = blitref_interpolate(quad, piece, x, y);
    int32_t light[4] = {BLITREF_LIGHT_ONE, BLITREF_LIGHT_ONE, BLITREF_LIGHT_ONE, BLITREF_LIGHT_ONE};
    fragment->color = at.color;
    fragment->u = blitref_in_texels(at.u);
    fragment->v = blitref_in_texels(at.v);
    if (quad->shader && !blitref_run_shader(quad->shader, piece, x, y, light))
        return BLITREF_DROPPED_BY_SHADER;
    if (quad->texture && !quad->shader)
        blitref_sample(quad->texture, state, &at, fragment, light);
    else
        fragment->texel = blitref_light_bytes(light);
    if (fragment->is_key && state->keying == BLITREF_KEYING_DROP && state->filter == BLITREF_FILTER_NEAREST)
        return BLITREF_DROPPED_BY_KEY;
    if (blitref_uses_srgb(state))
        run_stages_in_light(quad, list->arithmetic, light, fragment);
    else
        blitref_run_stages(quad, at.color, list->arithmetic, fragment);
    return blitref_merge(list, quad, light, fragment);
}

__attribute__((flatten)) void blitref_shade(const blitref_draw_list *list, const blitref_quad *quad,
                                            const blitref_piece *piece, int32_t x, int32_t y,
                                            blitref_fragment *fragment) {
    fragment->after = fragment->before;
    fragment->depth_after = fragment->depth_before;
    fragment->primitive = piece->primitive;
    fragment->index = -1;
    fragment->outcome = run_pipeline(list, quad, piece, x, y, fragment);
}

blitref_color blitref_clear_color(const blitref_draw_list *list) {
    blitref_color color = with_bits(list->background, list->bits);
    color.a = list->target_alpha ? color.a : 255;
    return color;
}
