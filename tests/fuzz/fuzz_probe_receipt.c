#include "fuzz/fuzz.h"

#include "evidence/direct3d/probe/device.h"

/* No mutation keeps the hashes right, so the input is also judged as one device, behind them. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    blitref_probe_report report;
    blitref_probe_import(&(blitref_document){"fuzzed", (const char *)data, size}, NULL, &report, NULL);
    json_t *root = NULL;
    if (blitref_json_parse((const char *)data, size, &root, NULL) == BLITREF_OK) {
        blitref_probe_device device = {.api = size % 2 ? BLITREF_DX7 : BLITREF_D3D9};
        blitref_device_judge(&(blitref_node){.value = root}, true, &device, NULL);
    }
    json_decref(root);
    return 0;
}
