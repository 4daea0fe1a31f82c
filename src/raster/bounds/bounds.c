#include "raster/bounds/bounds.h"

#include "base/box.h"
#include "raster/arithmetic.h"
#include "raster/bounds/pipeline.h"
#include "raster/bounds/shapes.h"
#include "raster/bounds/target.h"
#include "raster/fragment.h"
#include "raster/srgb.h"

void blitref_bounds_start(blitref_bounds *bounds, const blitref_surface_model *model) {
    blitref_range background =
        blitref_range_near(blitref_clear_color(model->list), model->list->rounded_background);
    if (blitref_has_few_bits(model->list))
        background = blitref_store_range(model->list, model->list->target_alpha ? 0 : BLITREF_CHANNEL_ALPHA,
                                         blitref_range_of(model->list->background), background);
    const bool taken_for_light = model->light && !model->light->decodes_background;
    bounds->ranges[0] = taken_for_light ? blitref_encode_light(model->light, background) : background;
    bounds->depths[0] = 1;
    bounds->count = 1;
}

static bool touch(blitref_range a, blitref_range b) {
    const blitref_whole_lanes apart = (a.low > b.high + 1) | (b.low > a.high + 1);
    return !(apart[0] | apart[1] | apart[2] | apart[3]);
}

void blitref_bounds_add(blitref_bounds *bounds, blitref_range range, float depth) {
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
                                 blitref_range texel, blitref_range color, blitref_range canvas) {
    if (model->light)
        return blitref_blend_range_in_light(layer, model->light, texel, color, canvas);
    if (model->coarseness > 0) {
        const float lost = model->coarseness;
        canvas = blitref_range_widen(canvas, (blitref_lanes){lost, lost, lost, 0});
    }
    return blitref_blend_range(layer, blitref_modulate_range(texel, color), canvas);
}

/* The plain pipeline has only bytes to hold a mistaken port's light in, so in the dark these bounds are wide.
 */
static blitref_outcomes blend_any(const blitref_surface_model *model, const blitref_layer *layer,
                                  blitref_range texel, blitref_range color, blitref_range canvas,
                                  float depth) {
    const blitref_light *light = model->light;
    if (!light || blitref_uses_srgb(&layer->quad.state))
        return blitref_run_pipeline_on_ranges(model->list, layer, texel, color, canvas, depth);
    if (light->decodes_tint)
        color = blitref_whole_levels(blitref_decode_range(light->curve, color));
    if (light->decodes_samples)
        texel = blitref_decode_range(light->curve, texel);
    blitref_outcomes outcomes = blitref_run_pipeline_on_ranges(
        model->list, layer, blitref_whole_levels(texel), color,
        blitref_whole_levels(blitref_decode_range(light->curve, canvas)), depth);
    outcomes.canvas = blitref_encode_light(light, outcomes.canvas);
    return outcomes;
}

/* Whether some alpha of the texel has this outcome of the alpha test. */
static bool may_test(const blitref_layer *layer, blitref_range texel, blitref_range color, bool outcome) {
    const blitref_state *state = &layer->quad.state;
    if (state->alpha_test == BLITREF_COMPARE_OFF)
        return outcome;
    const blitref_range source = blitref_modulate_range(texel, color);
    const float low = source.low[BLITREF_ALPHA_LANE], high = source.high[BLITREF_ALPHA_LANE];
    const float reference = state->alpha_reference;
    return blitref_passes(state->alpha_test, low, reference) == outcome ||
           blitref_passes(state->alpha_test, high, reference) == outcome ||
           (low < reference && reference < high &&
            blitref_passes(state->alpha_test, reference, reference) == outcome);
}

static inline blitref_outcomes outcomes_of(const blitref_surface_model *model, const blitref_layer *layer,
                                           blitref_range texel, blitref_range color, blitref_range canvas,
                                           float depth) {
    if (!layer->usual)
        return blend_any(model, layer, texel, color, canvas, depth);
    blitref_outcomes outcomes = {may_test(layer, texel, color, false), may_test(layer, texel, color, true),
                                 blend_usual(model, layer, texel, color, canvas), depth};
    if (model->list->target_alpha)
        outcomes.canvas = blitref_blend_alpha(layer->quad.state.blend.alpha,
                                              blitref_modulate_range(texel, color), canvas, outcomes.canvas);
    return outcomes;
}

