/* Texture environments, as a fragment tape. */
#include "formats/trace/opengl/context.h"

enum { ALPHA = 3 };

void blitref_gl_environment(gl_context *c, const blitref_call *call) {
    gl_unit *unit = &c->state.texture.units[c->state.texture.active];
    const uint32_t name = blitref_arg_u32(call, 1), value = blitref_arg_u32(call, 2);
    const double real = blitref_real(blitref_arg(call, 2));
    if (name == GL_TEXTURE_ENV_MODE && blitref_arg_u32(call, 0) == GL_TEXTURE_ENV &&
        (value == GL_MODULATE || value == GL_REPLACE || value == GL_DECAL || value == GL_BLEND ||
         value == GL_ADD || value == GL_COMBINE))
        unit->mode = value;
    if (name == GL_TEXTURE_ENV_COLOR)
        blitref_arg_numbers(call, 2, unit->color, 4);
    unit->lod_bias = name == GL_TEXTURE_LOD_BIAS ? real : unit->lod_bias;
    unit->replaces_coordinates = name == GL_COORD_REPLACE ? value != 0 : unit->replaces_coordinates;
    for (uint32_t alpha = 0; alpha < 2; alpha++) {
        gl_combiner *combiner = &unit->combiners[alpha];
        const uint32_t source = name - (alpha ? GL_SRC0_ALPHA : GL_SRC0_RGB),
                       operand = name - (alpha ? GL_OPERAND0_ALPHA : GL_OPERAND0_RGB);
        combiner->function = name == GL_COMBINE_RGB + alpha ? value : combiner->function;
        combiner->scale = name == (alpha ? GL_ALPHA_SCALE : GL_RGB_SCALE) ? real : combiner->scale;
        if (source < 3)
            combiner->sources[source] = value;
        if (operand < 3)
            combiner->operands[operand] = value;
    }
}

typedef struct stage {
    blitref_tape *tape;
    const gl_unit *unit;
    uint32_t format;
    blitref_node primary[4], previous[4], texel[4], constant[4];
} stage;

static blitref_node argument(const stage *s, const gl_combiner *combiner, size_t index, size_t channel) {
    const uint32_t source = combiner->sources[index], operand = combiner->operands[index];
    const blitref_node *color = source == GL_TEXTURE         ? s->texel
                                : source == GL_PREVIOUS      ? s->previous
                                : source == GL_CONSTANT      ? s->constant
                                : source == GL_PRIMARY_COLOR ? s->primary
                                                             : NULL;
    if (!color)
        return blitref_tape_unknown(s->tape, "a combiner that reads another unit's texture");
    const blitref_node value =
        color[operand == GL_SRC_ALPHA || operand == GL_ONE_MINUS_SRC_ALPHA ? ALPHA : channel];
    return operand == GL_ONE_MINUS_SRC_COLOR || operand == GL_ONE_MINUS_SRC_ALPHA
               ? blitref_tape_apply(s->tape, BLITREF_DO_SUBTRACT, BLITREF_NODE_ONE, value)
               : value;
}

static blitref_node combine(const stage *s, size_t channel) {
    blitref_tape *tape = s->tape;
    const gl_combiner *combiner = &s->unit->combiners[channel == ALPHA];
    const uint32_t function = combiner->function;
    blitref_node value = argument(s, combiner, 0, channel);
    const blitref_node second = argument(s, combiner, 1, channel);
    if (function == GL_MODULATE || function == GL_SUBTRACT)
        value = blitref_tape_apply(tape, function == GL_MODULATE ? BLITREF_DO_MULTIPLY : BLITREF_DO_SUBTRACT,
                                   value, second);
    else if (function == GL_ADD || function == GL_ADD_SIGNED)
        value =
            blitref_tape_apply(tape, BLITREF_DO_ADD, blitref_tape_apply(tape, BLITREF_DO_ADD, value, second),
                               blitref_tape_constant(tape, function == GL_ADD ? 0 : -0.5));
    else if (function == GL_INTERPOLATE)
        value = blitref_tape_mix(tape, second, value, argument(s, combiner, 2, channel));
    else if (function != GL_REPLACE)
        return blitref_tape_unknown(tape, "a dot product in a combiner");
    return blitref_tape_saturate(tape, blitref_tape_apply(tape, BLITREF_DO_MULTIPLY, value,
                                                          blitref_tape_constant(tape, combiner->scale)));
}

