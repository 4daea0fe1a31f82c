/* From a receipt of the probe to a contract for one driver. */
#include "evidence/direct3d/document.h"
#include "evidence/direct3d/probe/contract.h"
#include "evidence/direct3d/probe/device.h"
#include "evidence/direct3d/probe/matrix.h"
#include "formats/direct3d/states_json.h"
#include "scene/assumptions.h"

#include <sha2.h>
#include <string.h>

static int hash_text(const char *text, size_t size, void *hash) {
    SHA256Update(hash, (const uint8_t *)text, size);
    return 0;
}

/* Each hash is of the compact text from the first byte to the end of its part, so layout does not count. */
static blitref_status check_hashes(const blitref_node *root, char hex[65], blitref_error *err) {
    static const struct {
        const char *field, *before, *hash;
    } parts[] = {{"blitref_probe", "{\"blitref_probe\":", NULL},
                 {"system", ",\"system\":", "system"},
                 {"devices", ",\"devices\":", "results"}};
    SHA2_CTX running;
    SHA256Init(&running);
    for (size_t i = 0; i < BLITREF_COUNT(parts); i++) {
        const blitref_node part = blitref_node_field(root, parts[i].field);
        BLITREF_TRY(blitref_node_require(root, parts[i].field, err));
        hash_text(parts[i].before, strlen(parts[i].before), &running);
        if (json_dump_callback(part.value, hash_text, &running, JSON_COMPACT | JSON_ENCODE_ANY) != 0)
            return blitref_fail_memory(err);
        SHA2_CTX so_far = running;
        SHA256End(&so_far, hex);
        if (parts[i].hash &&
            strcmp(hex, blitref_receipt_text(json_object_get(root->value, "hashes"), parts[i].hash)) != 0)
            return blitref_node_fail(
                &part, err, "its hash does not match: the receipt was altered after the probe wrote it");
    }
    return BLITREF_OK;
}

static blitref_status read_system(const blitref_node *root, blitref_probe_report *report,
                                  blitref_error *err) {
    const blitref_node system = blitref_node_field(root, "system");
    size_t origin = 0;
    BLITREF_TRY(blitref_node_require(&system, "origin", err));
    BLITREF_TRY(BLITREF_FIELD(choice, &system, "origin", blitref_origins, BLITREF_COUNT(blitref_origins),
                              &origin, err));
    const char *wine = json_string_value(json_object_get(system.value, "wine"));
    report->origin = blitref_origins[origin == 0 && wine ? 1 : origin];
    snprintf(report->system, sizeof report->system, "%s%.20s%s%.80s", wine ? "Wine " : "", wine ? wine : "",
             wine ? " as " : "", blitref_receipt_text(system.value, "os"));
    return BLITREF_OK;
}

static blitref_status read_device(const blitref_node *node, const char *only, blitref_probe_report *report,
                                  blitref_error *err) {
    blitref_probe_device device = {0};
    size_t kind = 0;
    BLITREF_TRY(blitref_node_require(node, "device", err));
    BLITREF_TRY(BLITREF_FIELD(api, node, "api", &device.api, err));
    BLITREF_TRY(BLITREF_FIELD(choice, node, "device", blitref_device_kinds, 2, &kind, err));
    if (device.api != BLITREF_DX6 && device.api != BLITREF_DX7 && device.api != BLITREF_D3D9)
        return blitref_node_fail(node, err, "the probe runs dx6, dx7 and d3d9 only");
    device.hardware = kind;
    char name[16];
    snprintf(name, sizeof name, "%s-%s", blitref_d3d_api_name(device.api), blitref_device_kinds[kind]);
    if (only && strcmp(only, name) != 0 && strcmp(only, blitref_device_kinds[kind]) != 0)
        return BLITREF_OK;
    /* There are six names, so this also keeps the count within the report. */
    for (size_t i = 0; i < report->device_count; i++)
        if (report->devices[i].api == device.api && report->devices[i].hardware == device.hardware)
            return blitref_node_fail(node, err, "%s stands twice", name);
    const json_t *driver = json_object_get(node->value, "driver"),
                 *runtime = json_object_get(node->value, "runtime");
    if (device.hardware ? !driver : !runtime)
        snprintf(device.driver, sizeof device.driver, "an unnamed driver");
    else if (device.hardware)
        snprintf(device.driver, sizeof device.driver, "%.80s (%.40s %.24s)",
                 blitref_receipt_text(driver, "description"), blitref_receipt_text(driver, "file"),
                 blitref_receipt_text(driver, "version"));
    else
        snprintf(device.driver, sizeof device.driver, "the RGB software device (%.40s %.24s)",
                 blitref_receipt_text(runtime, "file"), blitref_receipt_text(runtime, "version"));
    const blitref_status status =
        blitref_device_judge(node, report->origin == blitref_origins[1], &device, err);
    report->devices[report->device_count++] = device;
    return blitref_locate(err, status, "%s", name);
}

