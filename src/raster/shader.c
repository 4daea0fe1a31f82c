#include "raster/shader.h"

#include "raster/sample.h"
#include "raster/srgb.h"

#include <math.h>
#include <string.h>

static inline void set_weights(double weights[3], double first, double second, double third) {
    weights[0] = first - second - third;
    weights[1] = second;
    weights[2] = third;
}

static inline void weigh(const blitref_slope *second, const blitref_slope *third, const blitref_slope *total,
                         double x, double y, blitref_shader_input *input) {
    const double scale = 1 / blitref_slope_at(total, x, y);
    const double a = blitref_slope_at(second, x, y) * scale, b = blitref_slope_at(third, x, y) * scale;
    set_weights(input->weights, 1, a, b);
    set_weights(input->weights_per_x, 0, (second->per_x - a * total->per_x) * scale,
                (third->per_x - b * total->per_x) * scale);
    set_weights(input->weights_per_y, 0, (second->per_y - a * total->per_y) * scale,
                (third->per_y - b * total->per_y) * scale);
}

void blitref_shader_weigh(const blitref_slope *second, const blitref_slope *third, const blitref_slope *total,
                          double x, double y, blitref_shader_input *input) {
    weigh(second, third, total, x, y, input);
}

bool blitref_run_shader(const blitref_shader *shader, const blitref_piece *piece, int32_t x, int32_t y,
                        int32_t light[4]) {
    blitref_shader_input input;
    input.x = x;
    input.y = y;
    input.wants_bounds = false;
    input.play = 0;
    memcpy(input.vertices, piece->vertices, sizeof input.vertices);
    weigh(&piece->shares.second, &piece->shares.third, &piece->shares.total, x - piece->placement.box.x,
          y - piece->placement.box.y, &input);
    blitref_shader_output output = {0};
    shader->run(shader->context, &input, &output);
    for (size_t i = 0; i < 4; i++) {
        const float value = output.color.value[i];
        light[i] = value >= 1  ? BLITREF_LIGHT_ONE
                   : value > 0 ? (int32_t)(value * BLITREF_LIGHT_ONE + 0.5F)
                               : 0;
    }
    return !output.discard;
}

static uint64_t step_of(double texels) {
    return (uint64_t)blitref_position_from(fabs(texels));
}

static int32_t lod_of(const blitref_sampler_state *sampler, const blitref_lookup *lookup, double width,
                      double height) {
    const blitref_ramp u = {0, step_of(lookup->u_per_x * width), step_of(lookup->u_per_y * width)};
    const blitref_ramp v = {0, step_of(lookup->v_per_x * height), step_of(lookup->v_per_y * height)};
    return blitref_ramps_lod(sampler, &u, &v);
}

blitref_bounded_color blitref_lookup_value(const blitref_texture *texture, const blitref_state *state,
                                           const blitref_lookup *lookup) {
    const double width = texture->plain.plane.width, height = texture->plain.plane.height;
    blitref_interpolated at = {blitref_position_from(lookup->u * width),
                               blitref_position_from(lookup->v * height)};
    if (state->sampler.min_filter || state->sampler.mip_filter)
        at.lod = lod_of(&state->sampler, lookup, width, height);
    int32_t light[4];
    blitref_sample_light(texture, state, &at, light);
    blitref_bounded_color color;
    for (size_t i = 0; i < 4; i++)
        color.value[i] = color.low[i] = color.high[i] = (float)light[i] / BLITREF_LIGHT_ONE;
    return color;
}
