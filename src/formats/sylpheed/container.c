/* IPFB archives as containers, and where the guesses at their entries' names come from. */
#include "formats/files/path.h"
#include "formats/sylpheed/format.h"
#include "formats/sylpheed/magic.h"
#include "formats/sylpheed/namer.h"

#include <stdlib.h>
#include <strings.h>

/* A part may begin with a stored entry, and so with any magic. */
static bool is_part(const char *path) {
    const char *dot = strrchr(blitref_path_name(path), '.');
    return dot && (dot[1] == 'p' || dot[1] == 'P') && strlen(dot) == 4 && strspn(dot + 2, "0123456789") == 2;
}

static blitref_status open_archive(const char *path, blitref_container **container, blitref_error *err) {
    blitref_archive *archive;
    const blitref_status status = blitref_archive_open(path, &archive, err);
    *container = (blitref_container *)archive;
    return status;
}

static void free_archive(blitref_container *container) {
    blitref_archive_free((blitref_archive *)container);
}

static blitref_status read_entry(const blitref_container *container, size_t entry, blitref_entry *content,
                                 blitref_error *err) {
    return blitref_archive_read((const blitref_archive *)container, entry, content, err);
}

static uint32_t hash_of(const blitref_container *container, size_t entry) {
    return ((const blitref_archive *)container)->slots[entry].hash;
}

static blitref_status fail_no_entry(const blitref_archive *archive, const char *name, blitref_error *err) {
    char *bare = blitref_entry_name("", name);
    blitref_error_set(err, BLITREF_ERR_ARGUMENT,
                      "%s: no entry is named \"%.200s\"; `blitref info` lists them", archive->base.path,
                      name);
    bool suggested = false;
    for (const char *const *folder = blitref_usual_folders; bare && *folder && !suggested; folder++) {
        char *guess = blitref_entry_name(*folder, blitref_path_name(bare));
        size_t index;
        suggested = guess && blitref_archive_find(archive, guess, &index);
        if (suggested)
            blitref_error_set(err, BLITREF_ERR_ARGUMENT,
                              "%s: no entry is named \"%.200s\"; did you mean \"%.200s\"?",
                              archive->base.path, name, guess);
        free(guess);
    }
    free(bare);
    return BLITREF_ERR_ARGUMENT;
}

static blitref_status find_entry(blitref_container *container, const char *name, size_t *entry,
                                 blitref_error *err) {
    const blitref_archive *archive = (const blitref_archive *)container;
    if (!blitref_archive_find(archive, name, entry))
        return fail_no_entry(archive, name, err);
    container->names[*entry] = blitref_entry_name("", name);
    return container->names[*entry] ? BLITREF_OK : blitref_fail_memory(err);
}

/* In tables.pak itself the fault is told with the entry that has it. */
static void keep_fault(blitref_container *archive, const blitref_error *fault) {
    if (strcasecmp(blitref_path_name(archive->path), BLITREF_TABLES_FILE) != 0)
        archive->naming_fault = *fault;
}

static blitref_status name_one(blitref_container *container, size_t entry, const char *list,
                               blitref_error *err) {
    blitref_namer *namer;
    BLITREF_TRY(blitref_namer_create(&container, 1, &namer, err));
    blitref_status status = list ? blitref_namer_offer_file(namer, list, err) : BLITREF_OK;
    blitref_error fault = {0};
    if (status == BLITREF_OK && !container->names[entry])
        status = blitref_namer_offer_tables(namer, container->path, &fault, err);
    keep_fault(container, &fault);
    blitref_namer_free(namer);
    return status;
}

static bool in_same_folder(const char *a, const char *b) {
    const ptrdiff_t length = blitref_path_name(a) - a;
    return length == blitref_path_name(b) - b && strncmp(a, b, (size_t)length) == 0;
}

static blitref_status offer_tables(blitref_namer *namer, blitref_container *const *archives, size_t count,
                                   blitref_error *err) {
    blitref_error fault = {0};
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || !in_same_folder(archives[i - 1]->path, archives[i]->path)) {
            fault.status = BLITREF_OK;
            BLITREF_TRY(blitref_namer_offer_tables(namer, archives[i]->path, &fault, err));
        }
        keep_fault(archives[i], &fault);
    }
    return BLITREF_OK;
}

/* `offered` holds each name behind the folder of a layout that had it: most stand in many layouts. */
static blitref_status offer_layout(const blitref_mention *layout, blitref_namer *namer, json_t *offered,
                                   blitref_error *err) {
    const char *known = layout->container ? layout->container->names[layout->entry] : NULL;
    const char *own = known ? known : "";
    const blitref_buffer *names = layout->names;
    for (size_t at = 0; at < names->size; at += strlen(names->data + at) + 1) {
        char *key = blitref_format("%.*s%s", (int)(blitref_path_name(own) - own), own, names->data + at);
        const bool is_new = !json_object_get(offered, key);
        const bool stored = json_object_set_new_nocheck(offered, key, json_null()) == 0;
        free(key);
        if (!stored)
            return blitref_fail_memory(err);
        if (!is_new)
            continue;
        BLITREF_TRY(blitref_namer_offer_folder(namer, own, err));
        BLITREF_TRY(blitref_namer_offer(namer, names->data + at, err));
    }
    return BLITREF_OK;
}

/* A layout that another one names may lie in a new folder, so this goes round until nothing new is tried. */
static blitref_status offer_layouts(blitref_namer *namer, const blitref_mention *layouts, size_t count,
                                    blitref_error *err) {
    json_t *offered = json_object();
    blitref_status status = BLITREF_OK;
    size_t before = SIZE_MAX;
    for (int32_t pass = 0; pass < BLITREF_MAX_NESTING && before != json_object_size(offered); pass++) {
        before = json_object_size(offered);
        for (size_t i = 0; status == BLITREF_OK && i < count; i++)
            status = offer_layout(&layouts[i], namer, offered, err);
    }
    json_decref(offered);
    return status;
}

static blitref_status name_all(blitref_container *const *archives, size_t count, const char *list,
                               const blitref_mention *mentions, size_t mention_count, blitref_error *err) {
    blitref_namer *namer;
    BLITREF_TRY(blitref_namer_create(archives, count, &namer, err));
    blitref_status status = list ? blitref_namer_offer_file(namer, list, err) : BLITREF_OK;
    if (status == BLITREF_OK)
        status = offer_tables(namer, archives, count, err);
    if (status == BLITREF_OK)
        status = offer_layouts(namer, mentions, mention_count, err);
    blitref_namer_free(namer);
    return status;
}

const blitref_container_type blitref_sylpheed_container = {
    .extension = ".pak",
    .recognise = blitref_is_archive,
    .is_part = is_part,
    .open = open_archive,
    .free = free_archive,
    .find = find_entry,
    .read = read_entry,
    .hash = hash_of,
    .name_one = name_one,
    .name_all = name_all,
    .checksum_assumption = "checksum",
};
