#include "raster/bounds/pipeline.h"

#include "raster/bounds/blend.h"
#include "raster/fragment.h"
#include "raster/stages.h"
#include "raster/state.h"

#include <string.h>

static const blitref_arithmetic ARITHMETICS[] = {BLITREF_TRUNCATE, BLITREF_ROUND};

/* Either end of the colour with either end of the alpha. Gives the number that differ. */
static size_t corners_of(blitref_range range, blitref_color corners[4]) {
    const blitref_color ends[] = {blitref_lanes_color(range.low), blitref_lanes_color(range.high)};
    const size_t colors = memcmp(&ends[0], &ends[1], 3) == 0 ? 1 : 2;
    const size_t alphas = ends[0].a == ends[1].a ? 1 : 2;
    for (size_t i = 0; i < colors * alphas; i++) {
        corners[i] = ends[i % colors];
        corners[i].a = ends[i / colors].a;
    }
    return colors * alphas;
}

static blitref_range after_stages(const blitref_layer *layer, blitref_range texel) {
    if (blitref_state_modulates(&layer->quad.state))
        return blitref_modulate_range(texel, layer->color);
    blitref_color texels[4];
    const size_t count = corners_of(texel, texels);
    blitref_quad quad = layer->quad;
    blitref_range range = blitref_range_empty();
    for (size_t i = 0; i < count; i++)
        for (size_t way = 0; way < BLITREF_COUNT(ARITHMETICS); way++) {
            blitref_fragment fragment = {.texel = texels[i]};
            quad.color = blitref_lanes_color(way == 0 ? layer->color.low : layer->color.high);
            blitref_run_stages(&quad, ARITHMETICS[way], &fragment);
            range = blitref_range_hull(range, blitref_range_of(fragment.stages[1]));
        }
    /* A GPU carries fractions from stage to stage. An alpha at either end of its range has none. */
    blitref_lanes play = blitref_lanes_all(1);
    if (range.high[BLITREF_ALPHA_LANE] == 0 || range.low[BLITREF_ALPHA_LANE] == 255)
        play[BLITREF_ALPHA_LANE] = 0;
    return blitref_range_widen(range, play);
}

/* 1 for each channel that the factor neither clears nor passes whole. */
static blitref_lanes rounds(blitref_color factor) {
    const blitref_lanes lanes = blitref_lanes_of(factor);
    return blitref_lanes_min(blitref_lanes_min(lanes, 255 - lanes), blitref_lanes_all(1));
}

static void note(blitref_outcomes *outcomes, const blitref_fragment *fragment, bool premultiplied) {
    if (fragment->outcome != BLITREF_BLENDED) {
        outcomes->may_drop = true;
        return;
    }
    blitref_lanes play =
        blitref_lanes_max(rounds(fragment->source_factor), rounds(fragment->destination_factor));
    if (premultiplied)
        play = blitref_lanes_max(play, blitref_lanes_all(rounds(fragment->stages[1])[BLITREF_ALPHA_LANE]));
    outcomes->may_blend = true;
    outcomes->depth = fragment->depth_after;
    outcomes->canvas =
        blitref_range_hull(outcomes->canvas, blitref_range_widen(blitref_range_of(fragment->after), play));
}

blitref_outcomes blitref_run_pipeline_on_ranges(const blitref_draw_list *list, const blitref_layer *layer,
                                                blitref_range texel, blitref_range canvas, float depth) {
    /* A quad with no texture and no stages hands its colour straight to the tests and the blender. */
    blitref_quad stand_in = layer->quad;
    stand_in.texture = NULL;
    memset(stand_in.state.stages, 0, sizeof stand_in.state.stages);
    blitref_state_resolve(&stand_in.state, NULL);
    const blitref_placement anywhere = {0};
    blitref_draw_list variant = *list;

    const blitref_range source = after_stages(layer, texel);
    blitref_color sources[8];
    size_t source_count = corners_of(source, sources);
    /* The alpha test cuts the range in two, and the piece that passes has an end at the cut. */
    const float cut = stand_in.state.alpha_reference;
    if (stand_in.state.alpha_test != BLITREF_COMPARE_OFF && source.low[BLITREF_ALPHA_LANE] < cut + 1 &&
        source.high[BLITREF_ALPHA_LANE] > cut - 1) {
        blitref_range near_cut = source;
        near_cut.low[BLITREF_ALPHA_LANE] = cut;
        near_cut.high[BLITREF_ALPHA_LANE] = cut + (source.high[BLITREF_ALPHA_LANE] > cut ? 1.0F : 0.0F);
        source_count += corners_of(near_cut, sources + source_count);
    }
    blitref_color canvases[4];
    const size_t canvas_count = corners_of(canvas, canvases);

    blitref_outcomes outcomes = {.canvas = blitref_range_empty()};
    for (size_t way = 0; way < BLITREF_COUNT(ARITHMETICS); way++)
        for (size_t i = 0; i < source_count * canvas_count; i++) {
            blitref_fragment fragment = {.before = canvases[i / source_count], .depth_before = depth};
            variant.arithmetic = ARITHMETICS[way];
            stand_in.color = sources[i % source_count];
            blitref_shade(&variant, &stand_in, &anywhere, 0, 0, &fragment);
            note(&outcomes, &fragment, stand_in.state.blend.premultiply);
        }
    if (!list->target_alpha)
        outcomes.canvas.low[BLITREF_ALPHA_LANE] = 255;
    return outcomes;
}
