/* Making a receipt. */
#include "evidence/receipt/receipt.h"

#include "blitref/files.h"
#include "evidence/receipt/features.h"
#include "formats/files/walk.h"
#include "formats/text/json.h"
#include "formats/text/json_values.h"

#include <stdlib.h>
#include <string.h>

blitref_status blitref_receipt_create(const char *path, const char *command, blitref_receipt **receipt,
                                      blitref_error *err) {
    *receipt = calloc(1, sizeof **receipt);
    if (!*receipt)
        return blitref_fail_memory(err);
    **receipt = (blitref_receipt){
        strdup(path),
        json_pack("{si ss+ ss s[] s[] s{} s[] s{}}", BLITREF_RECEIPT_KEY, BLITREF_RECEIPT_VERSION,
                  "written_by", "blitref ", blitref_version(), "command", command, "arguments", "inputs",
                  "fingerprints", "assumptions", "result"),
        .assumptions = json_object(), .features = json_object(), .inputs = json_object()};
    omp_init_lock(&(*receipt)->lock);
    if ((*receipt)->path && (*receipt)->document && (*receipt)->assumptions && (*receipt)->features &&
        (*receipt)->inputs)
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
    json_decref(receipt->assumptions);
    json_decref(receipt->features);
    omp_destroy_lock(&receipt->lock);
    free(receipt);
}

static blitref_status fail_text(const char *text, blitref_error *err) {
    if (!text || blitref_is_utf8(text))
        return blitref_fail_memory(err);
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
    const blitref_status status = stored ? BLITREF_OK : fail_text(way, err);
    free(way);
    return status;
}

blitref_status blitref_receipt_add_argument(blitref_receipt *receipt, const blitref_argument *argument,
                                            blitref_error *err) {
    const char *value = argument->value;
    if (argument->is_path) {
        BLITREF_TRY(blitref_receipt_add_input(receipt, value, err));
        value = json_string_value(json_object_get(receipt->inputs, value));
    }
    const char *field = argument->is_path ? "path" : "value";
    json_t *entry = json_pack("{ss? ss?}", "option", argument->option, field, value);
    entry = blitref_json_optional(blitref_json_optional(entry, "option"), field);
    if (json_array_append_new(json_object_get(receipt->document, "arguments"), entry) != 0)
        return fail_text(value, err);
    return BLITREF_OK;
}

blitref_status blitref_receipt_add_scene(blitref_receipt *receipt, const blitref_scene *scene,
                                         blitref_error *err) {
    const char *source;
    for (size_t i = 0; (source = blitref_scene_source(scene, i)); i++)
        BLITREF_TRY(blitref_receipt_add_input(receipt, source, err));
    return blitref_features_used(scene, receipt->features, err);
}

static bool is_path_key(const char *key) {
    static const char *const keys[] = {"path", "file", "scene", "capture", "mask", "reference", "strays"};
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

blitref_status blitref_receipt_add_assumption(blitref_receipt *receipt, const char *name, const char *value,
                                              blitref_error *err) {
    char feature[BLITREF_FEATURE_CHARS], hash[BLITREF_HASH_CHARS];
    snprintf(feature, sizeof feature, BLITREF_ASSUMPTION_FEATURE "%s", name);
    const bool stored = json_object_get(receipt->assumptions, name) ||
                        (json_object_set_new(receipt->assumptions, name,
                                             json_pack("{ss ss?}", "name", name, "value", value)) == 0 &&
                         (blitref_fingerprint(feature, hash, NULL) != BLITREF_OK ||
                          json_object_set_new(receipt->features, feature, json_null()) == 0));
    return stored ? BLITREF_OK : blitref_fail_memory(err);
}

static blitref_status adopt(blitref_receipt *receipt, const char *key, json_t *value, blitref_error *err) {
    const char *text = json_string_value(value), *name = json_string_value(json_object_get(value, "name"));
    if (text && (is_path_key(key) || (strcmp(key, "name") == 0 && json_object_get(receipt->inputs, text))))
        return relocate(receipt, value) ? BLITREF_OK : blitref_fail_memory(err);
    if (name && strcmp(key, "caveats") == 0)
        return blitref_receipt_add_assumption(receipt, name,
                                              json_string_value(json_object_get(value, "value")), err);
    for (size_t i = 0; i < json_array_size(value); i++)
        BLITREF_TRY(adopt(receipt, key, json_array_get(value, i), err));
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at))
        BLITREF_TRY(adopt(receipt, json_object_iter_key(at), json_object_iter_value(at), err));
    return BLITREF_OK;
}

blitref_status blitref_receipt_set_result(blitref_receipt *receipt, const char *json, blitref_error *err) {
    json_t *result;
    BLITREF_TRY(blitref_json_parse(json, strlen(json), &result, err));
    if (!json_is_object(result)) {
        json_decref(result);
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "a result must be a JSON object");
    }
    if (json_object_set_new(receipt->document, "result", result) != 0)
        return blitref_fail_memory(err);
    return adopt(receipt, "", result, err);
}
