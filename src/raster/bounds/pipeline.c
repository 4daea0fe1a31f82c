#include "raster/bounds/pipeline.h"

#include "base/box.h"
#include "raster/bounds/blend.h"
#include "raster/bounds/sampler.h"
#include "raster/fragment.h"
#include "raster/srgb.h"
#include "raster/stages.h"
#include "raster/state.h"

static const blitref_arithmetic ARITHMETICS[] = {BLITREF_TRUNCATE, BLITREF_ROUND};

/* Either end of the colour with either end of the alpha. Gives the number that differ. */
static size_t corners_of(blitref_range range, blitref_lanes corners[4]) {
    const blitref_whole_lanes differs = range.low != range.high;
    const size_t colors = differs[0] | differs[1] | differs[2] ? 2 : 1,
                 alphas = differs[BLITREF_ALPHA_LANE] ? 2 : 1;
    for (size_t i = 0; i < colors * alphas; i++) {
        corners[i] = i % colors ? range.high : range.low;
        corners[i][BLITREF_ALPHA_LANE] = (i / colors ? range.high : range.low)[BLITREF_ALPHA_LANE];
    }
    return colors * alphas;
}

/* Only for an sRGB target does the result keep fractions. */
static blitref_range after_stages(const blitref_layer *layer, blitref_range texel, blitref_range color) {
    const blitref_state *state = &layer->quad.state;
    if (state->srgb.color)
        color = blitref_srgb_range(color);
    if (blitref_state_modulates(state) && state->srgb.target)
        return (blitref_range){texel.low * color.low / 255, texel.high * color.high / 255};
    if (blitref_state_modulates(state))
        return blitref_modulate_range(texel, color);
    blitref_lanes texels[4];
    const size_t count = corners_of(blitref_whole_levels(texel), texels);
    color = blitref_whole_levels(color);
    blitref_range range = blitref_range_empty();
    /* Where the colour is interpolated, either end of it may meet either rounding. */
    for (size_t i = 0; i < (layer->rectangle ? count : 2 * count); i++)
        for (size_t way = 0; way < BLITREF_COUNT(ARITHMETICS); way++) {
            blitref_fragment fragment = {.texel = blitref_lanes_color(texels[i % count])};
            blitref_run_stages(&layer->quad, blitref_lanes_color(way == i / count ? color.low : color.high),
                               ARITHMETICS[way], &fragment);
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

static void note(blitref_outcomes *outcomes, const blitref_fragment *fragment, const blitref_state *state) {
    if (fragment->outcome != BLITREF_BLENDED) {
        outcomes->may_drop = true;
        return;
    }
    blitref_lanes play =
        blitref_lanes_max(rounds(fragment->source_factor), rounds(fragment->destination_factor));
    if (state->srgb.target) /* GPUs approximate the curve, by up to a level */
        play = blitref_lanes_all(1);
    else if (state->blend.premultiply)
        play = blitref_lanes_max(play, blitref_lanes_all(rounds(fragment->stages[1])[BLITREF_ALPHA_LANE]));
    outcomes->may_blend = true;
    outcomes->depth = fragment->depth_after;
    outcomes->canvas =
        blitref_range_hull(outcomes->canvas, blitref_range_widen(blitref_range_of(fragment->after), play));
}

static bool between(blitref_factor factor, blitref_factor first, blitref_factor last) {
    return factor >= first && factor <= last;
}

static blitref_lanes squared_width(blitref_range range) {
    return (range.high - range.low) * (range.high - range.low) / 255;
}

/* A value that is multiplied by itself has its extreme between the ends, by at most this much more. */
static float bulge(const blitref_blend *blend, int32_t lane, blitref_range source, blitref_range canvas) {
    const bool alpha = lane == BLITREF_ALPHA_LANE;
    const blitref_equation e = alpha ? blend->alpha : blend->color;
    const blitref_lanes of_source = squared_width(source), of_canvas = squared_width(canvas);
    float sum = 0;
    if (e.op >= BLITREF_OP_MIN)
        return 0;
    if (between(e.source, BLITREF_FACTOR_SRC_COLOR,
                alpha || blend->premultiply ? BLITREF_FACTOR_INV_SRC_ALPHA : BLITREF_FACTOR_INV_SRC_COLOR))
        sum += (of_source[lane] + (blend->premultiply ? of_source[BLITREF_ALPHA_LANE] : 0)) / 4;
    if (between(e.destination, alpha ? BLITREF_FACTOR_DEST_ALPHA : BLITREF_FACTOR_DEST_COLOR,
                BLITREF_FACTOR_INV_DEST_COLOR))
        sum += of_canvas[lane] / 4;
    if (!alpha && (e.source == BLITREF_FACTOR_SRC_ALPHA_SAT || e.destination == BLITREF_FACTOR_SRC_ALPHA_SAT))
        sum += ((source.high - source.low) + (canvas.high - canvas.low))[BLITREF_ALPHA_LANE] / 2;
    return sum;
}

/* A bulge in linear light spans more steps of sRGB where those are dark. */
static blitref_range add_bulges(const blitref_state *state, blitref_range source, blitref_range canvas,
                                blitref_range result) {
    const blitref_range below = state->srgb.target ? blitref_srgb_range(canvas) : canvas;
    blitref_lanes more = {0};
    for (int32_t lane = 0; lane < 4; lane++) {
        const float by = bulge(&state->blend, lane, source, below);
        if (!state->srgb.target || lane == BLITREF_ALPHA_LANE) {
            more[lane] = (float)(int32_t)(by + 0.5F);
        } else if (by > 0) {
            const int32_t light = (int32_t)(by * BLITREF_LIGHT_A_LEVEL);
            result.low[lane] =
                blitref_srgb_encode(blitref_max(blitref_srgb_light[(size_t)result.low[lane]] - light, 0));
            result.high[lane] = blitref_srgb_encode(
                blitref_min(blitref_srgb_light[(size_t)result.high[lane]] + light, BLITREF_LIGHT_ONE));
        }
    }
    return blitref_range_widen(result, more);
}

blitref_outcomes blitref_run_pipeline_on_ranges(const blitref_draw_list *list, const blitref_layer *layer,
                                                blitref_range texel, blitref_range color,
                                                blitref_range canvas, float depth) {
    const blitref_state *state = &layer->quad.state;
    blitref_draw_list variant = {.target_alpha = list->target_alpha};
    const blitref_range source = after_stages(layer, texel, color);
    blitref_lanes sources[12];
    size_t source_count = corners_of(source, sources);
    /* The alpha test cuts the range in two, and the piece that passes has an end at the cut. */
    for (int32_t step = -1; step <= 1 && state->alpha_test != BLITREF_COMPARE_OFF; step++) {
        const float cut = (float)(state->alpha_reference + step);
        blitref_range at_cut = source;
        at_cut.low[BLITREF_ALPHA_LANE] = at_cut.high[BLITREF_ALPHA_LANE] = cut;
        if (source.low[BLITREF_ALPHA_LANE] < cut && cut < source.high[BLITREF_ALPHA_LANE])
            source_count += corners_of(at_cut, sources + source_count);
    }
    blitref_lanes canvases[4];
    const size_t canvas_count = corners_of(canvas, canvases);

    blitref_outcomes outcomes = {.canvas = blitref_range_empty()};
    for (size_t way = 0; way < BLITREF_COUNT(ARITHMETICS); way++)
        for (size_t i = 0; i < source_count * canvas_count; i++) {
            /* Light takes the two ways to round as well. */
            const blitref_lanes from = sources[i % source_count];
            const blitref_lanes scaled = from * (float)BLITREF_LIGHT_A_LEVEL;
            const blitref_lanes steps = way ? blitref_lanes_ceil(scaled) : scaled;
            const int32_t light[4] = {(int32_t)steps[0], (int32_t)steps[1], (int32_t)steps[2],
                                      (int32_t)steps[3]};
            blitref_fragment fragment = {.stages[1] =
                                             blitref_lanes_color(way ? blitref_lanes_ceil(from) : from),
                                         .before = blitref_lanes_color(canvases[i / source_count]),
                                         .depth_before = depth,
                                         .depth_after = depth};
            variant.arithmetic = ARITHMETICS[way];
            fragment.outcome = blitref_merge(&variant, &layer->quad, light, &fragment);
            note(&outcomes, &fragment, state);
        }
    if (outcomes.may_blend)
        outcomes.canvas = add_bulges(state, source, canvas, outcomes.canvas);
    if (!list->target_alpha)
        outcomes.canvas.low[BLITREF_ALPHA_LANE] = 255;
    return outcomes;
}
