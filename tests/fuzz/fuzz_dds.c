#include "fuzz/fuzz.h"

#include "formats/direct3d/dds.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    blitref_dds dds;
    blitref_status status = blitref_dds_parse(data, size, &dds, NULL);
    for (int32_t level = 0; status == BLITREF_OK && level < dds.levels && level < 16; level++) {
        blitref_picture picture = {0};
        blitref_image low = {0}, high = {0};
        if (blitref_dds_picture(&dds, &picture, NULL) == BLITREF_OK && dds.dxt.kind)
            blitref_dxt_bounds(&dds.dxt, &picture.image, &low, &high, NULL);
        blitref_image_free(&low);
        blitref_image_free(&high);
        blitref_picture_free(&picture);
        status = blitref_dds_next_level(data, size, &dds, NULL);
    }
    return 0;
}
