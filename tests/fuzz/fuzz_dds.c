#include "fuzz/fuzz.h"

#include "formats/direct3d/dds.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    blitref_picture picture;
    if (blitref_dds_decode(data, size, &picture, NULL) == BLITREF_OK)
        blitref_picture_free(&picture);
    return 0;
}
