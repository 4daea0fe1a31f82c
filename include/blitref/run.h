/* Any command in one call, with its result as JSON. This is all that a binding needs, and it is the stable
 * part of the ABI: see docs/api.md. */
#ifndef BLITREF_RUN_H
#define BLITREF_RUN_H

#include "picture.h"

typedef struct blitref_result blitref_result;

/* Does what the command `blitref` does with these words, such as {"verify", "scene.json", "capture.png"}, and
 * prints nothing. Files that the words name, such as a page, are written. What would exit 2 is a failure.
 * `frame` is NULL, or a still in memory that `verify` takes as the capture "-".
 * Threads: any number of calls may run at the same time. */
BLITREF_API blitref_status blitref_run_command(const char *const *words, size_t count,
                                               const blitref_image *frame, blitref_result **result,
                                               blitref_error *err);
BLITREF_API void blitref_result_free(blitref_result *result);

/* The command's exit code. */
BLITREF_API blitref_verdict blitref_result_verdict(const blitref_result *result);

/* What the command prints under --json, in UTF-8. It lives as long as the result. */
BLITREF_API const char *blitref_result_json(const blitref_result *result);

#endif
