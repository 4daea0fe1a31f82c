/* The range of the canvas after a usual blend. */
#ifndef BLITREF_RASTER_BOUNDS_BLEND_H
#define BLITREF_RASTER_BOUNDS_BLEND_H

#include "raster/bounds/layer.h"

enum { BLITREF_LIGHT_STEPS = 4096 };

/* Ways to blend in linear light, which a mistaken port does. */
typedef struct blitref_light {
    float curve[256];                          /* from a stored value to light, both 0 to 255 */
    uint8_t stored_below[BLITREF_LIGHT_STEPS]; /* and back */
    bool decodes_taps, decodes_samples, decodes_tint, decodes_background;
} blitref_light;

/* Fills `stored_below` from the curve. */
void blitref_light_finish(blitref_light *light);

blitref_range blitref_blend_range(const blitref_layer *layer, blitref_range source, blitref_range canvas);
blitref_range blitref_blend_range_in_light(const blitref_layer *layer, const blitref_light *light,
                                           blitref_range texel, blitref_range color, blitref_range canvas);
blitref_range blitref_decode_range(const float *curve, blitref_range stored);
blitref_lanes blitref_decode_light(const float *curve, blitref_lanes stored);
blitref_range blitref_encode_light(const blitref_light *light, blitref_range range);

static inline blitref_range blitref_modulate_range(blitref_range texel, blitref_range color) {
    return (blitref_range){blitref_lanes_floor(texel.low * color.low * (1.0F / 255)),
                           blitref_lanes_ceil(texel.high * color.high * (1.0F / 255))};
}

#endif
