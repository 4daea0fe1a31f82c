#include "formats/sylpheed/namer.h"

#include "formats/files/file.h"
#include "formats/files/path.h"
#include "formats/files/walk.h"
#include "formats/sylpheed/magic.h"
#include "formats/text/json_values.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Each needless guess is a chance of a false name, so the folder unused for longest gives way to a new one.
 */
blitref_status blitref_namer_offer_folder(blitref_namer *namer, const char *path, blitref_error *err) {
    char *folder = blitref_entry_name("", path);
    if (!folder)
        return blitref_fail_memory(err);
    folder[blitref_path_name(folder) - folder] = '\0';
    size_t old = 0;
    while (old < namer->folder_count && strcasecmp(namer->folders[old], folder) != 0)
        old++;
    if (old < namer->usual_count) {
        free(folder);
        return BLITREF_OK;
    }
    old = old == BLITREF_MAX_NAME_FOLDERS ? namer->usual_count : old;
    if (old < namer->folder_count) {
        free(namer->folders[old]);
        namer->folder_count--;
        memmove(&namer->folders[old], &namer->folders[old + 1], (namer->folder_count - old) * sizeof(char *));
    }
    namer->folders[namer->folder_count++] = folder;
    return BLITREF_OK;
}

static blitref_status fill(blitref_namer *namer, blitref_container *const *archives, size_t count,
                           blitref_error *err) {
    size_t total = 1;
    for (size_t a = 0; a < count; a++)
        total += archives[a]->count;
    namer->slots = calloc(total, sizeof *namer->slots);
    namer->names = calloc(total, sizeof *namer->names);
    if (!namer->slots || !namer->names)
        return blitref_fail_memory(err);
    for (size_t a = 0; a < count; a++) {
        for (size_t i = 0; i < archives[a]->count; i++, namer->count++) {
            namer->slots[namer->count] = (blitref_slot){archives[a]->type->hash(archives[a], i), (uint32_t)a,
                                                        .index = (uint32_t)namer->count};
            namer->names[namer->count] = &archives[a]->names[i];
        }
    }
    blitref_slots_sort(namer->slots, namer->count);
    for (const char *const *folder = blitref_usual_folders; *folder; folder++)
        BLITREF_TRY(blitref_namer_offer_folder(namer, *folder, err));
    namer->usual_count = namer->folder_count;
    return BLITREF_OK;
}

blitref_status blitref_namer_create(blitref_container *const *archives, size_t count, blitref_namer **namer,
                                    blitref_error *err) {
    *namer = NULL;
    iconv_t converter;
    BLITREF_TRY(blitref_converter_open(BLITREF_GAME_TEXT, "UTF-8", &converter, err));
    blitref_namer *made = calloc(1, sizeof *made);
    if (!made) {
        iconv_close(converter);
        return blitref_fail_memory(err);
    }
    made->converter = converter;
    const blitref_status status = fill(made, archives, count, err);
    if (status == BLITREF_OK)
        *namer = made;
    else
        blitref_namer_free(made);
    return status;
}

void blitref_namer_free(blitref_namer *namer) {
    if (!namer)
        return;
    for (size_t i = 0; i < namer->folder_count; i++)
        free(namer->folders[i]);
    iconv_close(namer->converter);
    free(namer->slots);
    free(namer->names);
    free(namer);
}

/* Of two entries of one archive with one hash a name leads to the first, so the second keeps its number. */
static blitref_status name_slots(blitref_namer *namer, const blitref_slot *first, const char *folder,
                                 const char *name, blitref_error *err) {
    for (const blitref_slot *slot = first; slot < namer->slots + namer->count && slot->hash == first->hash;
         slot++) {
        char **known = namer->names[slot->index];
        if (*known)
            return BLITREF_OK;
        if (slot > first && slot[-1].location == slot->location)
            continue;
        *known = blitref_entry_name(folder, name);
        if (!*known)
            return blitref_fail_memory(err);
    }
    return BLITREF_OK;
}

static bool is_folder(const char *guess) {
    return *guess && strchr("/\\", guess[strlen(guess) - 1]);
}

blitref_status blitref_namer_offer(blitref_namer *namer, const char *guess, blitref_error *err) {
    const char *in_archive = strcasestr(guess, ".pak+");
    const char *name = in_archive ? in_archive + strlen(".pak+") : guess;
    if (is_folder(name))
        return blitref_namer_offer_folder(namer, name, err);
    if (name[strspn(name, "0123456789")] == '\0') /* it would read as an entry's number */
        return BLITREF_OK;
    const char *found = NULL;
    for (size_t i = 0; i < namer->folder_count; i++) {
        const blitref_slot *slot =
            blitref_slots_named(namer->slots, namer->count, namer->converter, namer->folders[i], name);
        if (!slot)
            continue;
        BLITREF_TRY(name_slots(namer, slot, namer->folders[i], name, err));
        found = found ? found : *namer->names[slot->index];
    }
    return found && strpbrk(name, "/\\") ? blitref_namer_offer_folder(namer, found, err) : BLITREF_OK;
}

