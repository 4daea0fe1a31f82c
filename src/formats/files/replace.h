/* What an output may replace. A file that the user names gives way to another of its kind. A file whose name
 * the program chose gives way only to the same bytes. */
#ifndef BLITREF_FORMATS_FILES_REPLACE_H
#define BLITREF_FORMATS_FILES_REPLACE_H

#include "base/array.h"

typedef enum blitref_output_kind {
    BLITREF_OUTPUT_ANY, /* its extension decides what is written, or it is checked elsewhere */
    BLITREF_OUTPUT_PICTURE,
    BLITREF_OUTPUT_PAGE,
    BLITREF_OUTPUT_JUNIT,
    BLITREF_OUTPUT_RECEIPT,
    BLITREF_OUTPUT_SCENE,
    BLITREF_OUTPUT_CONTRACT,
    BLITREF_OUTPUT_VECTORS,
} blitref_output_kind;

/* An error if `path` is a file that holds something of another kind. */
blitref_status blitref_output_check_kind(const char *path, blitref_output_kind kind, blitref_error *err);

/* A program that writes many files first compares them all, so that it stops before it has changed any. */
typedef enum blitref_put_mode {
    BLITREF_PUT_WRITE,
    BLITREF_PUT_COMPARE, /* an error if the file exists with other content */
    BLITREF_PUT_NOTHING,
} blitref_put_mode;

/* Frees `content`, which may have failed. */
blitref_status blitref_file_put(const char *path, blitref_buffer *content, blitref_put_mode mode,
                                blitref_error *err);

#endif
