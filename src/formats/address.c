#include "formats/address.h"

#include "formats/files/file.h"
#include "formats/files/path.h"
#include "formats/files/walk.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static blitref_status open_entry(blitref_address *address, const char *name, blitref_error *err) {
    const blitref_container_type *type = blitref_container_type_of(address->file);
    if (!type)
        return blitref_fail(err, BLITREF_ERR_FORMAT,
                            "%s: byte 0: this is not the magic of an archive's index", address->file);
    BLITREF_TRY(type->open(address->file, &address->container, err));
    blitref_container *archive = address->container;
    if (*name && name[strspn(name, "0123456789")] == '\0') {
        const unsigned long long number = strtoull(name, NULL, 10);
        if (number >= archive->count)
            return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                                "%s: there is no entry %.30s among its %zu, numbered from 0", archive->path,
                                name, archive->count);
        address->entry = (size_t)number;
        return BLITREF_OK;
    }
    return type->find(archive, name, &address->entry, err);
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
        if (blitref_is_plain_file(file) || (blitref_container_type_of(file) && !blitref_is_folder(file))) {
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
    if (address->container)
        address->container->type->free(address->container);
    *address = (blitref_address){0};
}

blitref_status blitref_address_name(const blitref_address *address, const char *names, blitref_error *err) {
    blitref_container *archive = address->container;
    if (!archive || archive->names[address->entry] || !archive->type->name_one)
        return BLITREF_OK;
    return archive->type->name_one(archive, address->entry, names, err);
}

blitref_status blitref_address_read(const blitref_address *address, blitref_entry *content,
                                    blitref_error *err) {
    if (address->container)
        return blitref_address_locate(
            address, address->container->type->read(address->container, address->entry, content, err), err);
    blitref_buffer file;
    const blitref_status status = blitref_file_read(address->file, BLITREF_MAX_FILE_BYTES, &file, err);
    *content = (blitref_entry){(uint8_t *)file.data, file.size};
    return status;
}

blitref_status blitref_address_locate(const blitref_address *address, blitref_status status,
                                      blitref_error *err) {
    if (status == BLITREF_OK)
        return status;
    char *entry = address->container ? blitref_entry_path(address->container, address->entry) : NULL;
    if (address->container && !entry)
        return blitref_fail_memory(err);
    blitref_error_prefix(err, "%s", entry ? entry : address->file);
    free(entry);
    return status;
}

blitref_status blitref_address_fetch(const char *path, blitref_address *at, blitref_entry *content,
                                     blitref_error *err) {
    *content = (blitref_entry){0};
    BLITREF_TRY(blitref_address_open(NULL, NULL, path, at, err));
    return blitref_address_read(at, content, err);
}
