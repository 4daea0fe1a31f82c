#include "raster/fold.h"

#include "raster/fragment.h"
#include "raster/stages.h"
#include "raster/state.h"
#include "raster/texture.h"

#include <math.h>
#include <string.h>

enum { ALPHA = 3 };

static int32_t constant_value(const blitref_quad *quad, uint8_t argument, size_t channel) {
    const int32_t source = blitref_argument_source(argument);
    const blitref_color color = source == BLITREF_ARG_TFACTOR    ? quad->state.texture_factor
                                : source == BLITREF_ARG_SPECULAR ? quad->state.specular
                                                                 : quad->color;
    return blitref_argument_value(color, argument, channel);
}

/* Every texel that reaches the stages has alpha 255. */
static bool samples_opaque(const blitref_quad *quad) {
    const blitref_state *state = &quad->state;
    const bool zeroes_members =
        quad->texture->members && state->keying != BLITREF_KEYING_IGNORE &&
        (state->keying == BLITREF_KEYING_ZERO || state->filter != BLITREF_FILTER_NEAREST);
    return quad->texture->plain.opaque && !zeroes_members;
}

/* The constant by which the combiner multiplies one channel of the texel; -1 if it does something else. */
static int32_t multiplier(const blitref_quad *quad, const blitref_combiner *combiner, size_t channel) {
    if (combiner->op < BLITREF_STAGE_SELECT_ARG1 || combiner->op > BLITREF_STAGE_MODULATE)
        return -1;
    int32_t texels = 0, constants = 0, constant = 255;
    for (size_t i = 1; i <= 2; i++) {
        const uint8_t argument = combiner->args[i];
        if (combiner->op == (i == 1 ? BLITREF_STAGE_SELECT_ARG2 : BLITREF_STAGE_SELECT_ARG1))
            continue;
        if (blitref_argument_source(argument) != BLITREF_ARG_TEXTURE) {
            constant = constant_value(quad, argument, channel);
            constants++;
        } else if (!quad->texture) {
            return constant_value(quad, BLITREF_ARG_CURRENT, channel);
        } else {
            texels += argument == BLITREF_ARG_TEXTURE ? 1 : 2;
        }
    }
    const bool texel_is_one = !quad->texture || (channel == ALPHA && samples_opaque(quad));
    return constants <= 1 && (texels == 1 || (texels == 0 && texel_is_one)) ? constant : -1;
}

void blitref_quad_fold_stages(blitref_quad *quad) {
    blitref_stage *stages = quad->state.stages;
    if (stages[1].color.op != BLITREF_STAGE_DISABLE || blitref_state_modulates(&quad->state))
        return;
    uint8_t color[4];
    for (size_t channel = 0; channel < 4; channel++) {
        const int32_t value =
            multiplier(quad, channel == ALPHA ? &stages[0].alpha : &stages[0].color, channel);
        if (value < 0)
            return;
        color[channel] = (uint8_t)value;
    }
    memcpy(&quad->color, color, sizeof color);
    stages[0] = (blitref_stage){0};
    blitref_state_resolve(&quad->state, quad->texture);
}

bool blitref_depth_may_reject(const blitref_draw_list *list) {
    float nearest = 1, farthest = 1; /* every stored depth lies between them */
    for (size_t i = 0; i < list->count; i++) {
        const blitref_quad *quad = &list->quads[i];
        const blitref_compare test = quad->state.depth_test;
        if (!test)
            continue;
        const bool meets_itself = quad->mesh.vertices && quad->state.depth_write;
        if (isnan(quad->z) || test == BLITREF_COMPARE_NOT_EQUAL || !blitref_passes(test, quad->z, nearest) ||
            !blitref_passes(test, quad->z, farthest) ||
            (meets_itself && !blitref_passes(test, quad->z, quad->z)))
            return true;
        if (quad->state.depth_write) {
            nearest = fminf(nearest, quad->z);
            farthest = fmaxf(farthest, quad->z);
        }
    }
    return false;
}
