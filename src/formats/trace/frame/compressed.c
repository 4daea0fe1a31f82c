#include "formats/trace/frame/compressed.h"

#include "base/box.h"
#include "formats/direct3d/dxt.h"

#include <stdlib.h>

blitref_doubt blitref_traced_image_write_dxt(blitref_replay *replay, blitref_traced_image **slot,
                                             int32_t level, blitref_box box, int32_t kind,
                                             const uint8_t *blocks, size_t size) {
    const blitref_dxt dxt = {blocks, box.width, box.height, kind};
    blitref_picture picture = {0};
    blitref_image low = {0}, high = {0};
    blitref_error error = {0};
    if (!blocks || size < blitref_dxt_bytes(&dxt))
        return "a picture that the trace does not hold";
    const bool decoded = blitref_dxt_decode(&dxt, &picture, &error) == BLITREF_OK &&
                         blitref_dxt_bounds(&dxt, &picture.image, &low, &high, &error) == BLITREF_OK;
    if (decoded)
        blitref_traced_image_write(replay, slot, level, box, picture.image.pixels);
    for (int64_t i = 0; decoded && *slot && i < 4 * blitref_box_area(box); i++) {
        const uint8_t texel = picture.image.pixels[i];
        (*slot)->play =
            (uint8_t)blitref_max((*slot)->play, blitref_max(texel - low.pixels[i], high.pixels[i] - texel));
    }
    blitref_picture_free(&picture);
    blitref_image_free(&low);
    blitref_image_free(&high);
    if (error.status == BLITREF_ERR_MEMORY)
        (void)blitref_fail_memory(blitref_heap_error(&replay->heap));
    return decoded ? NULL : "DXT without the video module";
}
