#include "raster/bounds/blend.h"

static const float PER_LEVEL = 1.0F / 255;
static const float STEPS_A_LEVEL = BLITREF_LIGHT_STEPS / 256.0F;

/* The blend in real numbers, at one alpha. */
static blitref_range blend_at(const blitref_layer *layer, blitref_range source, float alpha,
                              blitref_range canvas) {
    const float cover = alpha * PER_LEVEL;
    const float gives = layer->power == 0 ? 1 : layer->power == 1 ? cover : cover * cover;
    const float keeps = layer->keeps == BLITREF_KEEPS_REST ? 1 - cover : layer->keeps == BLITREF_KEEPS_ALL;
    return (blitref_range){source.low * gives + canvas.low * keeps,
                           source.high * gives + canvas.high * keeps};
}

static inline blitref_range blend_exactly(const blitref_layer *layer, blitref_range source,
                                          blitref_range canvas) {
    const blitref_range thin = blend_at(layer, source, source.low[BLITREF_ALPHA_LANE], canvas);
    const blitref_range thick = blend_at(layer, source, source.high[BLITREF_ALPHA_LANE], canvas);
    return blitref_range_hull(thin, thick);
}

static blitref_range opaque(blitref_range range) {
    const blitref_lanes least = {0, 0, 0, 255};
    return (blitref_range){blitref_lanes_max(range.low, least), blitref_lanes_max(range.high, least)};
}

blitref_range blitref_blend_range(const blitref_layer *layer, blitref_range source, blitref_range canvas) {
    const float thinnest = source.low[BLITREF_ALPHA_LANE];
    const float thickest = source.high[BLITREF_ALPHA_LANE];
    if (thinnest == 255 && layer->keeps != BLITREF_KEEPS_ALL)
        return source;
    blitref_range sum = blend_exactly(layer, source, canvas);
    if (thickest > 0 && thinnest < 255) {
        /* Each product that is rounded by itself can lose a level more than the rounded sum does. */
        if (layer->power == 2)
            sum = (blitref_range){sum.low - 1, sum.high + 1};
        if (layer->keeps == BLITREF_KEEPS_REST) {
            sum.low -= blitref_lanes_min(canvas.low, blitref_lanes_all(1));
            /* The shader may multiply by an alpha that the blender then sees rounded. */
            if (thinnest < thickest)
                sum.high += canvas.high * (PER_LEVEL / 2);
        }
    }
    return opaque((blitref_range){blitref_lanes_floor(blitref_lanes_saturate(sum.low)),
                                  blitref_lanes_ceil(blitref_lanes_saturate(sum.high))});
}

blitref_lanes blitref_decode_light(const float *curve, blitref_lanes stored) {
    const blitref_color color = blitref_lanes_color(stored);
    return (blitref_lanes){curve[color.r], curve[color.g], curve[color.b], stored[BLITREF_ALPHA_LANE]};
}

blitref_range blitref_decode_range(const float *curve, blitref_range stored) {
    return (blitref_range){blitref_decode_light(curve, stored.low), blitref_decode_light(curve, stored.high)};
}

void blitref_light_finish(blitref_light *light) {
    uint8_t stored = 0;
    for (int32_t step = 0; step < BLITREF_LIGHT_STEPS; step++) {
        while (stored < 255 && light->curve[stored + 1] * STEPS_A_LEVEL <= (float)step)
            stored++;
        light->stored_below[step] = stored;
    }
}

blitref_range blitref_encode_light(const blitref_light *light, blitref_range range) {
    const blitref_whole_lanes low =
        __builtin_convertvector(blitref_lanes_saturate(range.low) * STEPS_A_LEVEL, blitref_whole_lanes);
    const blitref_whole_lanes high =
        __builtin_convertvector(blitref_lanes_saturate(range.high) * STEPS_A_LEVEL, blitref_whole_lanes) + 1;
    const uint8_t *below = light->stored_below;
    /* GPUs approximate the curve, by up to a level. */
    return (blitref_range){
        blitref_lanes_saturate((blitref_lanes){below[low[0]], below[low[1]], below[low[2]], 256} - 1),
        blitref_lanes_saturate((blitref_lanes){below[high[0]], below[high[1]], below[high[2]], 255} + 2)};
}

blitref_range blitref_blend_range_in_light(const blitref_layer *layer, const blitref_light *light,
                                           blitref_range texel, blitref_range color, blitref_range canvas) {
    if (light->decodes_samples)
        texel = blitref_decode_range(light->curve, texel);
    if (light->decodes_tint)
        color = blitref_decode_range(light->curve, color);
    const blitref_range source = {texel.low * color.low * PER_LEVEL, texel.high * color.high * PER_LEVEL};
    if (source.high[BLITREF_ALPHA_LANE] == 0 && layer->power > 0 && layer->keeps != BLITREF_KEEPS_NONE)
        return canvas;
    return blitref_encode_light(light,
                                blend_exactly(layer, source, blitref_decode_range(light->curve, canvas)));
}
