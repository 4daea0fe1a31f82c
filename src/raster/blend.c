#include "raster/blend.h"

#include "base/box.h"
#include "raster/arithmetic.h"

#include <string.h>

enum { ALPHA = 3, ONE = 255 };

typedef struct blend_inputs {
    uint8_t source[4]; /* as the shader hands it over: premultiplied, if it does that */
    uint8_t destination[4], constant[4];
} blend_inputs;

static int32_t factor_value(blitref_factor factor, const blend_inputs *in, size_t channel) {
    switch (factor) {
    case BLITREF_FACTOR_ONE:
        return ONE;
    case BLITREF_FACTOR_SRC_COLOR:
        return in->source[channel];
    case BLITREF_FACTOR_INV_SRC_COLOR:
        return ONE - in->source[channel];
    case BLITREF_FACTOR_SRC_ALPHA:
        return in->source[ALPHA];
    case BLITREF_FACTOR_INV_SRC_ALPHA:
        return ONE - in->source[ALPHA];
    case BLITREF_FACTOR_DEST_ALPHA:
        return in->destination[ALPHA];
    case BLITREF_FACTOR_INV_DEST_ALPHA:
        return ONE - in->destination[ALPHA];
    case BLITREF_FACTOR_DEST_COLOR:
        return in->destination[channel];
    case BLITREF_FACTOR_INV_DEST_COLOR:
        return ONE - in->destination[channel];
    case BLITREF_FACTOR_SRC_ALPHA_SAT:
        return channel == ALPHA ? ONE : blitref_min(in->source[ALPHA], ONE - in->destination[ALPHA]);
    case BLITREF_FACTOR_CONSTANT:
        return in->constant[channel];
    case BLITREF_FACTOR_INV_CONSTANT:
        return ONE - in->constant[channel];
    case BLITREF_FACTOR_CONSTANT_ALPHA:
        return in->constant[ALPHA];
    case BLITREF_FACTOR_INV_CONSTANT_ALPHA:
        return ONE - in->constant[ALPHA];
    default:
        return 0;
    }
}

/* Both terms are products of two bytes. `truncate` divides their sum; `round` rounds each of them. */
static int32_t join_terms(blitref_blend_op op, int32_t source, int32_t destination,
                          blitref_arithmetic arithmetic) {
    if (arithmetic == BLITREF_ROUND) {
        source = blitref_div255(source, arithmetic) * ONE;
        destination = blitref_div255(destination, arithmetic) * ONE;
    }
    const int32_t sum = (op == BLITREF_OP_REV_SUBTRACT ? -source : source) +
                        (op == BLITREF_OP_SUBTRACT ? -destination : destination);
    return blitref_clamp(sum, 0, ONE * ONE) / ONE;
}

void blitref_run_blender(const blitref_blend *blend, blitref_arithmetic arithmetic,
                         blitref_fragment *fragment) {
    uint8_t straight[4], source_factor[4], destination_factor[4], result[4];
    blend_inputs in;
    memcpy(straight, &fragment->stages[1], 4);
    memcpy(in.source, straight, 4);
    memcpy(in.destination, &fragment->before, 4);
    memcpy(in.constant, &blend->constant, 4);
    for (size_t channel = 0; channel < ALPHA && blend->premultiply; channel++)
        in.source[channel] = (uint8_t)blitref_div255(straight[channel] * straight[ALPHA], arithmetic);

    for (size_t channel = 0; channel < 4; channel++) {
        const blitref_equation equation = channel == ALPHA ? blend->alpha : blend->color;
        const int32_t source = in.source[channel], destination = in.destination[channel];
        source_factor[channel] = (uint8_t)factor_value(equation.source, &in, channel);
        destination_factor[channel] = (uint8_t)factor_value(equation.destination, &in, channel);
        /* Under the factor ONE the shader's product is the term itself, with nothing rounded off. */
        const bool shader_product =
            blend->premultiply && channel != ALPHA && equation.source == BLITREF_FACTOR_ONE;
        const int32_t source_term =
            shader_product ? straight[channel] * straight[ALPHA] : source * source_factor[channel];
        if (equation.op == BLITREF_OP_MIN)
            result[channel] = (uint8_t)blitref_min(source, destination);
        else if (equation.op == BLITREF_OP_MAX)
            result[channel] = (uint8_t)blitref_max(source, destination);
        else
            result[channel] = (uint8_t)join_terms(equation.op, source_term,
                                                  destination * destination_factor[channel], arithmetic);
    }
    memcpy(&fragment->source_factor, source_factor, 4);
    memcpy(&fragment->destination_factor, destination_factor, 4);
    memcpy(&fragment->after, result, 4);
}