static blitref_node apply_mode(const stage *s, size_t channel) {
    const uint32_t mode = s->unit->mode, format = s->format;
    const blitref_node previous = s->previous[channel], texel = s->texel[channel];
    const bool has_alpha =
        format == GL_ALPHA || format == GL_LUMINANCE_ALPHA || format == GL_INTENSITY || format == GL_RGBA;
    if (mode == GL_COMBINE)
        return combine(s, channel);
    if (channel == ALPHA ? !has_alpha || mode == GL_DECAL : format == GL_ALPHA)
        return previous;
    if (mode == GL_REPLACE)
        return texel;
    if (mode == GL_MODULATE || (channel == ALPHA && format != GL_INTENSITY))
        return blitref_tape_apply(s->tape, BLITREF_DO_MULTIPLY, previous, texel);
    if (mode == GL_ADD)
        return blitref_tape_saturate(s->tape, blitref_tape_apply(s->tape, BLITREF_DO_ADD, previous, texel));
    if (mode == GL_DECAL)
        return has_alpha ? blitref_tape_mix(s->tape, previous, texel, s->texel[ALPHA]) : texel;
    return blitref_tape_mix(s->tape, previous, s->constant[channel], texel);
}

static void sample(const gl_context *c, stage *s, uint32_t unit, bool as_point) {
    blitref_tape *tape = s->tape;
    const uint32_t set = unit % UNITS, first = BLITREF_VARYING_TEXTURE + 4 * set;
    const double *matrix = blitref_gl_matrix(c, 2 + set);
    const bool projects = !as_point && (c->has_texture_q || c->program || matrix[3] != 0 || matrix[7] != 0 ||
                                        matrix[11] != 0 || matrix[15] != 1);
    blitref_node where[4] = {blitref_tape_constant(tape, unit)};
    for (uint32_t axis = 0; axis < 2; axis++) {
        blitref_node at = blitref_tape_input(tape, (as_point ? BLITREF_VARYING_POINT : first) + axis);
        if (projects)
            at = blitref_tape_apply(tape, BLITREF_DO_DIVIDE, at, blitref_tape_input(tape, first + 3));
        if (unit >= BLITREF_RECTANGLE_UNITS)
            at = blitref_tape_apply(
                tape, BLITREF_DO_DIVIDE, at,
                blitref_tape_add(tape, (blitref_instruction){BLITREF_DO_SIZE, axis, {where[0]}}));
        where[1 + axis] = at;
    }
    blitref_tape_sample(tape, BLITREF_SAMPLE_BIASED, where, s->texel);
}

void blitref_gl_fixed_fragment(gl_context *c, blitref_batch *batch) {
    stage s = {&c->fixed.fragment};
    blitref_tape_reset(s.tape, blitref_gl_heap(c), BLITREF_FRAGMENT_OUTPUTS);
    for (uint32_t k = 0; k < 4; k++)
        s.primary[k] = s.tape->outputs[k] = blitref_tape_input(s.tape, BLITREF_VARYING_COLOR + k);
    for (uint32_t i = 0; i < FIXED_UNITS; i++) {
        const uint32_t enables = c->state.unit_enables[i],
                       unit = i + (enables & UNIT_RECTANGLE ? BLITREF_RECTANGLE_UNITS : 0);
        if (enables & UNIT_OTHER_TEXTURES ||
            (enables & UNIT_GENERATES && enables & (UNIT_2D | UNIT_RECTANGLE)))
            batch->doubt =
                enables & UNIT_OTHER_TEXTURES ? "a texture that is not 2D" : "a generated texture coordinate";
        blitref_binding binding = {0};
        if (enables & (UNIT_2D | UNIT_RECTANGLE))
            blitref_gl_bind_unit(c, unit, &binding);
        if (!binding.image && !binding.doubt) /* an incomplete texture turns its unit off */
            continue;
        s.unit = &c->state.texture.units[i];
        s.format = blitref_gl_unit_texture(c, unit)->base_format;
        sample(c, &s, unit,
               batch->topology == BLITREF_TOPOLOGY_POINTS && s.unit->replaces_coordinates &&
                   blitref_gl_enabled(c, GL_POINT_SPRITE));
        for (size_t k = 0; k < 4; k++) {
            s.previous[k] = s.tape->outputs[k];
            s.constant[k] = blitref_tape_saturate(s.tape, blitref_tape_constant(s.tape, s.unit->color[k]));
        }
        for (size_t k = 0; k < 4; k++)
            s.tape->outputs[k] = apply_mode(&s, k);
    }
    batch->fragment = s.tape;
}
