/* Hashing what a measurement read. */
#include "evidence/receipt/receipt.h"

#include "formats/files/file.h"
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

static const char *number_in(const char *pattern) {
    const char *percent = strchr(blitref_path_name(pattern), '%');
    return percent && percent[1 + strspn(percent + 1, "0123456789")] == 'd' ? percent : NULL;
}

bool blitref_input_exists(const char *path) {
    return access(path, F_OK) == 0 || number_in(path);
}

bool blitref_is_receipt(const char *path) {
    FILE *stream = blitref_is_plain_file(path) ? fopen(path, "rb") : NULL;
    if (!stream)
        return false;
    char head[1 << 14];
    const size_t size = fread(head, 1, sizeof head, stream);
    fclose(stream);
    return memmem(head, size, "\"" BLITREF_RECEIPT_KEY "\"", sizeof BLITREF_RECEIPT_KEY + 1) != NULL;
}

static bool fits(const char *name, const char *pattern) {
    const char *number = number_in(pattern);
    const size_t head = (size_t)(number - pattern);
    return strncmp(name, pattern, head) == 0 &&
           strcmp(name + head + strspn(name + head, "0123456789"), strchr(number, 'd') + 1) == 0;
}

static bool has_parts(const char *path) {
    return blitref_is_folder(path) || (!blitref_is_plain_file(path) && number_in(path));
}

typedef struct parts {
    blitref_status (*visit)(void *context, const char *path, const char *name, blitref_error *err);
    void *context;
    size_t folder_size;
    const char *pattern; /* NULL: every file counts */
} parts;

/* Pages and receipts are often kept beside the frames, and are none of the input. */
static blitref_status visit_part(void *context, const char *path, blitref_error *err) {
    const parts *p = context;
    const char *name = path + p->folder_size;
    const bool counts = p->pattern ? fits(name, p->pattern)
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
    p.pattern = is_folder ? NULL : name;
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
