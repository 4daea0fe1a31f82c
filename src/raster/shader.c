#include "raster/shader.h"

#include "raster/sample.h"
#include "raster/srgb.h"

#include <string.h>

void blitref_shader_weigh(const blitref_slope *second, const blitref_slope *third, const blitref_slope *total,
                          double x, double y, blitref_shader_input *input) {
    const double scale = 1 / blitref_slope_at(total, x, y);
    input->weights[0] = 1;
    input->weights_per_x[0] = input->weights_per_y[0] = 0;
    for (size_t i = 1; i < 3; i++) {
        const blitref_slope *share = i == 1 ? second : third;
        const double weight = blitref_slope_at(share, x, y) * scale;
        input->weights[0] -= input->weights[i] = weight;
        input->weights_per_x[0] -= input->weights_per_x[i] = (share->per_x - weight * total->per_x) * scale;
        input->weights_per_y[0] -= input->weights_per_y[i] = (share->per_y - weight * total->per_y) * scale;
    }
}

bool blitref_run_shader(const blitref_shader *shader, const blitref_piece *piece, int32_t x, int32_t y,
                        int32_t light[4]) {
    blitref_shader_input input = {x, y};
    memcpy(input.vertices, piece->vertices, sizeof input.vertices);
    blitref_shader_weigh(&piece->second, &piece->third, &piece->total, x - piece->placement.box.x,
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

void blitref_lookup_value(const blitref_texture *texture, const blitref_state *state,
                          const blitref_lookup *lookup, float value[4]) {
    const double width = texture->plain.plane.width, height = texture->plain.plane.height;
    const blitref_ramp u = blitref_ramp_from((blitref_box){0}, (blitref_slope){lookup->u * width});
    const blitref_ramp v = blitref_ramp_from((blitref_box){0}, (blitref_slope){lookup->v * height});
    const blitref_interpolated at = {
        (int64_t)u.at_origin, (int64_t)v.at_origin,
        blitref_lod(&state->sampler, (float)(lookup->u_per_x * width), (float)(lookup->v_per_x * height),
                    (float)(lookup->u_per_y * width), (float)(lookup->v_per_y * height))};
    blitref_fragment fragment;
    int32_t light[4];
    blitref_sample(texture, state, &at, &fragment, light);
    for (size_t i = 0; i < 4; i++)
        value[i] = (float)light[i] / BLITREF_LIGHT_ONE;
}
