#include "raster/arithmetic.h"
#include "raster/srgb.h"
#include "raster/state.h"
#include "report/explain/explain.h"

/* The factors are shown to a byte's precision, though the blender has more. */
static void append_light(blitref_buffer *text, blitref_equation equation, const blitref_fragment *fragment,
                         size_t channel) {
    const double source = (double)fragment->light[channel];
    const double before =
        (double)blitref_srgb_light[blitref_channel(fragment->before, channel)] / BLITREF_LIGHT_ONE;
    const double terms[2][2] = {{source, blitref_channel(fragment->source_factor, channel) / 255.0},
                                {before, blitref_channel(fragment->destination_factor, channel) / 255.0}};
    const double *first = terms[equation.op == BLITREF_OP_REV_SUBTRACT],
                 *second = terms[equation.op != BLITREF_OP_REV_SUBTRACT];
    if (equation.op >= BLITREF_OP_MIN)
        blitref_appendf(text, "%s(%.4f, %.4f)", equation.op == BLITREF_OP_MIN ? "min" : "max", source,
                        before);
    else
        blitref_appendf(text, "%.4f * %.3f %c %.4f * %.3f", first[0], first[1],
                        equation.op == BLITREF_OP_ADD ? '+' : '-', second[0], second[1]);
    blitref_appendf(text, " in light, stored as %d", blitref_channel(fragment->after, channel));
}

/* Gives the result before it is clamped and stored. */
static int32_t append_bytes(blitref_buffer *text, const blitref_draw_list *list,
                            const blitref_fragment *fragment, size_t channel) {
    const blitref_blend resolved = blitref_blend_resolve(list->quads[fragment->quad].state.blend),
                        *blend = &resolved;
    const blitref_arithmetic arithmetic = list->arithmetic;
    const blitref_equation equation = blend->color;
    const int32_t straight = blitref_channel(fragment->stages[1], channel), alpha = fragment->stages[1].a;
    const int32_t shaded = blend->premultiply ? blitref_div255(straight * alpha, arithmetic) : straight;
    const int32_t before = blitref_channel(fragment->before, channel);
    if (equation.op == BLITREF_OP_MIN || equation.op == BLITREF_OP_MAX) {
        const bool least = equation.op == BLITREF_OP_MIN;
        const int32_t result = (shaded < before) == least ? shaded : before;
        blitref_appendf(text, "%s(%d, %d) = %d", least ? "min" : "max", shaded, before, result);
        return result;
    }
    const bool shader_product = blend->premultiply && equation.source == BLITREF_FACTOR_ONE;
    const int32_t terms[2][2] = {{shader_product ? straight : shaded,
                                  shader_product ? alpha : blitref_channel(fragment->source_factor, channel)},
                                 {before, blitref_channel(fragment->destination_factor, channel)}};
    const int32_t *first = terms[equation.op == BLITREF_OP_REV_SUBTRACT],
                  *second = terms[equation.op != BLITREF_OP_REV_SUBTRACT];
    const int32_t sign = equation.op == BLITREF_OP_ADD ? 1 : -1, a = first[0] * first[1],
                  b = second[0] * second[1];
    const bool rounds = arithmetic == BLITREF_ROUND;
    const int32_t unclamped =
        rounds ? blitref_div255(a, arithmetic) + sign * blitref_div255(b, arithmetic) : (a + sign * b) / 255;
    blitref_appendf(text,
                    rounds ? "round(%d * %d / 255) %c round(%d * %d / 255) = %d"
                           : "(%d * %d %c %d * %d) / 255 = %d",
                    first[0], first[1], sign > 0 ? '+' : '-', second[0], second[1], unclamped);
    return unclamped;
}

void blitref_append_sum(blitref_buffer *text, const blitref_draw_list *list, const blitref_fragment *fragment,
                        size_t channel) {
    const blitref_state *state = &list->quads[fragment->quad].state;
    const int32_t after = blitref_channel(fragment->after, channel),
                  bits = blitref_channel(list->bits, channel);
    if (state->unwritten >> channel & 1) {
        blitref_appendf(text, "not written, stays %d", after);
    } else if (state->srgb.target) {
        append_light(text, blitref_blend_resolve(state->blend).color, fragment, channel);
    } else if (append_bytes(text, list, fragment, channel) != after) {
        if (bits % 8)
            blitref_appendf(text, ", stored in %d bits as %d", bits, after);
        else
            blitref_appendf(text, ", clamped to %d", after);
    }
}
