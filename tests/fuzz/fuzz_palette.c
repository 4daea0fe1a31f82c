#include "formats/load.h"
#include "fuzz/fuzz.h"

#include <blitref.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    blitref_palette palette;
    blitref_palette_decode(data, size, &palette, NULL);
    return 0;
}
