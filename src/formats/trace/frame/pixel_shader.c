#include "formats/trace/frame/pixel_shader.h"

#include "formats/trace/shader/form.h"

#include <math.h>
#include <string.h>

/* Of a value that is interpolated in 32-bit floats, as a share of its largest size. */
static const double INTERPOLATION_ERROR = 0x1p-20;

enum { ALPHA = 3 };

typedef struct pixel {
    const blitref_pixel_shader *shader;
    const blitref_shader_input *input;
    double values[BLITREF_MAX_PIXEL_TAPE]; /* a sample's is its place in the next two */
    blitref_bounded_color texels[BLITREF_MAX_SHADER_SAMPLES];
    double neighbours[BLITREF_MAX_SHADER_SAMPLES][2][2]; /* u and v one pixel to the right, and one below */
    blitref_interval ranges[BLITREF_MAX_PIXEL_TAPE];
} pixel;

typedef enum pass { RIGHT, BELOW, CENTRE } pass;

void blitref_binding_apply(const blitref_binding *binding, blitref_state *state) {
    state->filter = binding->filter;
    state->keying = binding->keying;
    state->sampler = binding->sampler;
    state->srgb.texture = binding->srgb;
}

static double weighted(const pixel *p, const double *at_vertices, const double *weights) {
    const uint32_t *vertices = p->input->vertices;
    return at_vertices[vertices[0]] * weights[0] + at_vertices[vertices[1]] * weights[1] +
           at_vertices[vertices[2]] * weights[2];
}

static void interpolate(pixel *p, blitref_node node, pass which) {
    const struct blitref_pixel_step *step = &p->shader->steps[node];
    const double per_x = weighted(p, step->inputs, p->input->weights_per_x),
                 per_y = weighted(p, step->inputs, p->input->weights_per_y);
    double value = weighted(p, step->inputs, p->input->weights);
    const double reach = p->shader->smooth.half_width > 0 ? BLITREF_SMOOTH_REACH : p->input->play;
    double play = reach * (fabs(per_x) + fabs(per_y)) + fabs(value) * INTERPOLATION_ERROR;
    if (step->instruction.index < 2) { /* the pixel's own position is exact */
        value = round(2 * value) / 2;
        play = 0;
    }
    p->values[node] = value + (which == RIGHT ? per_x : which == BELOW ? per_y : 0);
    p->ranges[node] = (blitref_interval){value - play, value + play};
}

static double play_of(const pixel *p, blitref_node node) {
    return fmax(p->ranges[node].high - p->values[node], p->values[node] - p->ranges[node].low);
}

static void sample(pixel *p, const blitref_instruction *in, size_t slot, pass which, bool bounds) {
    const size_t bound = (size_t)in->value;
    const blitref_binding *binding = &p->shader->bindings[bound];
    blitref_state state = {0};
    blitref_binding_apply(binding, &state);
    blitref_lookup lookup = {p->values[in->args[1]], p->values[in->args[2]], .wants_bounds = bounds};
    double(*neighbours)[2] = p->neighbours[slot];
    const double level = fmin(fmax(p->values[in->args[3]], -16), 16);
    if (in->index != BLITREF_SAMPLE_BIASED) {
        lookup.u_per_x = exp2(level) / binding->image->width;
        lookup.v_per_y = exp2(level) / binding->image->height;
    } else if (which != CENTRE) {
        neighbours[which][0] = lookup.u;
        neighbours[which][1] = lookup.v;
    } else if (p->shader->needs_derivatives) {
        lookup.u_per_x = neighbours[RIGHT][0] - lookup.u;
        lookup.v_per_x = neighbours[RIGHT][1] - lookup.v;
        lookup.u_per_y = neighbours[BELOW][0] - lookup.u;
        lookup.v_per_y = neighbours[BELOW][1] - lookup.v;
        state.sampler.lod_bias = (float)fmin(fmax(state.sampler.lod_bias + level, -16), 16);
    }
    if (in->index == BLITREF_SAMPLE_FETCH) {
        state.filter = BLITREF_FILTER_NEAREST;
        state.sampler =
            (blitref_sampler_state){BLITREF_WRAP_BORDER, BLITREF_WRAP_BORDER,
                                    .mip_filter = level > 0 ? BLITREF_MIP_NEAREST : BLITREF_MIP_NONE};
    }
    if (bounds) {
        lookup.u_play = play_of(p, in->args[1]);
        lookup.v_play = play_of(p, in->args[2]);
    }
    const blitref_bounded_color read = blitref_texture_lookup(p->shader->textures[bound], &state, &lookup);
    for (size_t c = 0; c < 4; c++) {
        const uint8_t from = binding->swizzle.from[c];
        const float fixed = from == BLITREF_SWIZZLE_ONE;
        p->texels[slot].value[c] = from < 4 ? read.value[from] : fixed;
        p->texels[slot].low[c] = from < 4 ? read.low[from] : fixed;
        p->texels[slot].high[c] = from < 4 ? read.high[from] : fixed;
    }
}

