/* A page's data, and its way into the file. */
#include "report/page/page.h"

#include "base/array.h"
#include "formats/files/file.h"
#include "formats/files/replace.h"

#include <stdlib.h>
#include <string.h>

/* Beyond the data that is counted, a file holds the scripts and the notes that are added last. */
enum { DUMP_FLAGS = JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(12), RESERVED_BYTES = 1 << 19 };
enum { MAX_RESULT_BYTES = 1 << 20, MAX_TABLE_ROWS = 5000 };

blitref_page blitref_page_start(const char *kind) {
    json_t *data = json_pack("{ss ss}", "kind", kind, "version", blitref_version());
    return (blitref_page){data, !data};
}

void blitref_page_set(blitref_page *page, const char *key, json_t *value) {
    page->failed |= json_object_set_new(page->data, key, value) != 0;
}

void blitref_page_push(blitref_page *page, const char *key, json_t *item) {
    if (!json_object_get(page->data, key))
        blitref_page_set(page, key, json_array());
    page->failed |= json_array_append_new(json_object_get(page->data, key), item) != 0;
}

void blitref_page_subject(blitref_page *page, const char *label, const char *name) {
    if (name)
        blitref_page_push(page, "subjects", json_pack("[so]", label, blitref_text_json(name)));
}

/* Inside a script element "</script" and "<!--" would be markup, so every '<' is written as an escape. */
static const char escaped_bracket[] = "\\u003c";

static int count_bytes(const char *text, size_t size, void *total) {
    *(size_t *)total += size;
    for (const char *at = text; (at = memchr(at, '<', (size_t)(text + size - at))); at++)
        *(size_t *)total += sizeof escaped_bracket - 2;
    return 0;
}

static int write_bytes(const char *text, size_t size, void *stream) {
    const char *end = text + size;
    for (const char *bracket; (bracket = memchr(text, '<', (size_t)(end - text))); text = bracket + 1) {
        fwrite(text, 1, (size_t)(bracket - text), stream);
        fputs(escaped_bracket, stream);
    }
    fwrite(text, 1, (size_t)(end - text), stream);
    return 0;
}

size_t blitref_page_cost(const json_t *value) {
    size_t total = 0;
    json_dump_callback(value, count_bytes, &total, DUMP_FLAGS);
    return total;
}

void blitref_page_add_result(blitref_page *page, json_t *result) {
    static const char *const lists[] = {"cases",  "pairs",         "strays",   "sources",
                                        "frozen", "against_scene", "segments", "keys"};
    if (result && blitref_page_cost(result) > MAX_RESULT_BYTES) {
        json_t *whole = result;
        result = blitref_json_merge(json_object(), whole);
        for (size_t i = 0; i < BLITREF_COUNT(lists); i++)
            json_object_del(result, lists[i]);
        blitref_page_set(page, "result_is_cut", json_true());
    }
    blitref_page_set(page, "result", result);
}

void blitref_page_add_result_and_tables(blitref_page *page, json_t *result) {
    json_t *tables = result ? blitref_result_tables(result) : NULL;
    for (size_t i = 0; i < json_array_size(tables); i++) {
        json_t *table = json_array_get(tables, i), *rows = json_object_get(table, "rows");
        if (json_array_size(rows) > MAX_TABLE_ROWS)
            page->failed |= json_object_set_new(table, "note",
                                                blitref_phrase("Only the first %d of %zu are listed.",
                                                               MAX_TABLE_ROWS, json_array_size(rows))) != 0;
        while (json_array_size(rows) > MAX_TABLE_ROWS)
            json_array_remove(rows, json_array_size(rows) - 1);
    }
    blitref_page_set(page, "tables", tables);
    blitref_page_add_result(page, result);
}

size_t blitref_page_room(const blitref_page *page) {
    const size_t used = blitref_page_cost(page->data) + RESERVED_BYTES;
    return used < BLITREF_MAX_PAGE_BYTES ? BLITREF_MAX_PAGE_BYTES - used : 0;
}

blitref_status blitref_page_finish(blitref_page *page, blitref_status status, json_t **data,
                                   blitref_error *err) {
    if (status == BLITREF_OK && page->failed)
        status = blitref_fail_memory(err);
    *data = status == BLITREF_OK ? json_incref(page->data) : NULL;
    json_decref(page->data);
    *page = (blitref_page){0};
    return status;
}

blitref_status blitref_page_write(blitref_page *page, blitref_status status, const char *path,
                                  blitref_error *err) {
    json_t *data = NULL;
    BLITREF_TRY(blitref_page_finish(page, status, &data, err));
    blitref_output output;
    status = blitref_output_check_kind(path, BLITREF_OUTPUT_PAGE, err);
    if (status == BLITREF_OK)
        status = blitref_output_open(path, &output, err);
    if (status == BLITREF_OK) {
        fputs((const char *)blitref_page_head, output.stream);
        const bool dumped = json_dump_callback(data, write_bytes, output.stream, DUMP_FLAGS) == 0;
        fputs((const char *)blitref_page_tail, output.stream);
        status = blitref_output_close(&output, dumped ? BLITREF_OK : blitref_fail_memory(err), err);
    }
    json_decref(data);
    return status;
}
