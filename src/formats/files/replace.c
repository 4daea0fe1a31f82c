#include "formats/files/replace.h"

#include "base/text.h"
#include "formats/files/file.h"
#include "formats/files/path.h"
#include "formats/files/walk.h"

#include <stdlib.h>
#include <string.h>

enum { HEAD_BYTES = 1 << 16 };

static const struct {
    const char *noun, *extension;
    char opening;     /* its first character */
    const char *mark; /* what tells it from others that open so */
} kinds[] = {
    [BLITREF_OUTPUT_PICTURE] = {"a picture", ".png", '\x89', "png"},
    [BLITREF_OUTPUT_PAGE] = {"a page", ".html", '<', "<html"},
    [BLITREF_OUTPUT_JUNIT] = {"JUnit XML", ".xml", '<', "<testsuite"},
    [BLITREF_OUTPUT_RECEIPT] = {"a receipt", ".json", '{', "\"blitref_receipt\""},
    [BLITREF_OUTPUT_SCENE] = {"a scene", ".json", '{', "\"size\""},
    [BLITREF_OUTPUT_CONTRACT] = {"a contract", ".json", '{', "\"blitref_contract\""},
    [BLITREF_OUTPUT_VECTORS] = {"test vectors", ".json", '{', "\"origin\": \"blitref"},
};

static bool is_of_kind(const char *path, char *head, size_t size, blitref_output_kind kind) {
    const bool binary = memchr(head, '\0', size) != NULL;
    for (size_t i = 0; i < size; i++)
        head[i] = blitref_ascii_lower(head[i]);
    const char *text = head + (strncmp(head, "\xef\xbb\xbf", 3) == 0 ? 3 : 0);
    text += strspn(text, " \t\r\n");
    if (!*text && !binary)
        return true;
    if (*text == kinds[kind].opening && strstr(text, kinds[kind].mark))
        return kind != BLITREF_OUTPUT_SCENE ||
               (strstr(text, "\"blitref\"") && !strstr(text, kinds[BLITREF_OUTPUT_RECEIPT].mark));
    /* What shows no kind, such as a placeholder, is taken to be what its name says. */
    const bool plain = !binary && !strchr("<{[", *text);
    const bool markup_in_page = kind == BLITREF_OUTPUT_PAGE && *text == '<' && strncmp(text, "<?xml", 5) != 0;
    return (plain || markup_in_page) && blitref_path_has_extension(path, kinds[kind].extension);
}

blitref_status blitref_output_check_kind(const char *path, blitref_output_kind kind, blitref_error *err) {
    char head[HEAD_BYTES];
    const size_t size = kind == BLITREF_OUTPUT_ANY ? 0 : blitref_file_head(path, head, sizeof head - 1);
    head[size] = '\0';
    if (size == 0 || is_of_kind(path, head, size, kind))
        return BLITREF_OK;
    return blitref_fail(
        err, BLITREF_ERR_ARGUMENT,
        "%s: this file is not %s, so it is not replaced, in case it is an input or your own work; "
        "choose another name",
        path, kinds[kind].noun);
}

static blitref_status compare(const char *path, const blitref_buffer *content, blitref_error *err) {
    if (!blitref_is_plain_file(path))
        return BLITREF_OK;
    char *present = malloc(content->size + 1);
    if (!present)
        return blitref_fail_memory(err);
    const bool same = blitref_file_head(path, present, content->size + 1) == content->size &&
                      memcmp(present, content->data, content->size) == 0;
    free(present);
    return same
               ? BLITREF_OK
               : blitref_fail(err, BLITREF_ERR_ARGUMENT,
                              "%s: it exists with other content, so nothing was written; --force replaces it",
                              path);
}

blitref_status blitref_file_put(const char *path, blitref_buffer *content, blitref_put_mode mode,
                                blitref_error *err) {
    const blitref_status status = content->failed ? blitref_fail_memory(err)
                                  : mode == BLITREF_PUT_WRITE
                                      ? blitref_file_write(path, content->data, content->size, err)
                                  : mode == BLITREF_PUT_COMPARE ? compare(path, content, err)
                                                                : BLITREF_OK;
    free(content->data);
    *content = (blitref_buffer){0};
    return status;
}