static void run_pass(pixel *p, pass which) {
    const bool bounds = which == CENTRE && p->input->wants_bounds;
    size_t samples = 0;
    for (blitref_node node = 0; node < p->shader->count; node++) {
        const blitref_instruction *in = &p->shader->steps[node].instruction;
        const uint32_t *args = in->args;
        if (in->operation == BLITREF_DO_INPUT) {
            interpolate(p, node, which);
        } else if (in->operation == BLITREF_DO_SAMPLE) {
            p->values[node] = (double)samples;
            sample(p, in, samples++, which, bounds);
        } else if (in->operation == BLITREF_DO_TEXEL) {
            const blitref_bounded_color *texel = &p->texels[(size_t)p->values[args[0]]];
            p->values[node] = texel->value[in->index];
            p->ranges[node] = (blitref_interval){texel->low[in->index], texel->high[in->index]};
        } else if (in->operation < BLITREF_DO_FLOOR) {
            p->values[node] = in->value;
            p->ranges[node] = (blitref_interval){in->value, in->value};
        } else {
            p->values[node] =
                blitref_operate(in->operation, p->values[args[0]], p->values[args[1]], p->values[args[2]]);
            if (bounds)
                p->ranges[node] = blitref_operation_widen(
                    in->operation, blitref_operate_on_ranges(in->operation, p->ranges[args[0]],
                                                             p->ranges[args[1]], p->ranges[args[2]]));
        }
    }
}

static float unit(double value) {
    return (float)fmin(fmax(value, 0), 1);
}

static void smooth(const blitref_pixel_shader *shader, const blitref_shader_input *input,
                   blitref_shader_output *output) {
    double x = 0, y = 0;
    for (size_t i = 0; i < 3; i++) {
        x += shader->vertices[input->vertices[i]].x * input->weights[i];
        y += shader->vertices[input->vertices[i]].y * input->weights[i];
    }
    const blitref_coverage coverage = blitref_smooth_coverage(&shader->smooth, x, y);
    output->color.value[ALPHA] *= coverage.value;
    output->color.low[ALPHA] *= coverage.low;
    output->color.high[ALPHA] *= coverage.high;
    output->may_differ = output->may_differ || (!output->discard && coverage.low == 0 && coverage.high > 0);
    output->discard = output->discard || coverage.value == 0;
}

static void run(const void *context, const blitref_shader_input *input, blitref_shader_output *output) {
    pixel p;
    p.shader = context;
    p.input = input;
    for (pass which = p.shader->needs_derivatives ? RIGHT : CENTRE; which <= CENTRE; which++)
        run_pass(&p, which);
    const blitref_node *outputs = p.shader->outputs, discard = outputs[BLITREF_OUTPUT_DISCARD];
    for (size_t c = 0; c < 4; c++) {
        const float value = output->color.value[c] = unit(p.values[outputs[c]]);
        output->color.low[c] = input->wants_bounds ? fminf(value, unit(p.ranges[outputs[c]].low)) : value;
        output->color.high[c] = input->wants_bounds ? fmaxf(value, unit(p.ranges[outputs[c]].high)) : value;
    }
    output->discard = p.values[discard] != 0;
    output->may_differ = input->wants_bounds && p.ranges[discard].high - p.ranges[discard].low > 0.5;
    if (p.shader->smooth.half_width > 0)
        smooth(p.shader, input, output);
}

