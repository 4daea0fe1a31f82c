#include "raster/bounds/bounds.h"

#include "raster/bounds/pipeline.h"
#include "raster/bounds/texels.h"
#include "raster/fragment.h"

void blitref_bounds_start(blitref_bounds *bounds, const blitref_surface_model *model) {
    const blitref_range background = blitref_range_of(blitref_clear_color(model->list));
    const bool taken_for_light = model->light && !model->light->decodes_background;
    bounds->ranges[0] = taken_for_light ? blitref_encode_light(model->light, background) : background;
    bounds->depths[0] = 1;
    bounds->count = 1;
}

static bool touch(blitref_range a, blitref_range b) {
    const blitref_whole_lanes apart = (a.low > b.high + 1) | (b.low > a.high + 1);
    return !(apart[0] | apart[1] | apart[2] | apart[3]);
}

/* Readings that touch become one, as do those for which there is no room. */
static void add_reading(blitref_bounds *bounds, blitref_range range, float depth) {
    for (int32_t i = 0; i < bounds->count; i++)
        if (i == BLITREF_MAX_READINGS_OF_PIXEL - 1 ||
            (bounds->depths[i] == depth && touch(bounds->ranges[i], range))) {
            bounds->ranges[i] = blitref_range_hull(bounds->ranges[i], range);
            return;
        }
    bounds->ranges[bounds->count] = range;
    bounds->depths[bounds->count++] = depth;
}

static blitref_range blend_usual(const blitref_surface_model *model, const blitref_layer *layer,
                                 blitref_range texel, blitref_range canvas) {
    if (model->light)
        return blitref_blend_range_in_light(layer, model->light, texel, canvas);
    if (model->coarseness > 0) {
        const float lost = model->coarseness;
        canvas = blitref_range_widen(canvas, (blitref_lanes){lost, lost, lost, 0});
    }
    return blitref_blend_range(layer, texel, canvas);
}

static blitref_range whole_levels(blitref_range range) {
    return (blitref_range){blitref_lanes_floor(range.low), blitref_lanes_ceil(range.high)};
}

/* The plain pipeline has only bytes to hold light in, so in the dark these bounds are wide. */
static blitref_outcomes blend_any(const blitref_surface_model *model, const blitref_layer *layer,
                                  blitref_range texel, blitref_range canvas, float depth) {
    const blitref_light *light = model->light;
    if (!light)
        return blitref_run_pipeline_on_ranges(model->list, layer, texel, canvas, depth);
    blitref_layer lit = *layer;
    if (light->decodes_tint)
        lit.color = whole_levels(blitref_decode_range(light->curve, layer->color));
    if (light->decodes_samples)
        texel = blitref_decode_range(light->curve, texel);
    blitref_outcomes outcomes =
        blitref_run_pipeline_on_ranges(model->list, &lit, whole_levels(texel),
                                       whole_levels(blitref_decode_range(light->curve, canvas)), depth);
    outcomes.canvas = blitref_encode_light(light, outcomes.canvas);
    return outcomes;
}

/* Whether some alpha of the texel has this outcome of the alpha test. */
static bool may_test(const blitref_layer *layer, blitref_range texel, bool outcome) {
    const blitref_state *state = &layer->quad.state;
    if (state->alpha_test == BLITREF_COMPARE_OFF)
        return outcome;
    const blitref_range source = blitref_modulate_range(texel, layer->color);
    const float low = source.low[BLITREF_ALPHA_LANE], high = source.high[BLITREF_ALPHA_LANE];
    const float reference = state->alpha_reference;
    return blitref_passes(state->alpha_test, low, reference) == outcome ||
           blitref_passes(state->alpha_test, high, reference) == outcome ||
           (low < reference && reference < high &&
            blitref_passes(state->alpha_test, reference, reference) == outcome);
}

static void branch(blitref_bounds *bounds, const blitref_surface_model *model, const blitref_layer *layer,
                   const blitref_choices *texels) {
    const blitref_bounds before = *bounds;
    bounds->count = 0;
    for (int32_t i = 0; i < before.count; i++) {
        const blitref_range canvas = before.ranges[i];
        const float depth = before.depths[i];
        bool may_miss = texels->may_miss;
        for (int32_t k = 0; k < texels->count; k++) {
            if (layer->usual) {
                may_miss |= may_test(layer, texels->ranges[k], false);
                if (may_test(layer, texels->ranges[k], true))
                    add_reading(bounds, blend_usual(model, layer, texels->ranges[k], canvas), depth);
                continue;
            }
            const blitref_outcomes outcomes = blend_any(model, layer, texels->ranges[k], canvas, depth);
            may_miss |= outcomes.may_drop;
            if (outcomes.may_blend)
                add_reading(bounds, outcomes.canvas, outcomes.depth);
        }
        if (may_miss)
            add_reading(bounds, canvas, depth);
    }
}

void blitref_bounds_apply(blitref_bounds *bounds, const blitref_surface_model *model,
                          const blitref_layer *layer, int32_t x, int32_t y) {
    const bool decodes_taps = model->light && model->light->decodes_taps;
    blitref_choices texels;
    blitref_layer_texels(layer, x, y, decodes_taps ? model->light->curve : NULL, &texels);
    if (texels.count == 0)
        return;
    if (texels.count > 1 || texels.may_miss || !layer->usual ||
        layer->quad.state.alpha_test != BLITREF_COMPARE_OFF) {
        branch(bounds, model, layer, &texels);
        return;
    }
    if (texels.ranges[0].high[BLITREF_ALPHA_LANE] == 0 && layer->power > 0 &&
        layer->keeps != BLITREF_KEEPS_NONE)
        return;
    for (int32_t i = 0; i < bounds->count; i++)
        bounds->ranges[i] = blend_usual(model, layer, texels.ranges[0], bounds->ranges[i]);
}

blitref_range blitref_bounds_hull(const blitref_bounds *bounds) {
    blitref_range hull = bounds->ranges[0];
    for (int32_t i = 1; i < bounds->count; i++)
        hull = blitref_range_hull(hull, bounds->ranges[i]);
    return hull;
}
