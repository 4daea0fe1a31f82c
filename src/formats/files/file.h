/* Reading files, and writing them so that they appear whole or not at all. Errors name the path. */
#ifndef BLITREF_FORMATS_FILES_FILE_H
#define BLITREF_FORMATS_FILES_FILE_H

#include "base/array.h"

#include <stdio.h>

/* Reads a file or a pipe of at most `limit` bytes. The caller frees content->data. */
blitref_status blitref_file_read(const char *path, size_t limit, blitref_buffer *content, blitref_error *err);

/* A stream whose bytes are in `content` once it is closed. The caller frees content->data. */
FILE *blitref_spool_open(blitref_buffer *content);
bool blitref_spool_close(FILE *stream, blitref_buffer *content);

/* A file being written under a hidden name beside its final one. A device or a pipe is written directly. */
typedef struct blitref_output {
    FILE *stream;
    char *path, *temporary;
} blitref_output;

/* Makes missing folders. */
blitref_status blitref_output_open(const char *path, blitref_output *output, blitref_error *err);

/* Closes the output. If `status` is BLITREF_OK and all was written the file takes its name; otherwise it is
 * removed, and a file that had the name is untouched. Returns the first failure. */
blitref_status blitref_output_close(blitref_output *output, blitref_status status, blitref_error *err);

blitref_status blitref_file_write(const char *path, const void *data, size_t size, blitref_error *err);

/* An error if writing `output` would replace `input`, under whatever name. */
blitref_status blitref_output_check(const char *output, const char *input, blitref_error *err);

/* The error for a call on `path` that just set errno. */
blitref_status blitref_fail_errno(blitref_error *err, const char *path, const char *action);

#endif
