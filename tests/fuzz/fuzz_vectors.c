#include "fuzz/fuzz.h"

#include <blitref.h>

/* A vector file is also a file of results. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const blitref_document document = {"fuzzed", (const char *)data, size};
    for (int graded = 0; graded < 2; graded++) {
        blitref_vector_report report;
        if (blitref_vectors_check(&(blitref_vector_options){&document, graded ? &document : NULL}, &report,
                                  NULL) == BLITREF_OK)
            blitref_vector_report_free(&report);
    }
    return 0;
}
