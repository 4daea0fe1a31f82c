/* Hashing what a measurement read. */
#include "evidence/receipt/receipt.h"

#include "formats/file.h"
#include "formats/path.h"
#include "formats/walk.h"

#include <sha2.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

blitref_status blitref_input_check(const char *path, blitref_error *err) {
    if (strcmp(path, "-") != 0 &&
        (access(path, F_OK) != 0 || blitref_is_plain_file(path) || blitref_is_folder(path)))
        return BLITREF_OK;
    return blitref_fail(
        err, BLITREF_ERR_ARGUMENT,
        "%s: a receipt needs an input that can be read again, not a stream; save it to a file", path);
}

static const char *number_in(const char *pattern) {
    const char *percent = strchr(blitref_path_name(pattern), '%');
    return percent && percent[1 + strspn(percent + 1, "0123456789")] == 'd' ? percent : NULL;
}

bool blitref_input_exists(const char *path) {
    return access(path, F_OK) == 0 || number_in(path);
}

typedef struct listing {
    SHA2_CTX hash;
    size_t folder_size;
    const char *pattern; /* NULL: every file counts */
} listing;

static bool fits(const char *name, const char *pattern) {
    const char *number = number_in(pattern);
    const size_t head = (size_t)(number - pattern);
    return strncmp(name, pattern, head) == 0 &&
           strcmp(name + head + strspn(name + head, "0123456789"), strchr(number, 'd') + 1) == 0;
}

static blitref_status list_file(void *context, const char *path, blitref_error *err) {
    listing *list = context;
    const char *name = path + list->folder_size;
    if (list->pattern && !fits(name, list->pattern))
        return BLITREF_OK;
    char hash[BLITREF_HASH_CHARS];
    BLITREF_TRY(blitref_input_hash(path, hash, err));
    const char *const line[] = {hash, "  ", name, "\n"};
    for (size_t i = 0; i < BLITREF_COUNT(line); i++)
        SHA256Update(&list->hash, (const uint8_t *)line[i], strlen(line[i]));
    return BLITREF_OK;
}

blitref_status blitref_input_hash(const char *path, char hash[BLITREF_HASH_CHARS], blitref_error *err) {
    BLITREF_TRY(blitref_input_check(path, err));
    const bool is_folder = blitref_is_folder(path);
    if (!is_folder && (blitref_is_plain_file(path) || !number_in(path)))
        return SHA256File(path, hash) ? BLITREF_OK : blitref_fail_errno(err, path, "read");
    const char *name = blitref_path_name(path);
    char *folder =
        is_folder ? blitref_format("%s/", path) : blitref_format("%.*s./", (int)(name - path), path);
    if (!folder)
        return blitref_fail_memory(err);
    listing list = {.folder_size = strlen(folder), .pattern = is_folder ? NULL : name};
    SHA256Init(&list.hash);
    const blitref_status status = blitref_walk(folder, list_file, &list, err);
    SHA256End(&list.hash, hash);
    free(folder);
    return status;
}
