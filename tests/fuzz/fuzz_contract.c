#include "evidence/direct3d/probe/contract.h"
#include "fuzz/fuzz.h"

#include <blitref.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    blitref_d3d_contract contract;
    blitref_contract_read(&(blitref_document){"fuzzed", (const char *)data, size}, &contract, NULL);
    return 0;
}
