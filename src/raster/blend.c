#include "raster/blend.h"

#include "base/box.h"
#include "raster/arithmetic.h"
#include "raster/srgb.h"

#include <string.h>

enum { ALPHA = 3, ONE = 255 };

typedef struct blend_inputs {
    int32_t one;
    int32_t source[4]; /* as the shader hands it over: premultiplied, if it does that */
    int32_t destination[4], constant[4];
} blend_inputs;

static inline int32_t factor_value(blitref_factor factor, const blend_inputs *in, size_t channel) {
    switch (factor) {
    case BLITREF_FACTOR_ONE:
        return in->one;
    case BLITREF_FACTOR_SRC_COLOR:
        return in->source[channel];
    case BLITREF_FACTOR_INV_SRC_COLOR:
        return in->one - in->source[channel];
    case BLITREF_FACTOR_SRC_ALPHA:
        return in->source[ALPHA];
    case BLITREF_FACTOR_INV_SRC_ALPHA:
        return in->one - in->source[ALPHA];
    case BLITREF_FACTOR_DEST_ALPHA:
        return in->destination[ALPHA];
    case BLITREF_FACTOR_INV_DEST_ALPHA:
        return in->one - in->destination[ALPHA];
    case BLITREF_FACTOR_DEST_COLOR:
        return in->destination[channel];
    case BLITREF_FACTOR_INV_DEST_COLOR:
        return in->one - in->destination[channel];
    case BLITREF_FACTOR_SRC_ALPHA_SAT:
        return channel == ALPHA ? in->one : blitref_min(in->source[ALPHA], in->one - in->destination[ALPHA]);
    case BLITREF_FACTOR_CONSTANT:
        return in->constant[channel];
    case BLITREF_FACTOR_INV_CONSTANT:
        return in->one - in->constant[channel];
    case BLITREF_FACTOR_CONSTANT_ALPHA:
        return in->constant[ALPHA];
    case BLITREF_FACTOR_INV_CONSTANT_ALPHA:
        return in->one - in->constant[ALPHA];
    default:
        return 0;
    }
}

static int32_t signed_sum(blitref_blend_op op, int32_t source, int32_t destination) {
    return (op == BLITREF_OP_REV_SUBTRACT ? -source : source) +
           (op == BLITREF_OP_SUBTRACT ? -destination : destination);
}

/* Both terms are products of two bytes. `truncate` divides their sum; `round` rounds each of them. */
static int32_t join_terms(blitref_blend_op op, int32_t source, int32_t destination,
                          blitref_arithmetic arithmetic) {
    if (arithmetic == BLITREF_ROUND) {
        source = blitref_div255(source, arithmetic) * ONE;
        destination = blitref_div255(destination, arithmetic) * ONE;
    }
    return blitref_clamp(signed_sum(op, source, destination), 0, ONE * ONE) / ONE;
}

void blitref_run_blender(const blitref_blend *blend, blitref_arithmetic arithmetic,
                         blitref_fragment *fragment) {
    uint8_t straight[4], source_factor[4], destination_factor[4], result[4];
    blend_inputs in = {ONE};
    memcpy(straight, &fragment->stages[1], 4);
    for (size_t channel = 0; channel < 4; channel++) {
        in.source[channel] = straight[channel];
        in.destination[channel] = blitref_channel(fragment->before, channel);
        in.constant[channel] = blitref_channel(blend->constant, channel);
    }
    for (size_t channel = 0; channel < ALPHA && blend->premultiply; channel++)
        in.source[channel] = blitref_div255(straight[channel] * straight[ALPHA], arithmetic);

#pragma GCC unroll 4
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

static int32_t light_product(int32_t a, int32_t b) {
    return (a * b + BLITREF_LIGHT_ONE / 2) / BLITREF_LIGHT_ONE;
}

void blitref_run_blender_in_light(const blitref_blend *blend, const int32_t source[4],
                                  blitref_fragment *fragment) {
    blend_inputs in = {BLITREF_LIGHT_ONE};
    blitref_to_light(fragment->before, true, in.destination);
    blitref_to_light(blend->constant, false, in.constant);
    for (size_t i = 0; i < 4; i++)
        in.source[i] = blend->premultiply && i != ALPHA ? light_product(source[i], source[ALPHA]) : source[i];
    int32_t source_factor[4], destination_factor[4], result[4];
    for (size_t i = 0; i < 4; i++) {
        fragment->light[i] = (float)in.source[i] / BLITREF_LIGHT_ONE;
        const blitref_equation equation = i == ALPHA ? blend->alpha : blend->color;
        source_factor[i] = factor_value(equation.source, &in, i);
        destination_factor[i] = factor_value(equation.destination, &in, i);
        const int32_t a = light_product(in.source[i], source_factor[i]);
        const int32_t b = light_product(in.destination[i], destination_factor[i]);
        if (equation.op == BLITREF_OP_MIN)
            result[i] = blitref_min(in.source[i], in.destination[i]);
        else if (equation.op == BLITREF_OP_MAX)
            result[i] = blitref_max(in.source[i], in.destination[i]);
        else
            result[i] = blitref_clamp(signed_sum(equation.op, a, b), 0, BLITREF_LIGHT_ONE);
    }
    fragment->source_factor = blitref_light_bytes(source_factor);
    fragment->destination_factor = blitref_light_bytes(destination_factor);
    fragment->after = (blitref_color){blitref_srgb_encode(result[0]), blitref_srgb_encode(result[1]),
                                      blitref_srgb_encode(result[2]), blitref_light_bytes(result).a};
}