static void destroy(void *block) {
    const blitref_pixel_shader *shader = block;
    for (size_t i = 0; i < shader->binding_count; i++)
        blitref_drop(shader->bindings[i].image);
}

/* Gives the sample its place in the shader's own bindings. */
static blitref_doubt bind(blitref_pixel_shader *shader, const blitref_tape *tape,
                          const blitref_binding *units, size_t *bound_units, blitref_instruction *in) {
    if (!blitref_tape_is_constant(tape, in->args[0]))
        return "a shader that chooses a texture for each pixel";
    const size_t wanted = (size_t)blitref_whole(tape->code[in->args[0]].value) % BLITREF_TEXTURE_UNITS;
    const blitref_binding *binding = &units[wanted];
    if (binding->doubt || !binding->image)
        return binding->doubt ? binding->doubt : "a draw that samples no texture";
    if (binding->sampler.anisotropy > 1 && binding->sampler.mip_filter)
        return "anisotropic filtering in a shader";
    size_t place = 0;
    while (place < shader->binding_count && bound_units[place] != wanted)
        place++;
    if (place == BLITREF_MAX_SHADER_TEXTURES)
        return "a shader with so many textures";
    if (place == shader->binding_count) {
        bound_units[place] = wanted;
        shader->bindings[shader->binding_count++] = *binding;
        blitref_hold(binding->image);
    }
    in->value = (double)place;
    shader->needs_derivatives |= binding->sampler.mip_filter || binding->sampler.min_filter;
    return NULL;
}

blitref_pixel_shader *blitref_pixel_shader_create(blitref_replay *replay, const blitref_tape *tape,
                                                  const blitref_binding *units, const double *const *varyings,
                                                  size_t vertex_count, blitref_doubt *doubt) {
    blitref_pixel_shader *shader =
        blitref_block(&replay->heap, sizeof *shader + tape->count * sizeof *shader->steps, destroy);
    if (!shader)
        return NULL;
    shader->shader = (blitref_shader){run, shader, .constant = true};
    shader->count = tape->count;
    memcpy(shader->outputs, tape->outputs, sizeof shader->outputs);
    size_t bound_units[BLITREF_MAX_SHADER_TEXTURES] = {0}, samples = 0;
    for (blitref_node node = 0; node < tape->count && !*doubt; node++) {
        blitref_instruction *in = &shader->steps[node].instruction;
        *in = tape->code[node];
        for (size_t i = 0; in->operation == BLITREF_DO_INPUT && i < vertex_count; i++)
            shader->steps[node].inputs[i] = varyings[i][in->index];
        if (in->operation == BLITREF_DO_SIZE)
            *doubt = "a shader that chooses a texture for each pixel";
        if (in->operation == BLITREF_DO_SAMPLE)
            *doubt = ++samples > BLITREF_MAX_SHADER_SAMPLES ? "a shader with so many samples"
                                                            : bind(shader, tape, units, bound_units, in);
    }
    if (*doubt)
        blitref_replace(&shader, NULL);
    return shader;
}

void blitref_share_shaders(blitref_traced_image *frame, const blitref_traced_image *before) {
    const size_t start = offsetof(blitref_pixel_shader, vertices);
    for (size_t i = 0; i < frame->count && i < before->count; i++) {
        blitref_traced_draw *draw = &frame->draws[i];
        const blitref_pixel_shader *own = blitref_pixel_shader_of(draw);
        blitref_pixel_shader *old = blitref_pixel_shader_of(&before->draws[i]);
        if (!own || !old || own->count != old->count ||
            memcmp((const char *)own + start, (const char *)old + start, blitref_block_size(own) - start) !=
                0)
            continue;
        draw->quad.shader = &old->shader;
        draw->quad.mesh.vertices = old->vertices;
        blitref_replace(&draw->parts, blitref_hold(old));
    }
}
