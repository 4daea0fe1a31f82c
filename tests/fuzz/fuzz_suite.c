#include "formats/suite/suite.h"
#include "fuzz/fuzz.h"

#include <blitref.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    blitref_suite suite;
    if (blitref_suite_parse((const char *)data, size, NULL, NULL, &suite, NULL) == BLITREF_OK)
        blitref_suite_free(&suite);
    return 0;
}
