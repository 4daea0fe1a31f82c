#include "fuzz.h"

#include <blitref.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    blitref_layout layout;
    if (blitref_layout_read(data, size, &layout, &(blitref_error){0}) == BLITREF_OK)
        blitref_layout_free(&layout);
    return 0;
}
