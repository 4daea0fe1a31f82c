/* Making a receipt. */
#include "evidence/receipt/receipt.h"

#include "base/engine.h"
#include "blitref/files.h"
#include "evidence/receipt/features.h"
#include "formats/file.h"
#include "formats/json.h"
#include "formats/walk.h"

#include <stdlib.h>
#include <string.h>

static json_t *part(const blitref_receipt *receipt, const char *name) {
    return json_object_get(receipt->document, name);
}

blitref_status blitref_receipt_create(const char *path, const char *command, blitref_receipt **receipt,
                                      blitref_error *err) {
    *receipt = calloc(1, sizeof **receipt);
    if (!*receipt)
        return blitref_fail_memory(err);
    **receipt = (blitref_receipt){strdup(path),
                                  json_pack("{si ss+ ss s[] s[] s{} s[] s{}}", BLITREF_RECEIPT_KEY,
                                            BLITREF_RECEIPT_VERSION, "written_by", "blitref ",
                                            blitref_version(), "command", command, "arguments", "inputs",
                                            "fingerprints", "assumptions", "result"),
                                  json_object()};
    if ((*receipt)->path && (*receipt)->document && (*receipt)->inputs)
        return BLITREF_OK;
    blitref_receipt_free(*receipt);
    *receipt = NULL;
    return blitref_fail_memory(err);
}

void blitref_receipt_free(blitref_receipt *receipt) {
    if (!receipt)
        return;
    free(receipt->path);
    json_decref(receipt->document);
    json_decref(receipt->inputs);
    free(receipt);
}

static blitref_status fail_text(const char *text, blitref_error *err) {
    return blitref_fail(err, BLITREF_ERR_ARGUMENT, "%s: a receipt can only record text that is UTF-8", text);
}

blitref_status blitref_receipt_add_input(blitref_receipt *receipt, const char *path, blitref_error *err) {
    if (json_object_get(receipt->inputs, path))
        return BLITREF_OK;
    BLITREF_TRY(blitref_input_check(path, err));
    BLITREF_TRY(blitref_input_spared(receipt->path, path, err));
    char *way = blitref_path_relative(receipt->path, path);
    if (!way)
        return blitref_fail_memory(err);
    const bool stored = json_object_set_new_nocheck(receipt->inputs, path, json_string(way)) == 0;
    free(way);
    return stored ? BLITREF_OK : fail_text(path, err);
}

blitref_status blitref_receipt_add_argument(blitref_receipt *receipt, const blitref_argument *argument,
                                            blitref_error *err) {
    const char *value = argument->value;
    if (argument->is_path) {
        BLITREF_TRY(blitref_receipt_add_input(receipt, value, err));
        value = json_string_value(json_object_get(receipt->inputs, value));
    }
    json_t *entry =
        json_pack("{ss* ss*}", "option", argument->option, argument->is_path ? "path" : "value", value);
    const bool whole = json_object_size(entry) == (size_t)(argument->option != NULL) + (value != NULL);
    if (json_array_append_new(part(receipt, "arguments"), entry) == 0 && whole)
        return BLITREF_OK;
    return value ? fail_text(value, err) : blitref_fail_memory(err);
}

blitref_status blitref_receipt_add_scene(blitref_receipt *receipt, const blitref_scene *scene,
                                         blitref_error *err) {
    const char *source;
    for (size_t i = 0; (source = blitref_scene_source(scene, i)); i++)
        BLITREF_TRY(blitref_receipt_add_input(receipt, source, err));
    return blitref_features_used(scene, part(receipt, "fingerprints"), err);
}

static bool is_path_key(const char *key) {
    static const char *const keys[] = {"path", "file", "scene", "capture", "mask", "reference"};
    for (size_t i = 0; i < BLITREF_COUNT(keys); i++)
        if (strcmp(key, keys[i]) == 0)
            return true;
    return false;
}

/* A result must read the same from whichever folder it was made. */
static bool relocate(const blitref_receipt *receipt, json_t *path) {
    char *way = blitref_path_relative(receipt->path, json_string_value(path));
    const bool stored = way && json_string_set(path, way) == 0;
    free(way);
    return stored;
}

static bool add_assumption(const blitref_receipt *receipt, json_t *caveat, json_t *seen) {
    const char *name = json_string_value(json_object_get(caveat, "name"));
    if (!name || json_object_get(seen, name))
        return true;
    char feature[BLITREF_FEATURE_CHARS], hash[BLITREF_HASH_CHARS];
    snprintf(feature, sizeof feature, BLITREF_ASSUMPTION_FEATURE "%s", name);
    json_t *entry = json_pack("{ss sO* sO*}", "name", name, "value", json_object_get(caveat, "value"), "kind",
                              json_object_get(caveat, "kind"));
    return json_array_append_new(part(receipt, "assumptions"), entry) == 0 &&
           json_object_set_new(seen, name, json_true()) == 0 &&
           (blitref_fingerprint(feature, hash, NULL) != BLITREF_OK ||
            json_object_set_new(part(receipt, "fingerprints"), feature, json_null()) == 0);
}

