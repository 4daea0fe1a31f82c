/* Textures that are compressed in blocks of 4x4 texels: DXT1, DXT3 and DXT5, also called BC1 to BC3. */
#ifndef BLITREF_FORMATS_DIRECT3D_DXT_H
#define BLITREF_FORMATS_DIRECT3D_DXT_H

#include "blitref/picture.h"

typedef struct blitref_dxt {
    const uint8_t *blocks; /* in rows; all of blitref_dxt_bytes are there */
    int32_t width, height;
    int32_t kind; /* 1, 3 or 5 */
} blitref_dxt;

static inline size_t blitref_dxt_bytes(const blitref_dxt *dxt) {
    return (size_t)((dxt->width + 3) / 4) * (size_t)((dxt->height + 3) / 4) * (dxt->kind == 1 ? 8 : 16);
}

blitref_status blitref_dxt_decode(const blitref_dxt *dxt, blitref_picture *picture, blitref_error *err);

/* What a correct GPU may make of each texel of `decoded`. The caller frees both, after a failure too. */
blitref_status blitref_dxt_bounds(const blitref_dxt *dxt, const blitref_image *decoded, blitref_image *low,
                                  blitref_image *high, blitref_error *err);

#endif
