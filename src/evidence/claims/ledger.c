/* Making a ledger from notes. */
#include "evidence/claims/ledger.h"

#include "formats/file.h"
#include "formats/path.h"
#include "formats/walk.h"

#include <stdlib.h>

void *blitref_ledger_own(blitref_ledger *ledger, void *block) {
    blitref_ledger_index *index = ledger->index;
    if (BLITREF_RESERVE(index->owned, index->owned_capacity, index->owned_count + 1, NULL) != BLITREF_OK) {
        free(block);
        return NULL;
    }
    return index->owned[index->owned_count++] = block;
}

static blitref_status find_instrument(blitref_ledger *ledger, const char *name, blitref_instrument **found,
                                      blitref_error *err) {
    blitref_ledger_index *index = ledger->index;
    const json_t *known = json_object_get(index->instruments, name);
    if (known) {
        *found = &ledger->instruments[json_integer_value(known)];
        return BLITREF_OK;
    }
    const size_t at = ledger->instrument_count;
    BLITREF_TRY(BLITREF_RESERVE(ledger->instruments, index->instrument_capacity, at + 1, err));
    *found = &ledger->instruments[at];
    **found = (blitref_instrument){.name = blitref_ledger_own(ledger, strdup(name))};
    if (!(*found)->name ||
        json_object_set_new_nocheck(index->instruments, name, json_integer((json_int_t)at)))
        return blitref_fail_memory(err);
    BLITREF_EACH_STRING (renderer, index->renderer)
        (*found)->renderer |= strcmp(renderer, name) == 0;
    ledger->instrument_count++;
    return BLITREF_OK;
}

blitref_status blitref_ledger_add(blitref_ledger *ledger, const blitref_claim *claim,
                                  const blitref_buffer *tags, bool about_renderer, blitref_error *err) {
    const char *names[BLITREF_MAX_CLAIM_INSTRUMENTS];
    size_t count = 0, renderers = 0;
    BLITREF_EACH_STRING (tag, *tags) {
        blitref_instrument *instrument = NULL;
        BLITREF_TRY(find_instrument(ledger, tag, &instrument, err));
        size_t seen = 0;
        while (seen < count && names[seen] != instrument->name)
            seen++;
        if (seen < count)
            continue;
        if (count == BLITREF_COUNT(names))
            return blitref_fail(err, BLITREF_ERR_LIMIT, "line %d: more than %zu instruments in one claim",
                                claim->line, count);
        names[count++] = instrument->name;
        instrument->claims++;
        renderers += instrument->renderer;
    }
    BLITREF_TRY(BLITREF_RESERVE(ledger->claims, ledger->index->claim_capacity, ledger->claim_count + 1, err));
    const size_t names_size = count * sizeof *names;
    char *block = blitref_ledger_own(ledger, malloc(names_size + strlen(claim->text) + 1));
    if (!block)
        return blitref_fail_memory(err);
    blitref_claim *added = &ledger->claims[ledger->claim_count++];
    *added = *claim;
    added->instruments = memcpy(block, names, names_size);
    added->instrument_count = count;
    added->renderer_alone = count && renderers == count && !about_renderer;
    added->text = strcpy(block + names_size, claim->text);
    for (char *line_end = block + names_size; (line_end = strchr(line_end, '\n'));)
        *line_end = ' ';
    ledger->by_status[claim->status]++;
    return BLITREF_OK;
}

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

bool blitref_is_note_name(const char *path) {
    return blitref_path_has_extension(path, ".md") || blitref_path_has_extension(path, ".markdown");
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

static blitref_status start(const blitref_ledger_options *options, blitref_ledger **ledger,
                            blitref_error *err) {
    *ledger = calloc(1, sizeof **ledger);
    blitref_ledger_index *index = *ledger ? calloc(1, sizeof *index) : NULL;
    if (!index)
        return blitref_fail_memory(err);
    (*ledger)->index = index;
    index->instruments = json_object();
    index->notes = json_object();
    index->targets = json_object();
    const char *renderer =
        options && options->renderer ? options->renderer : "our-renderer,render-vs-capture";
    blitref_tags_split(renderer, strlen(renderer), &index->renderer);
    return index->instruments && index->notes && index->targets && !index->renderer.failed
               ? BLITREF_OK
               : blitref_fail_memory(err);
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
    blitref_status status = start(options, ledger, err);
    for (size_t i = 0; status == BLITREF_OK && i < count; i++)
        status = add_path(*ledger, paths[i], err);
    return finish(ledger, status, err);
}

blitref_status blitref_ledger_parse(const blitref_note *notes, size_t count,
                                    const blitref_ledger_options *options, blitref_ledger **ledger,
                                    blitref_error *err) {
    blitref_status status = start(options, ledger, err);
    for (size_t i = 0; status == BLITREF_OK && i < count; i++)
        status = add_note(*ledger, &notes[i], err);
    return finish(ledger, status, err);
}

void blitref_ledger_free(blitref_ledger *ledger) {
    if (!ledger)
        return;
    blitref_ledger_index *index = ledger->index;
    if (index) {
        for (size_t i = 0; i < index->owned_count; i++)
            free(index->owned[i]);
        free(index->owned);
        free(index->links);
        free(index->renderer.data);
        json_decref(index->instruments);
        json_decref(index->notes);
        json_decref(index->targets);
    }
    free(index);
    free(ledger->claims);
    free(ledger->instruments);
    free(ledger->loose_links);
    free(ledger);
}
