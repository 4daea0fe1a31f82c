#include "raster/arithmetic.h"
#include "report/explain/explain.h"

#include <math.h>

static uint8_t channel_of(blitref_color color, size_t channel) {
    return channel == 0 ? color.r : channel == 1 ? color.g : color.b;
}

void blitref_append_sum(blitref_buffer *text, const blitref_draw_list *list, const blitref_fragment *fragment,
                        size_t channel) {
    const blitref_blend *blend = &list->quads[fragment->quad].state.blend;
    const blitref_arithmetic arithmetic = list->arithmetic;
    const blitref_equation equation = blend->color;
    const int32_t straight = channel_of(fragment->stages[1], channel), alpha = fragment->stages[1].a;
    const int32_t shaded = blend->premultiply ? blitref_div255(straight * alpha, arithmetic) : straight;
    const int32_t before = channel_of(fragment->before, channel),
                  after = channel_of(fragment->after, channel);
    if (equation.op == BLITREF_OP_MIN || equation.op == BLITREF_OP_MAX) {
        blitref_appendf(text, "%s(%d, %d) = %d", equation.op == BLITREF_OP_MIN ? "min" : "max", shaded,
                        before, after);
        return;
    }
    const bool shader_product = blend->premultiply && equation.source == BLITREF_FACTOR_ONE;
    const int32_t terms[2][2] = {{shader_product ? straight : shaded,
                                  shader_product ? alpha : channel_of(fragment->source_factor, channel)},
                                 {before, channel_of(fragment->destination_factor, channel)}};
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
    if (unclamped != after)
        blitref_appendf(text, ", clamped to %d", after);
}
