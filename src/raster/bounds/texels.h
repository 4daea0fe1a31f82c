/* What a rectangle may bring to a pixel. */
#ifndef BLITREF_RASTER_BOUNDS_TEXELS_H
#define BLITREF_RASTER_BOUNDS_TEXELS_H

#include "raster/bounds/layer.h"

typedef struct blitref_choices {
    blitref_range ranges[4]; /* of the texel */
    blitref_range color;     /* of the vertices */
    int32_t count;
    bool may_miss; /* the layer may also leave the pixel alone */
} blitref_choices;

/* One for which there is no room joins the last. */
static inline void blitref_choices_add(blitref_choices *choices, blitref_range range) {
    if (choices->count < 4)
        choices->ranges[choices->count++] = range;
    else
        choices->ranges[3] = blitref_range_hull(choices->ranges[3], range);
}

static inline blitref_range blitref_choices_hull(const blitref_choices *choices) {
    blitref_range hull = blitref_range_empty();
    for (int32_t i = 0; i < choices->count; i++)
        hull = blitref_range_hull(hull, choices->ranges[i]);
    return hull;
}

/* `curve` is NULL, or decodes the taps before they are mixed. */
void blitref_layer_texels(const blitref_layer *layer, int32_t x, int32_t y, const float *curve,
                          blitref_choices *texels);

#endif
