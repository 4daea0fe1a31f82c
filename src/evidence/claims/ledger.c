/* The store of claims and instruments. */
#include "evidence/claims/ledger.h"

#include "formats/files/path.h"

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

static const char *copy_on_one_line(char *to, const char *text) {
    for (char *line_end = strcpy(to, text); (line_end = strchr(line_end, '\n'));)
        *line_end = ' ';
    return to;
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
    added->text = copy_on_one_line(block + names_size, claim->text);
    ledger->by_status[claim->status]++;
    return BLITREF_OK;
}

/* Its instruments are not counted among the ledger's, which are those of the claims. */
blitref_status blitref_ledger_add_unmarked(blitref_ledger *ledger, const blitref_claim *paragraph,
                                           const blitref_buffer *tags, blitref_error *err) {
    BLITREF_TRY(
        BLITREF_RESERVE(ledger->unmarked, ledger->index->unmarked_capacity, ledger->unmarked_count + 1, err));
    size_t count = 0;
    BLITREF_EACH_STRING (tag, *tags)
        count++;
    const size_t names_size = count * sizeof(const char *);
    void *block = blitref_ledger_own(ledger, malloc(names_size + tags->size + strlen(paragraph->text) + 1));
    if (!block)
        return blitref_fail_memory(err);
    const char **names = block;
    char *text = memcpy((char *)block + names_size, tags->data, tags->size);
    for (size_t i = 0; i < count; i++, text += strlen(text) + 1)
        names[i] = text;
    ledger->unmarked[ledger->unmarked_count++] =
        (blitref_claim){paragraph->file, paragraph->line, copy_on_one_line(text, paragraph->text),
                        .instruments = names, .instrument_count = count};
    return BLITREF_OK;
}

bool blitref_is_note_name(const char *path) {
    return blitref_path_has_extension(path, ".md") || blitref_path_has_extension(path, ".markdown");
}

blitref_status blitref_ledger_start(const blitref_ledger_options *options, blitref_ledger **ledger,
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
    free(ledger->unmarked);
    free(ledger->instruments);
    free(ledger->loose_links);
    free(ledger);
}
