/* Hashing a receipt's inputs and features, and writing it. Each list is sorted, so that a receipt is the same
 * whichever thread met what first. */
#include "evidence/receipt/receipt.h"

#include "base/engine.h"
#include "formats/files/file.h"
#include "formats/files/replace.h"
#include "formats/text/json_values.h"

#include <sha2.h>
#include <stdlib.h>
#include <string.h>

typedef struct entry {
    const char *name;   /* in the receipt */
    const char *source; /* the key that it came from */
    char hash[BLITREF_HASH_CHARS];
} entry;

static int by_name(const void *a, const void *b) {
    return strcmp(((const entry *)a)->name, ((const entry *)b)->name);
}

/* An entry is named by its value if that is text, else by its key. Each name is given once. */
static entry *sorted_entries(json_t *object, size_t *count) {
    entry *entries = calloc(json_object_size(object) + 1, sizeof *entries);
    size_t size = *count = 0;
    for (void *at = json_object_iter(object); entries && at; at = json_object_iter_next(object, at)) {
        const char *key = json_object_iter_key(at), *text = json_string_value(json_object_iter_value(at));
        entries[size++] = (entry){text ? text : key, key};
    }
    if (entries)
        qsort(entries, size, sizeof *entries, by_name);
    for (size_t i = 0; i < size; i++)
        if (!*count || by_name(&entries[*count - 1], &entries[i]) != 0)
            entries[(*count)++] = entries[i];
    return entries;
}

static blitref_status hash_input(void *entries, size_t index, int32_t thread, blitref_error *err) {
    (void)thread;
    entry *input = (entry *)entries + index;
    return blitref_input_exists(input->source) ? blitref_input_hash(input->source, input->hash, err)
                                               : BLITREF_OK;
}

static blitref_status hash_feature(void *entries, size_t index, int32_t thread, blitref_error *err) {
    (void)thread;
    entry *feature = (entry *)entries + index;
    return blitref_fingerprint(feature->name, feature->hash, err);
}

static blitref_status list_inputs(const blitref_receipt *receipt, int32_t threads, json_t *inputs,
                                  blitref_error *err) {
    size_t count;
    entry *entries = sorted_entries(receipt->inputs, &count);
    blitref_status status = entries ? blitref_parallel_for(count, threads, hash_input, entries, NULL, err)
                                    : blitref_fail_memory(err);
    for (const entry *e = entries; status == BLITREF_OK && e < entries + count; e++)
        if (*e->hash &&
            json_array_append_new(inputs, json_pack("{ss ss}", "path", e->name, "sha256", e->hash)) != 0)
            status = blitref_fail_memory(err);
    free(entries);
    return status;
}

static blitref_status list_features(const blitref_receipt *receipt, int32_t threads, json_t *prints,
                                    blitref_error *err) {
    size_t count;
    entry *entries = sorted_entries(receipt->features, &count);
    blitref_status status = entries ? blitref_parallel_for(count, threads, hash_feature, entries, NULL, err)
                                    : blitref_fail_memory(err);
    for (const entry *e = entries; status == BLITREF_OK && e < entries + count; e++)
        if (json_object_set_new(prints, e->name, json_string(e->hash)) != 0)
            status = blitref_fail_memory(err);
    free(entries);
    return status;
}

static blitref_status list_assumptions(const blitref_receipt *receipt, json_t *assumptions,
                                       blitref_error *err) {
    size_t count;
    entry *entries = sorted_entries(receipt->assumptions, &count);
    bool stored = entries != NULL;
    for (size_t i = 0; stored && i < count; i++)
        stored = json_array_append(assumptions, json_object_get(receipt->assumptions, entries[i].name)) == 0;
    free(entries);
    return stored ? BLITREF_OK : blitref_fail_memory(err);
}

blitref_status blitref_receipt_checksum(json_t *document, char hash[BLITREF_HASH_CHARS], blitref_error *err) {
    json_t *parts =
        json_pack("[O?O?O?O?]", json_object_get(document, "command"), json_object_get(document, "arguments"),
                  json_object_get(document, "inputs"), json_object_get(document, "result"));
    char *text = json_dumps(parts, BLITREF_RESULT_FLAGS | JSON_SORT_KEYS);
    json_decref(parts);
    if (!text)
        return blitref_fail_memory(err);
    SHA256Data((const uint8_t *)text, strlen(text), hash);
    free(text);
    return BLITREF_OK;
}

blitref_status blitref_receipt_save(blitref_receipt *receipt, const blitref_engine *engine,
                                    blitref_error *err) {
    blitref_engine resolved;
    BLITREF_TRY(blitref_engine_resolve(engine, &resolved, err));
    json_t *document = receipt->document;
    if (json_object_update_new(document,
                               json_pack("{s[] s{} s[]}", "inputs", "fingerprints", "assumptions")) != 0)
        return blitref_fail_memory(err);
    BLITREF_TRY(list_inputs(receipt, resolved.threads, json_object_get(document, "inputs"), err));
    BLITREF_TRY(list_features(receipt, resolved.threads, json_object_get(document, "fingerprints"), err));
    BLITREF_TRY(list_assumptions(receipt, json_object_get(document, "assumptions"), err));
    char checksum[BLITREF_HASH_CHARS];
    BLITREF_TRY(blitref_receipt_checksum(document, checksum, err));
    if (json_object_set_new(document, "checksum", json_string(checksum)) != 0)
        return blitref_fail_memory(err);
    blitref_output output;
    BLITREF_TRY(blitref_output_check_kind(receipt->path, BLITREF_OUTPUT_RECEIPT, err));
    BLITREF_TRY(blitref_output_open(receipt->path, &output, err));
    const blitref_status status = blitref_json_write(output.stream, json_incref(document),
                                                     JSON_INDENT(2) | JSON_REAL_PRECISION(12), err);
    fputc('\n', output.stream);
    return blitref_output_close(&output, status, err);
}
