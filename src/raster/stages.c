/* Each result is worked out exactly, divided once, and clamped to a byte. */
#include "raster/stages.h"

#include "base/box.h"
#include "raster/arithmetic.h"

enum { ALPHA = 3, ONE = 255, HALF = 255 * 255 / 2 };

/* What a stage can ask for, by BLITREF_ARG_*. */
typedef struct stage_inputs {
    blitref_color sources[BLITREF_ARG_SPECULAR + 1];
    bool has_texture;
} stage_inputs;

int32_t blitref_argument_value(blitref_color source, uint8_t argument, size_t channel) {
    const int32_t value = blitref_channel(source, argument & BLITREF_ARG_ALPHA_REPLICATE ? ALPHA : channel);
    return argument & BLITREF_ARG_COMPLEMENT ? ONE - value : value;
}

static int32_t argument_value(const stage_inputs *inputs, uint8_t argument, size_t channel) {
    return blitref_argument_value(inputs->sources[blitref_argument_source(argument)], argument, channel);
}

static int32_t mix(int32_t a, int32_t b, int32_t share) {
    return a * share + b * (ONE - share);
}

static int32_t dot_product(const stage_inputs *inputs, const blitref_combiner *combiner) {
    int32_t sum = 0;
    for (size_t channel = 0; channel < ALPHA; channel++)
        sum += (2 * argument_value(inputs, combiner->args[1], channel) - ONE) *
               (2 * argument_value(inputs, combiner->args[2], channel) - ONE);
    return sum;
}

/* The result times 255. */
static int32_t operate(const stage_inputs *inputs, const blitref_combiner *combiner, size_t channel) {
    const int32_t c = argument_value(inputs, combiner->args[0], channel);
    const int32_t a = argument_value(inputs, combiner->args[1], channel);
    const int32_t b = argument_value(inputs, combiner->args[2], channel);
    const int32_t a_alpha = argument_value(inputs, combiner->args[1], ALPHA);
    switch (combiner->op) {
    case BLITREF_STAGE_SELECT_ARG1:
        return a * ONE;
    case BLITREF_STAGE_SELECT_ARG2:
        return b * ONE;
    case BLITREF_STAGE_MODULATE:
        return a * b;
    case BLITREF_STAGE_MODULATE_2X:
        return 2 * a * b;
    case BLITREF_STAGE_MODULATE_4X:
        return 4 * a * b;
    case BLITREF_STAGE_ADD:
        return (a + b) * ONE;
    case BLITREF_STAGE_ADD_SIGNED:
        return (a + b) * ONE - HALF;
    case BLITREF_STAGE_ADD_SIGNED_2X:
        return (2 * (a + b) - ONE) * ONE;
    case BLITREF_STAGE_SUBTRACT:
        return (a - b) * ONE;
    case BLITREF_STAGE_ADD_SMOOTH:
        return (a + b) * ONE - a * b;
    case BLITREF_STAGE_BLEND_DIFFUSE_ALPHA:
        return mix(a, b, inputs->sources[BLITREF_ARG_DIFFUSE].a);
    case BLITREF_STAGE_BLEND_TEXTURE_ALPHA:
        return mix(a, b, inputs->sources[BLITREF_ARG_TEXTURE].a);
    case BLITREF_STAGE_BLEND_FACTOR_ALPHA:
        return mix(a, b, inputs->sources[BLITREF_ARG_TFACTOR].a);
    case BLITREF_STAGE_BLEND_TEXTURE_ALPHA_PM:
        return a * ONE + b * (ONE - inputs->sources[BLITREF_ARG_TEXTURE].a);
    case BLITREF_STAGE_BLEND_CURRENT_ALPHA:
        return mix(a, b, inputs->sources[BLITREF_ARG_CURRENT].a);
    case BLITREF_STAGE_MODULATE_ALPHA_ADD_COLOR:
        return a * ONE + a_alpha * b;
    case BLITREF_STAGE_MODULATE_COLOR_ADD_ALPHA:
        return a * b + a_alpha * ONE;
    case BLITREF_STAGE_MODULATE_INV_ALPHA_ADD_COLOR:
        return a * ONE + (ONE - a_alpha) * b;
    case BLITREF_STAGE_MODULATE_INV_COLOR_ADD_ALPHA:
        return (ONE - a) * b + a_alpha * ONE;
    case BLITREF_STAGE_DOT_PRODUCT3:
        return dot_product(inputs, combiner);
    case BLITREF_STAGE_MULTIPLY_ADD:
        return c * ONE + a * b;
    case BLITREF_STAGE_LERP:
        return mix(a, b, c);
    case BLITREF_STAGE_DECAL_MASK:
        return (inputs->sources[BLITREF_ARG_TEXTURE].a & 1 ? a : b) * ONE;
    case BLITREF_STAGE_MODULATE_MASK:
        return (inputs->sources[BLITREF_ARG_TEXTURE].a & 1 ? a : ONE) * b;
    default:
        return argument_value(inputs, BLITREF_ARG_CURRENT, channel) * ONE;
    }
}

bool blitref_reads_texture(const blitref_combiner *combiner) {
    const bool uses[3] = {combiner->op == BLITREF_STAGE_MULTIPLY_ADD || combiner->op == BLITREF_STAGE_LERP,
                          combiner->op != BLITREF_STAGE_SELECT_ARG2,
                          combiner->op != BLITREF_STAGE_SELECT_ARG1};
    for (size_t i = 0; i < 3; i++)
        if (uses[i] && blitref_argument_source(combiner->args[i]) == BLITREF_ARG_TEXTURE)
            return true;
    return false;
}

static void run_stage(const blitref_stage *stage, blitref_arithmetic arithmetic, stage_inputs *inputs) {
    uint8_t result[4];
#pragma GCC unroll 4
    for (size_t channel = 0; channel < 4; channel++) {
        const blitref_combiner *combiner = channel == ALPHA ? &stage->alpha : &stage->color;
        result[channel] = (uint8_t)argument_value(inputs, BLITREF_ARG_CURRENT, channel);
        if (inputs->has_texture || !blitref_reads_texture(combiner))
            result[channel] = (uint8_t)blitref_div255(
                blitref_clamp(operate(inputs, combiner, channel), 0, ONE * ONE), arithmetic);
    }
    inputs->sources[BLITREF_ARG_CURRENT] = (blitref_color){result[0], result[1], result[2], result[3]};
}

void blitref_run_stages(const blitref_quad *quad, blitref_color color, blitref_arithmetic arithmetic,
                        blitref_fragment *fragment) {
    const blitref_state *state = &quad->state;
    stage_inputs inputs = {{color, color, fragment->texel, state->texture_factor, state->specular},
                           quad->texture || quad->shader};
    bool enabled = true;
    for (size_t i = 0; i < 2; i++) {
        enabled &= state->stages[i].color.op != BLITREF_STAGE_DISABLE;
        if (enabled)
            run_stage(&state->stages[i], arithmetic, &inputs);
        fragment->stages[i] = inputs.sources[BLITREF_ARG_CURRENT];
        inputs.has_texture = false;
        inputs.sources[BLITREF_ARG_TEXTURE] = (blitref_color){ONE, ONE, ONE, ONE};
    }
}
