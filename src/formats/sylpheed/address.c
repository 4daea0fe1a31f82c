#include "formats/sylpheed/address.h"

#include "formats/files/file.h"
#include "formats/files/path.h"
#include "formats/files/walk.h"
#include "formats/sylpheed/namer.h"
#include "scene/scene.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static blitref_status fail_no_entry(const blitref_archive *archive, const char *name, blitref_error *err) {
    char *bare = blitref_entry_name("", name);
    blitref_error_set(err, BLITREF_ERR_ARGUMENT,
                      "%s: no entry is named \"%.200s\"; `blitref info` lists them", archive->path, name);
    bool suggested = false;
    for (const char *const *folder = blitref_usual_folders; bare && *folder && !suggested; folder++) {
        char *guess = blitref_entry_name(*folder, blitref_path_name(bare));
        size_t index;
        suggested = guess && blitref_archive_find(archive, guess, &index);
        if (suggested)
            blitref_error_set(err, BLITREF_ERR_ARGUMENT,
                              "%s: no entry is named \"%.200s\"; did you mean \"%.200s\"?", archive->path,
                              name, guess);
        free(guess);
    }
    free(bare);
    return BLITREF_ERR_ARGUMENT;
}

static blitref_status open_entry(blitref_address *address, const char *name, blitref_error *err) {
    BLITREF_TRY(blitref_archive_open(address->file, &address->archive, err));
    blitref_archive *archive = address->archive;
    if (*name && name[strspn(name, "0123456789")] == '\0') {
        const unsigned long long number = strtoull(name, NULL, 10);
        if (number >= archive->count)
            return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                                "%s: there is no entry %.30s among its %zu, numbered from 0", archive->path,
                                name, archive->count);
        address->entry = (size_t)number;
        return BLITREF_OK;
    }
    if (!blitref_archive_find(archive, name, &address->entry))
        return fail_no_entry(archive, name, err);
    archive->names[address->entry] = blitref_entry_name("", name);
    return archive->names[address->entry] ? BLITREF_OK : blitref_fail_memory(err);
}

blitref_status blitref_address_open(json_t *listings, const char *from, const char *path,
                                    blitref_address *address, blitref_error *err) {
    *address = (blitref_address){0};
    BLITREF_TRY(blitref_path_resolve_among(listings, from, path, &address->file, err));
    if (access(address->file, F_OK) == 0)
        return BLITREF_OK;
    /* A folder's name may hold a '+' too. */
    for (const char *plus = path; (plus = strchr(plus, '+')); plus++) {
        char *before = strndup(path, (size_t)(plus - path)), *file = NULL;
        const blitref_status status = before ? blitref_path_resolve_among(listings, from, before, &file, err)
                                             : blitref_fail_memory(err);
        free(before);
        BLITREF_TRY(status);
        if (blitref_is_plain_file(file) ||
            (blitref_path_has_extension(file, ".pak") && !blitref_is_folder(file))) {
            free(address->file);
            address->file = file;
            return open_entry(address, plus + 1, err);
        }
        free(file);
    }
    return BLITREF_OK;
}

void blitref_address_free(blitref_address *address) {
    free(address->file);
    blitref_archive_free(address->archive);
    *address = (blitref_address){0};
}

blitref_status blitref_address_name(const blitref_address *address, const char *names, blitref_error *err) {
    if (!address->archive || address->archive->names[address->entry])
        return BLITREF_OK;
    blitref_namer *namer;
    BLITREF_TRY(blitref_namer_create(&address->archive, 1, &namer, err));
    blitref_status status = names ? blitref_namer_offer_file(namer, names, err) : BLITREF_OK;
    if (status == BLITREF_OK && !address->archive->names[address->entry])
        status = blitref_namer_offer_tables(namer, address->file, &address->archive->tables_fault, err);
    blitref_namer_free(namer);
    return status;
}

blitref_status blitref_address_read(const blitref_address *address, blitref_entry *content,
                                    blitref_error *err) {
    if (address->archive)
        return blitref_address_locate(
            address, blitref_archive_read(address->archive, address->entry, content, err), err);
    blitref_buffer file;
    const blitref_status status = blitref_file_read(address->file, BLITREF_MAX_FILE_BYTES, &file, err);
    *content = (blitref_entry){(uint8_t *)file.data, file.size};
    return status;
}

blitref_status blitref_address_locate(const blitref_address *address, blitref_status status,
                                      blitref_error *err) {
    if (status == BLITREF_OK)
        return status;
    char *entry = address->archive ? blitref_entry_path(address->archive, address->entry) : NULL;
    if (address->archive && !entry)
        return blitref_fail_memory(err);
    blitref_error_prefix(err, "%s", entry ? entry : address->file);
    free(entry);
    return status;
}

blitref_status blitref_archive_add_sources(const blitref_archive *archive, blitref_scene *scene,
                                           blitref_error *err) {
    for (size_t i = 0; i < BLITREF_MAX_PARTS; i++)
        if (archive->parts[i] && blitref_is_plain_file(archive->parts[i]))
            BLITREF_TRY(blitref_scene_add_source(scene, archive->parts[i], err));
    return blitref_scene_add_source(scene, archive->path, err);
}

blitref_status blitref_address_fetch(const char *path, blitref_address *at, blitref_entry *content,
                                     blitref_error *err) {
    *content = (blitref_entry){0};
    BLITREF_TRY(blitref_address_open(NULL, NULL, path, at, err));
    return blitref_address_read(at, content, err);
}