/* Adds to `bounds` what the choices may make of `before`. */
static inline void add_readings(blitref_bounds *bounds, const blitref_bounds *before,
                                const blitref_surface_model *model, const blitref_layer *layer,
                                const blitref_choices *texels) {
    for (int32_t i = 0; i < before->count; i++) {
        const blitref_range canvas = before->ranges[i];
        bool may_miss = texels->may_miss;
        for (int32_t k = 0; k < texels->count; k++) {
            blitref_outcomes outcomes =
                outcomes_of(model, layer, texels->ranges[k], texels->color, canvas, before->depths[i]);
            may_miss |= outcomes.may_drop;
            if (outcomes.may_blend && !layer->plain_target)
                outcomes.canvas =
                    blitref_store_range(model->list, layer->quad.state.unwritten, outcomes.canvas, canvas);
            if (outcomes.may_blend)
                blitref_bounds_add(bounds, outcomes.canvas, outcomes.depth);
        }
        if (may_miss)
            blitref_bounds_add(bounds, canvas, before->depths[i]);
    }
}

/* `rival` is NULL, or what the pixel may get in place of `texels`. */
static void branch(blitref_bounds *bounds, const blitref_surface_model *model, const blitref_layer *layer,
                   const blitref_choices *texels, const blitref_choices *rival) {
    const blitref_bounds before = *bounds;
    bounds->count = 0;
    add_readings(bounds, &before, model, layer, texels);
    if (rival)
        add_readings(bounds, &before, model, layer, rival);
}

static inline void apply_choices(blitref_bounds *bounds, const blitref_surface_model *model,
                                 const blitref_layer *layer, const blitref_choices *texels) {
    if (texels->count == 0)
        return;
    if (texels->count > 1 || texels->may_miss || !layer->usual || !layer->plain_target ||
        layer->quad.state.alpha_test != BLITREF_COMPARE_OFF) {
        branch(bounds, model, layer, texels, NULL);
        return;
    }
    if (texels->ranges[0].high[BLITREF_ALPHA_LANE] == 0 && layer->power > 0 &&
        layer->keeps != BLITREF_KEEPS_NONE)
        return;
    for (int32_t i = 0; i < bounds->count; i++)
        bounds->ranges[i] = blend_usual(model, layer, texels->ranges[0], texels->color, bounds->ranges[i]);
}

/* Not inlined, so that rectangles do not pay for its stack. */
__attribute__((noinline)) static void apply_shapes(blitref_bounds *bounds, const blitref_surface_model *model,
                                                   const blitref_layer *layer, int32_t x, int32_t y,
                                                   const float *curve) {
    blitref_shape_hit hit, next;
    uint32_t index = 0;
    bool on_edge = false;
    for (bool found = blitref_next_hit(layer, x, y, curve, &index, &hit); found;) {
        found = blitref_next_hit(layer, x, y, curve, &index, &next);
        on_edge |= hit.near_edges > 0;
        if (found && !layer->quad.soft_edges && blitref_hits_meet(&hit, &next)) {
            branch(bounds, model, layer, &hit.choices, &next.choices);
            found = blitref_next_hit(layer, x, y, curve, &index, &hit);
            continue;
        }
        hit.choices.may_miss |= hit.near_edges > 0;
        apply_choices(bounds, model, layer, &hit.choices);
        if (found)
            hit = next;
    }
    if (!on_edge || !layer->quad.soft_edges)
        return;
    const blitref_range mixed = blitref_bounds_hull(bounds);
    for (int32_t i = 0; i < bounds->count; i++)
        bounds->ranges[i] = mixed;
}

void blitref_bounds_apply(blitref_bounds *bounds, const blitref_surface_model *model,
                          const blitref_layer *layer, int32_t x, int32_t y) {
    const float *curve = model->light && model->light->decodes_taps ? model->light->curve : NULL;
    if (!layer->rectangle) {
        apply_shapes(bounds, model, layer, x, y, curve);
    } else if (!layer->quad.clipped || blitref_box_contains(layer->box, (blitref_box){x, y, 1, 1})) {
        blitref_choices texels;
        blitref_layer_texels(layer, x, y, curve, &texels);
        apply_choices(bounds, model, layer, &texels);
    }
}

blitref_range blitref_bounds_hull(const blitref_bounds *bounds) {
    blitref_range hull = bounds->ranges[0];
    for (int32_t i = 1; i < bounds->count; i++)
        hull = blitref_range_hull(hull, bounds->ranges[i]);
    return hull;
}
