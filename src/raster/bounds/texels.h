/* What a layer may bring to a pixel. */
#ifndef BLITREF_RASTER_BOUNDS_TEXELS_H
#define BLITREF_RASTER_BOUNDS_TEXELS_H

#include "raster/bounds/layer.h"

typedef struct blitref_choices {
    blitref_range ranges[4];
    int32_t count;
    bool may_miss; /* the layer may also leave the pixel alone */
} blitref_choices;

/* `curve` is NULL, or decodes the taps before they are mixed. */
void blitref_layer_texels(const blitref_layer *layer, int32_t x, int32_t y, const float *curve,
                          blitref_choices *texels);

#endif
