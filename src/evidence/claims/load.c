/* Making a ledger from notes, in memory or in files and folders. */
#include "evidence/claims/ledger.h"

#include "formats/files/file.h"
#include "formats/files/path.h"
#include "formats/files/walk.h"

#include <stdlib.h>

static blitref_status add_note(blitref_ledger *ledger, const blitref_note *note, blitref_error *err) {
    char *key = blitref_path_canonical(note->path);
    if (key && json_object_get(ledger->index->notes, key)) {
        free(key);
        return BLITREF_OK;
    }
    json_t *anchors = key ? json_object() : NULL;
    const bool stored = anchors && json_object_set_new_nocheck(ledger->index->notes, key, anchors) == 0;
    free(key);
    const blitref_note kept = {blitref_ledger_own(ledger, strdup(note->path)), note->text, note->size};
    if (!stored || !kept.path)
        return blitref_fail_memory(err);
    ledger->file_count++;
    const blitref_status status = blitref_page_read(ledger, &kept, anchors, err);
    return blitref_locate(err, status, "%s", note->path);
}

static blitref_status add_file(blitref_ledger *ledger, const char *path, blitref_error *err) {
    blitref_buffer content;
    BLITREF_TRY(blitref_file_read(path, BLITREF_MAX_NOTE_BYTES, &content, err));
    const blitref_status status = add_note(ledger, &(blitref_note){path, content.data, content.size}, err);
    free(content.data);
    return status;
}

typedef struct search {
    blitref_ledger *ledger;
    bool found;
} search;

static blitref_status add_if_note(void *context, const char *path, blitref_error *err) {
    search *s = context;
    if (!blitref_is_note_name(path))
        return BLITREF_OK;
    s->found = true;
    return add_file(s->ledger, path, err);
}

static blitref_status add_path(blitref_ledger *ledger, const char *path, blitref_error *err) {
    if (!blitref_is_folder(path))
        return add_file(ledger, path, err);
    search s = {.ledger = ledger};
    BLITREF_TRY(blitref_walk(path, add_if_note, &s, err));
    return s.found ? BLITREF_OK
                   : blitref_fail(err, BLITREF_ERR_IO, "%s: no Markdown file in this folder", path);
}

static blitref_status finish(blitref_ledger **ledger, blitref_status status, blitref_error *err) {
    if (status == BLITREF_OK)
        status = blitref_links_resolve(*ledger, err);
    if (status != BLITREF_OK) {
        blitref_ledger_free(*ledger);
        *ledger = NULL;
    }
    return status;
}

blitref_status blitref_ledger_load(const char *const *paths, size_t count,
                                   const blitref_ledger_options *options, blitref_ledger **ledger,
                                   blitref_error *err) {
    blitref_status status = blitref_ledger_start(options, ledger, err);
    for (size_t i = 0; status == BLITREF_OK && i < count; i++)
        status = add_path(*ledger, paths[i], err);
    return finish(ledger, status, err);
}

blitref_status blitref_ledger_parse(const blitref_note *notes, size_t count,
                                    const blitref_ledger_options *options, blitref_ledger **ledger,
                                    blitref_error *err) {
    blitref_status status = blitref_ledger_start(options, ledger, err);
    for (size_t i = 0; status == BLITREF_OK && i < count; i++)
        status = add_note(*ledger, &notes[i], err);
    return finish(ledger, status, err);
}
