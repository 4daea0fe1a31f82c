#include "raster/bounds/target.h"

#include "raster/arithmetic.h"

#include <math.h>

bool blitref_alpha_is_usual(blitref_equation equation) {
    const blitref_factor source = equation.source, destination = equation.destination;
    return equation.op == BLITREF_OP_ADD &&
           (source == BLITREF_FACTOR_ZERO || source == BLITREF_FACTOR_ONE ||
            source == BLITREF_FACTOR_SRC_ALPHA) &&
           (destination == BLITREF_FACTOR_ZERO || destination == BLITREF_FACTOR_ONE ||
            destination == BLITREF_FACTOR_INV_SRC_ALPHA);
}

static float alpha_at(blitref_equation equation, float source, float canvas) {
    const float gives = equation.source == BLITREF_FACTOR_SRC_ALPHA
                            ? source / 255
                            : (float)(equation.source == BLITREF_FACTOR_ONE);
    const float keeps = equation.destination == BLITREF_FACTOR_INV_SRC_ALPHA
                            ? 1 - source / 255
                            : (float)(equation.destination == BLITREF_FACTOR_ONE);
    return source * gives + canvas * keeps;
}

blitref_range blitref_blend_alpha(blitref_equation equation, blitref_range source, blitref_range canvas,
                                  blitref_range blended) {
    const float thin = source.low[BLITREF_ALPHA_LANE], thick = source.high[BLITREF_ALPHA_LANE];
    const float least = canvas.low[BLITREF_ALPHA_LANE], most = canvas.high[BLITREF_ALPHA_LANE];
    /* Alpha times itself is a parabola, whose lowest point may lie between the ends. */
    const float lowest = least / 2 < thin ? thin : least / 2 > thick ? thick : least / 2;
    const blitref_lanes lows = {alpha_at(equation, thin, least), alpha_at(equation, thick, least),
                                alpha_at(equation, lowest, least)};
    const bool rounds_twice = equation.source == BLITREF_FACTOR_SRC_ALPHA &&
                              equation.destination == BLITREF_FACTOR_INV_SRC_ALPHA && thick > 0 && thin < 255;
    const blitref_range sum = {
        blitref_lanes_all(fminf(fminf(lows[0], lows[1]), lows[2])),
        blitref_lanes_all(fmaxf(alpha_at(equation, thin, most), alpha_at(equation, thick, most)))};
    const blitref_range whole =
        blitref_whole_levels(blitref_range_widen(sum, blitref_lanes_all(rounds_twice)));
    blended.low[BLITREF_ALPHA_LANE] = whole.low[0];
    blended.high[BLITREF_ALPHA_LANE] = whole.high[0];
    return blended;
}

blitref_range blitref_store_range(const blitref_draw_list *list, uint8_t unwritten, blitref_range result,
                                  blitref_range before) {
    for (int32_t i = 0; i < 4; i++) {
        const int32_t most = blitref_bits_most(blitref_channel(list->bits, (size_t)i));
        if (unwritten >> i & 1) {
            result.low[i] = before.low[i];
            result.high[i] = before.high[i];
        } else if (most < 255) {
            /* A step is read as a byte on either side of its true value. */
            const int32_t below = (((int32_t)result.low[i] + 1) * most - 1) / 255;
            const int32_t above = (((int32_t)result.high[i] - 1) * most + 255) / 255;
            const int32_t low = below * 255 / most, high = (above * 255 + most - 1) / most;
            result.low[i] = (float)low;
            result.high[i] = (float)high;
        }
    }
    return result;
}
