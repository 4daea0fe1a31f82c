/* Hashing what a measurement read. */
#include "evidence/receipt/receipt.h"

#include "formats/files/file.h"
#include "formats/files/numbered.h"
#include "formats/files/path.h"
#include "formats/files/walk.h"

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

bool blitref_input_exists(const char *path) {
    return access(path, F_OK) == 0 || blitref_is_pattern(path);
}

bool blitref_is_receipt(const char *path) {
    char head[1 << 14];
    const size_t size = blitref_file_head(path, head, sizeof head);
    return memmem(head, size, "\"" BLITREF_RECEIPT_KEY "\"", sizeof BLITREF_RECEIPT_KEY + 1) != NULL;
}

static bool has_parts(const char *path) {
    return blitref_is_folder(path) || (!blitref_is_plain_file(path) && blitref_is_pattern(path));
}

typedef struct parts {
    blitref_status (*visit)(void *context, const char *path, const char *name, blitref_error *err);
    void *context;
    size_t folder_size;
    blitref_numbered pattern; /* with no placeholder, every file counts */
} parts;

/* Pages and receipts are often kept beside the frames, and are none of the input. */
static blitref_status visit_part(void *context, const char *path, blitref_error *err) {
    const parts *p = context;
    const char *name = path + p->folder_size;
    const bool counts = p->pattern.number
                            ? blitref_numbered_fits(&p->pattern, name)
                            : !blitref_path_has_extension(path, ".html") && !blitref_is_receipt(path);
    return counts ? p->visit(p->context, path, name, err) : BLITREF_OK;
}

static blitref_status each_part(const char *path, parts p, blitref_error *err) {
    const bool is_folder = blitref_is_folder(path);
    const char *name = blitref_path_name(path);
    char *folder =
        is_folder ? blitref_format("%s/", path) : blitref_format("%.*s./", (int)(name - path), path);
    if (!folder)
        return blitref_fail_memory(err);
    p.folder_size = strlen(folder);
    p.pattern = blitref_numbered_parse(is_folder ? "" : name);
    const blitref_status status = blitref_walk(folder, visit_part, &p, err);
    free(folder);
    return status;
}

static blitref_status spare_part(void *output, const char *path, const char *name, blitref_error *err) {
    (void)name;
    return blitref_output_check(*(const char **)output, path, err);
}

blitref_status blitref_input_spared(const char *output, const char *input, blitref_error *err) {
    if (!blitref_is_plain_file(output))
        return BLITREF_OK;
    return has_parts(input) ? each_part(input, (parts){spare_part, &output}, err)
                            : blitref_output_check(output, input, err);
}

static blitref_status list_part(void *listing, const char *path, const char *name, blitref_error *err) {
    char hash[BLITREF_HASH_CHARS];
    BLITREF_TRY(blitref_input_hash(path, hash, err));
    const char *const line[] = {hash, "  ", name, "\n"};
    for (size_t i = 0; i < BLITREF_COUNT(line); i++)
        SHA256Update(listing, (const uint8_t *)line[i], strlen(line[i]));
    return BLITREF_OK;
}

blitref_status blitref_input_hash(const char *path, char hash[BLITREF_HASH_CHARS], blitref_error *err) {
    BLITREF_TRY(blitref_input_check(path, err));
    if (!has_parts(path))
        return SHA256File(path, hash) ? BLITREF_OK : blitref_fail_errno(err, path, "read");
    SHA2_CTX listing;
    SHA256Init(&listing);
    const blitref_status status = each_part(path, (parts){list_part, &listing}, err);
    SHA256End(&listing, hash);
    return status;
}