static bool adopt(const blitref_receipt *receipt, const char *key, json_t *value, json_t *seen) {
    const char *text = json_string_value(value);
    const bool is_path =
        text && (is_path_key(key) || (strcmp(key, "name") == 0 && json_object_get(receipt->inputs, text)));
    bool done = !is_path || relocate(receipt, value);
    for (size_t i = 0; done && i < json_array_size(value); i++)
        done = strcmp(key, "caveats") == 0 ? add_assumption(receipt, json_array_get(value, i), seen)
                                           : adopt(receipt, key, json_array_get(value, i), seen);
    for (void *at = json_object_iter(value); done && at; at = json_object_iter_next(value, at))
        done = adopt(receipt, json_object_iter_key(at), json_object_iter_value(at), seen);
    return done;
}

blitref_status blitref_receipt_set_result(blitref_receipt *receipt, const char *json, blitref_error *err) {
    json_t *result;
    BLITREF_TRY(blitref_json_parse(json, strlen(json), &result, err));
    if (!json_is_object(result)) {
        json_decref(result);
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "a result must be a JSON object");
    }
    json_t *seen = json_object();
    const bool done = json_object_set_new(receipt->document, "result", result) == 0 && seen &&
                      adopt(receipt, "", result, seen);
    json_decref(seen);
    return done ? BLITREF_OK : blitref_fail_memory(err);
}

typedef struct input {
    const char *path, *way;
    char hash[BLITREF_HASH_CHARS];
} input;

static blitref_status hash_input(void *context, size_t index, int32_t thread, blitref_error *err) {
    (void)thread;
    input *inputs = context;
    return blitref_input_hash(inputs[index].path, inputs[index].hash, err);
}

static blitref_status hash_inputs(const blitref_receipt *receipt, int32_t threads, blitref_error *err) {
    input *inputs = calloc(json_object_size(receipt->inputs) + 1, sizeof *inputs);
    json_t *seen = json_object();
    size_t count = 0;
    blitref_status status = inputs && seen ? BLITREF_OK : blitref_fail_memory(err);
    for (void *at = json_object_iter(receipt->inputs); status == BLITREF_OK && at;
         at = json_object_iter_next(receipt->inputs, at)) {
        const input next = {json_object_iter_key(at), json_string_value(json_object_iter_value(at))};
        if (!json_object_get(seen, next.way) && blitref_input_exists(next.path))
            inputs[count++] = next;
        if (json_object_set_new(seen, next.way, json_true()) != 0)
            status = blitref_fail_memory(err);
    }
    if (status == BLITREF_OK)
        status = blitref_parallel_for(count, threads, hash_input, inputs, NULL, err);
    json_array_clear(part(receipt, "inputs"));
    for (size_t i = 0; status == BLITREF_OK && i < count; i++)
        if (json_array_append_new(part(receipt, "inputs"),
                                  json_pack("{ss ss}", "path", inputs[i].way, "sha256", inputs[i].hash)) != 0)
            status = blitref_fail_memory(err);
    json_decref(seen);
    free(inputs);
    return status;
}

blitref_status blitref_receipt_save(blitref_receipt *receipt, const blitref_engine *engine,
                                    blitref_error *err) {
    blitref_engine resolved;
    BLITREF_TRY(blitref_engine_resolve(engine, &resolved, err));
    BLITREF_TRY(hash_inputs(receipt, resolved.threads, err));
    json_t *fingerprints = part(receipt, "fingerprints");
    for (void *at = json_object_iter(fingerprints); at; at = json_object_iter_next(fingerprints, at)) {
        char hash[BLITREF_HASH_CHARS];
        BLITREF_TRY(blitref_fingerprint(json_object_iter_key(at), hash, err));
        if (json_object_iter_set_new(fingerprints, at, json_string(hash)) != 0)
            return blitref_fail_memory(err);
    }
    blitref_output output;
    BLITREF_TRY(blitref_output_open(receipt->path, &output, err));
    const bool dumped =
        json_dumpf(receipt->document, output.stream, JSON_INDENT(2) | JSON_REAL_PRECISION(12)) == 0;
    fputc('\n', output.stream);
    return blitref_output_close(&output,
                                dumped || ferror(output.stream) ? BLITREF_OK : blitref_fail_memory(err), err);
}