static blitref_status offer_fields(blitref_namer *namer, const char *text, const char *separators,
                                   blitref_error *err) {
    for (size_t length; *text; text += length + strspn(text + length, separators)) {
        length = strcspn(text, separators);
        char field[BLITREF_MAX_NAME_BYTES + 1];
        snprintf(field, sizeof field, "%.*s", (int)length, text);
        BLITREF_TRY(blitref_namer_offer(namer, field, err));
    }
    return BLITREF_OK;
}

static blitref_status offer_text(blitref_namer *namer, const blitref_buffer *text, blitref_error *err) {
    if (!blitref_is_utf8(text->data) || strlen(text->data) != text->size)
        return blitref_fail(err, BLITREF_ERR_FORMAT, "this is not UTF-8 text; save the names as UTF-8");
    const char *start = text->data + blitref_mark_bytes(text->data, text->size);
    /* A name may hold a space or a comma, or be set off by one; only a right guess has the right hash. */
    BLITREF_TRY(offer_fields(namer, start, "\t\r\n\"", err));
    return offer_fields(namer, start, "\t\r\n\" ,;", err);
}

blitref_status blitref_namer_offer_file(blitref_namer *namer, const char *path, blitref_error *err) {
    blitref_buffer text;
    BLITREF_TRY(blitref_file_read(path, BLITREF_MAX_JSON_BYTES, &text, err));
    const blitref_status status = offer_text(namer, &text, err);
    free(text.data);
    return blitref_locate(err, status, "%s", path);
}

/* Tables hold the game's prose too, and each needless guess is a chance of a false name. */
static bool is_file_name(const char *text) {
    const char *dot = strrchr(text, '.');
    return dot && dot[1] && strlen(dot) <= sizeof ".abc" && !strchr(dot, ' ');
}

static blitref_status offer_table(blitref_namer *namer, const blitref_table *table,
                                  bool (*wanted)(const char *), blitref_error *err) {
    for (size_t i = 0; i < table->section_count + 2 * table->pair_count; i++) {
        const char *text = i >= 2 * table->pair_count ? table->sections[i - 2 * table->pair_count].name
                           : i % 2                    ? table->pairs[i / 2].value
                                                      : table->pairs[i / 2].key;
        if (text && strnlen(text, BLITREF_MAX_NAME_BYTES) < BLITREF_MAX_NAME_BYTES && wanted(text))
            BLITREF_TRY(blitref_namer_offer(namer, text, err));
    }
    return BLITREF_OK;
}

static blitref_status offer_entry(blitref_namer *namer, const blitref_archive *tables, size_t index,
                                  blitref_error *err) {
    blitref_entry entry;
    blitref_table table = {0};
    blitref_status status = blitref_archive_read(tables, index, &entry, err);
    if (status == BLITREF_OK && blitref_is_table(entry.data, entry.size))
        status = blitref_table_read(entry.data, entry.size, &table, err);
    if (status == BLITREF_OK)
        status = offer_table(namer, &table, is_folder, err);
    if (status == BLITREF_OK)
        status = offer_table(namer, &table, is_file_name, err);
    blitref_table_free(&table);
    blitref_entry_free(&entry);
    return blitref_locate(err, status, "%s+%zu", tables->base.path, index);
}

static blitref_status keep_fault(blitref_status status, const blitref_error *cause, blitref_error *fault,
                                 blitref_error *err) {
    if (status == BLITREF_ERR_MEMORY)
        return blitref_fail_memory(err);
    if (status != BLITREF_OK && fault->status == BLITREF_OK)
        blitref_error_set(fault, status, "names may have been lost with %s", cause->message);
    return BLITREF_OK;
}

blitref_status blitref_namer_offer_tables(blitref_namer *namer, const char *beside, blitref_error *fault,
                                          blitref_error *err) {
    BLITREF_TRY(blitref_namer_offer(namer, "files.tbl", err));
    char *path;
    BLITREF_TRY(blitref_path_resolve(beside, BLITREF_TABLES_FILE, &path, err));
    blitref_archive *tables = NULL;
    blitref_error cause;
    blitref_status status = blitref_is_plain_file(path)
                                ? keep_fault(blitref_archive_open(path, &tables, &cause), &cause, fault, err)
                                : BLITREF_OK;
    free(path);
    for (size_t i = 0; tables && status == BLITREF_OK && i < tables->base.count; i++)
        status = keep_fault(offer_entry(namer, tables, i, &cause), &cause, fault, err);
    blitref_archive_free(tables);
    return status;
}
