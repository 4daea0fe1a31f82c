/* A document's summary and its notes. */
#include "formats/files/path.h"
#include "report/result/parts.h"

#include <inttypes.h>
#include <stdlib.h>

json_t *blitref_result_start(const char *kind, json_t *figures) {
    return blitref_json_merge(json_pack("{ss ss s[]}", "kind", kind, "summary", "", "notes"), figures);
}

void blitref_set_summary(json_t **result, const char *format, ...) {
    va_list args;
    va_start(args, format);
    *result = blitref_json_set(*result, "summary", blitref_vphrase(format, args));
    va_end(args);
}

static void add_note(json_t **result, const char *label, json_t *text) {
    json_t *note = json_pack("{ss so}", "label", label, "text", text);
    if (json_array_append_new(json_object_get(*result, "notes"), note) != 0) {
        json_decref(*result);
        *result = NULL;
    }
}

void blitref_add_note(json_t **result, const char *label, const char *format, ...) {
    va_list args;
    va_start(args, format);
    add_note(result, label, blitref_vphrase(format, args));
    va_end(args);
}

void blitref_add_built_note(json_t **result, const char *label, blitref_buffer *text) {
    add_note(result, label, text->failed ? NULL : blitref_text_json(text->data));
    free(text->data);
    *text = (blitref_buffer){0};
}

void blitref_note_the_rest(json_t **result, const char *label, int64_t count, int64_t shown) {
    if (count > shown)
        blitref_add_note(result, label, "and %" PRId64 " more", count - shown);
}

const char *blitref_short_name(const char *path) {
    const char *name = path;
    for (const char *c = path; *c; c++)
        if (strchr(BLITREF_SLASHES, *c) && c[1] && !strchr(BLITREF_SLASHES, c[1]))
            name = c + 1;
    return name;
}
