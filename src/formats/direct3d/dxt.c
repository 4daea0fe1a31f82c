#include "formats/direct3d/dxt.h"

#include "base/image.h"
#include "base/reader.h"
#include "formats/av.h"

#include <stdlib.h>

blitref_status blitref_dxt_decode(const blitref_dxt *dxt, blitref_picture *picture, blitref_error *err) {
    const blitref_av *av;
    blitref_status status = blitref_av_load(&av, err);
    BLITREF_TRY(blitref_locate(err, status, "DXT%d is decoded by the same library as video", dxt->kind));
    BLITREF_TRY(blitref_picture_create(dxt->width, dxt->height, false, picture, err));
    status = av->decode_dxt(dxt, &picture->image, err);
    if (status != BLITREF_OK)
        blitref_picture_free(picture);
    return status;
}

/* Direct3D 10 and later allow a decoder 1/255 and 3% of the distance between the block's two end values. One
 * more level covers the rounding of ours. */
static int32_t leeway(int32_t first, int32_t second, int32_t most) {
    return 2 + abs(first - second) * 255 / most * 3 / 100;
}

static void block_leeway(const blitref_dxt *dxt, const uint8_t *block, int32_t leeways[4]) {
    const uint8_t *colors = block + (dxt->kind == 1 ? 0 : 8);
    const int32_t a = (int32_t)blitref_unpack(colors, 2, false),
                  b = (int32_t)blitref_unpack(colors + 2, 2, false);
    leeways[0] = leeway(a >> 11, b >> 11, 31);
    leeways[1] = leeway(a >> 5 & 63, b >> 5 & 63, 63);
    leeways[2] = leeway(a & 31, b & 31, 31);
    leeways[3] = dxt->kind == 5 ? leeway(block[0], block[1], 255) : 0;
}

blitref_status blitref_dxt_bounds(const blitref_dxt *dxt, const blitref_image *decoded, blitref_image *low,
                                  blitref_image *high, blitref_error *err) {
    BLITREF_TRY(blitref_image_create(dxt->width, dxt->height, BLITREF_RGBA, low, err));
    BLITREF_TRY(blitref_image_create(dxt->width, dxt->height, BLITREF_RGBA, high, err));
    for (int32_t y = 0; y < dxt->height; y++) {
        int32_t leeways[4] = {0};
        for (int32_t x = 0; x < dxt->width; x++) {
            const size_t block = (size_t)(y / 4) * (size_t)((dxt->width + 3) / 4) + (size_t)(x / 4);
            if (x % 4 == 0)
                block_leeway(dxt, dxt->blocks + block * (dxt->kind == 1 ? 8 : 16), leeways);
            const uint8_t *texel = blitref_image_at(decoded, x, y);
            for (size_t i = 0; i < 4; i++) {
                const int32_t by = texel[i] == 0 || texel[i] == 255 ? 0 : leeways[i]; /* those are exact */
                blitref_image_at(low, x, y)[i] = (uint8_t)blitref_max(texel[i] - by, 0);
                blitref_image_at(high, x, y)[i] = (uint8_t)blitref_min(texel[i] + by, 255);
            }
        }
    }
    return BLITREF_OK;
}
