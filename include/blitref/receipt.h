/* Receipts: what a measurement was made from, so that it can be told when it needs making again.
 *
 * A receipt holds the arguments, the SHA-256 of each input, the result, the assumptions used, and a
 * fingerprint of the renderer's behaviour for each feature used. Its paths are relative to its own file. */
#ifndef BLITREF_RECEIPT_H
#define BLITREF_RECEIPT_H

#include "scene.h"

enum { BLITREF_MAX_RECEIPT_ARGUMENTS = 4096 };

typedef struct blitref_receipt blitref_receipt;

typedef struct blitref_argument {
    const char *option; /* its long name; NULL for an operand */
    const char *value;  /* NULL for a flag */
    bool is_path;       /* the value names something that is read, from the working folder */
} blitref_argument;

/* Starts the receipt that will be saved at `path`. */
BLITREF_API blitref_status blitref_receipt_create(const char *path, const char *command,
                                                  blitref_receipt **receipt, blitref_error *err);
BLITREF_API void blitref_receipt_free(blitref_receipt *receipt);

/* A path becomes an input too. */
BLITREF_API blitref_status blitref_receipt_add_argument(blitref_receipt *receipt,
                                                        const blitref_argument *argument, blitref_error *err);

/* A file, a folder or a pattern such as dir/%04d.png. Standard input, a pipe or a device cannot be read
 * again, and is BLITREF_ERR_ARGUMENT. */
BLITREF_API blitref_status blitref_receipt_add_input(blitref_receipt *receipt, const char *path,
                                                     blitref_error *err);

/* Adds the scene's files as inputs, and the features that it uses at any time. */
BLITREF_API blitref_status blitref_receipt_add_scene(blitref_receipt *receipt, const blitref_scene *scene,
                                                     blitref_error *err);

/* The result, as the text of a JSON object; set it last. The "caveats" in it are the assumptions used. */
BLITREF_API blitref_status blitref_receipt_set_result(blitref_receipt *receipt, const char *json,
                                                      blitref_error *err);

/* Hashes the inputs and writes the file. It may not replace an input. `engine` may be NULL. */
BLITREF_API blitref_status blitref_receipt_save(blitref_receipt *receipt, const blitref_engine *engine,
                                                blitref_error *err);

#endif