static void conclude(blitref_probe_report *report) {
    const blitref_probe_device *bound = blitref_bound_device(report);
    const blitref_assumption *key = blitref_assumption_at(BLITREF_ASSUME_ALPHA_PALETTE_KEY);
    bool no_reading_fits = false;
    report->hardware = bound->hardware;
    blitref_describe_bound(&report->contract, report->origin, bound->driver, report->system);
    for (size_t i = 0; i < report->device_count; i++) {
        const blitref_probe_device *device = &report->devices[i];
        for (size_t sheet = 0; sheet < BLITREF_PROBE_SHEETS; sheet++) {
            report->passed += device->sheets[sheet].passed;
            report->failed += device->sheets[sheet].failed;
            report->slips += device->sheets[sheet].slips;
        }
        no_reading_fits |= device->open_cells && !device->reading;
        for (uint8_t reading = 1; device->hardware == bound->hardware && key->readings[reading]; reading++)
            if (device->reading == key->readings[reading])
                report->contract.alpha_palette_key[device->api] = reading;
    }
    report->verdict = report->failed || no_reading_fits ? BLITREF_DIFFERS
                      : bound->open_cells               ? BLITREF_MATCH
                                                        : BLITREF_UNDETERMINED;
}

static blitref_status read_receipt(const blitref_node *root, const char *only, blitref_probe_report *report,
                                   blitref_error *err) {
    static const char *const fields[] = {"blitref_probe", "system", "devices", "hashes", NULL};
    if (!json_object_get(root->value, "blitref_probe"))
        return blitref_fail(err, BLITREF_ERR_FORMAT,
                            "not a receipt of the probe, which starts with \"blitref_probe\"");
    int64_t version = 0;
    BLITREF_TRY(BLITREF_FIELD(integer, root, "blitref_probe", BLITREF_MATRIX_VERSION, BLITREF_MATRIX_VERSION,
                              &version, err));
    BLITREF_TRY(blitref_node_object(root, fields, err));
    BLITREF_TRY(check_hashes(root, report->hash, err));
    BLITREF_TRY(read_system(root, report, err));
    const blitref_node devices = blitref_node_field(root, "devices");
    for (size_t i = 0; i < json_array_size(devices.value); i++) {
        const blitref_node device = blitref_node_item(&devices, i);
        BLITREF_TRY(read_device(&device, only, report, err));
    }
    if (report->device_count == 0)
        return blitref_node_fail(&devices, err, "there is no device%s%.40s%s", only ? " \"" : "",
                                 only ? only : "", only ? "\"; name hal, rgb, or one such as dx7-hal" : "");
    conclude(report);
    return BLITREF_OK;
}

blitref_status blitref_probe_import(const blitref_document *receipt, const char *only,
                                    blitref_probe_report *report, blitref_error *err) {
    *report = (blitref_probe_report){0};
    json_t *root = NULL;
    BLITREF_TRY(blitref_document_parse(receipt, &root, err));
    const blitref_status status = read_receipt(&(blitref_node){.value = root}, only, report, err);
    json_decref(root);
    return blitref_locate(err, status, "%s", receipt->name);
}
