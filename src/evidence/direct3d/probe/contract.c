#include "evidence/direct3d/probe/contract.h"

#include "evidence/direct3d/document.h"
#include "formats/files/file.h"
#include "formats/files/replace.h"
#include "formats/text/json_values.h"
#include "scene/assumptions.h"

#include <stdlib.h>

const char *const blitref_origins[] = {"native", "wine", "synthetic"};
const char *const blitref_device_kinds[] = {"rgb", "hal"};

void blitref_describe_bound(blitref_d3d_contract *contract, const char *origin, const char *driver,
                            const char *system) {
    snprintf(contract->bound, sizeof contract->bound, "%.160s, %.110s%s%s%s", driver, system,
             origin == blitref_origins[0] ? "" : " [", origin == blitref_origins[0] ? "" : origin,
             origin == blitref_origins[0] ? "" : ": not evidence about Windows]");
}

/* The hardware and the software device are two drivers; the contract takes the hardware if that answered. */
static int32_t rank(const blitref_probe_device *device) {
    return 4 * (device->open_cells > 0) + 2 * !device->limitation[0] + device->hardware;
}

const blitref_probe_device *blitref_bound_device(const blitref_probe_report *report) {
    const blitref_probe_device *best = &report->devices[0];
    for (size_t i = 1; i < report->device_count; i++) {
        const blitref_probe_device *other = &report->devices[i];
        if (rank(other) > rank(best))
            best = other;
    }
    return best;
}

blitref_status blitref_contract_save(const char *path, const blitref_probe_report *report,
                                     blitref_error *err) {
    BLITREF_TRY(blitref_output_check_kind(path, BLITREF_OUTPUT_CONTRACT, err));
    const blitref_assumption *key = blitref_assumption_at(BLITREF_ASSUME_ALPHA_PALETTE_KEY);
    json_t *readings = json_object();
    for (blitref_d3d_api api = BLITREF_DX6; api <= BLITREF_DX7; api++) {
        const uint8_t reading = report->contract.alpha_palette_key[api];
        readings = blitref_json_set(readings, blitref_d3d_api_name(api),
                                    blitref_text_json(reading ? key->readings[reading] : NULL));
    }
    json_t *root = json_pack("{si ss ss ss ss ss so}", "blitref_contract", 1, "origin", report->origin,
                             "system", report->system, "driver", blitref_bound_device(report)->driver,
                             "device", blitref_device_kinds[report->hardware], "receipt_sha256", report->hash,
                             key->name, readings);
    blitref_buffer text = {0};
    blitref_append_json(&text, root, JSON_INDENT(2));
    blitref_appendf(&text, "\n");
    json_decref(root);
    return blitref_file_put(path, &text, BLITREF_PUT_WRITE, err);
}

static blitref_status read_contract(const blitref_node *root, blitref_d3d_contract *contract,
                                    blitref_error *err) {
    static const char *const fields[] = {
        "blitref_contract",  "origin", "system", "driver", "device", "receipt_sha256",
        "alpha-palette-key", NULL};
    static const char *const apis[] = {"dx6", "dx7", NULL};
    if (json_object_get(root->value, "blitref_probe"))
        return blitref_fail(err, BLITREF_ERR_FORMAT,
                            "this is a receipt; `blitref contract import` makes a contract of it");
    for (const char *const *field = fields; *field; field++)
        BLITREF_TRY(blitref_node_require(root, *field, err));
    int64_t version = 0;
    size_t origin = 0;
    const char *driver = NULL, *system = NULL;
    BLITREF_TRY(BLITREF_FIELD(integer, root, "blitref_contract", 1, 1, &version, err));
    BLITREF_TRY(blitref_node_object(root, fields, err));
    BLITREF_TRY(
        BLITREF_FIELD(choice, root, "origin", blitref_origins, BLITREF_COUNT(blitref_origins), &origin, err));
    BLITREF_TRY(BLITREF_FIELD(string, root, "driver", &driver, err));
    BLITREF_TRY(BLITREF_FIELD(string, root, "system", &system, err));
    blitref_describe_bound(contract, blitref_origins[origin], driver, system);
    const blitref_assumption *key = blitref_assumption_at(BLITREF_ASSUME_ALPHA_PALETTE_KEY);
    const blitref_node readings = blitref_node_field(root, key->name);
    BLITREF_TRY(blitref_node_object(&readings, apis, err));
    for (blitref_d3d_api api = BLITREF_DX6; api <= BLITREF_DX7; api++) {
        const blitref_node node = blitref_node_field(&readings, blitref_d3d_api_name(api));
        size_t reading = 0;
        if (!json_is_null(node.value))
            BLITREF_TRY(blitref_node_choice(&node, key->readings, BLITREF_MAX_READINGS, &reading, err));
        contract->alpha_palette_key[api] = (uint8_t)reading;
    }
    return BLITREF_OK;
}

blitref_status blitref_contract_read(const blitref_document *document, blitref_d3d_contract *contract,
                                     blitref_error *err) {
    *contract = (blitref_d3d_contract){0};
    json_t *root = NULL;
    BLITREF_TRY(blitref_document_parse(document, &root, err));
    const blitref_status status = read_contract(&(blitref_node){.value = root}, contract, err);
    json_decref(root);
    return blitref_locate(err, status, "%s", document->name);
}

blitref_status blitref_contract_load(const char *path, blitref_d3d_contract *contract, blitref_error *err) {
    blitref_buffer text;
    BLITREF_TRY(blitref_file_read(path, BLITREF_MAX_JSON_BYTES, &text, err));
    const blitref_status status =
        blitref_contract_read(&(blitref_document){path, text.data, text.size}, contract, err);
    free(text.data);
    return status;
}
