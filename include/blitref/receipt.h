/* Receipts: what a measurement was made from, so that it can be told when it needs making again.
 *
 * A receipt holds the arguments, the SHA-256 of each input, the result, the assumptions used, and a
 * fingerprint of the renderer's behaviour for each feature used. Its paths are relative to its own file. */
#ifndef BLITREF_RECEIPT_H
#define BLITREF_RECEIPT_H

#include "claims.h"
#include "suite.h"

enum {
    BLITREF_HASH_CHARS = 65, /* SHA-256 in hexadecimal, and a NUL */
    BLITREF_FEATURE_CHARS = 64,
    BLITREF_MAX_RECEIPT_ARGUMENTS = 4096,
};

/* The name of each feature that has a fingerprint, such as "rotation" or "blend-add/round". Returns false
 * once `index` is past the last. */
BLITREF_API bool blitref_feature_name(size_t index, char name[BLITREF_FEATURE_CHARS]);

/* The hash of a small fixed drawing that uses `feature` and as little else as it can. It changes when the
 * feature's behaviour does, and is the same on every CPU. An unknown feature is BLITREF_ERR_ARGUMENT. */
BLITREF_API blitref_status blitref_fingerprint(const char *feature, char hash[BLITREF_HASH_CHARS],
                                               blitref_error *err);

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

/* For a suite: give this observer to blitref_suite_run, and then its result to blitref_receipt_add_suite. */
BLITREF_API blitref_case_observer blitref_receipt_observer(blitref_receipt *receipt);
BLITREF_API blitref_status blitref_receipt_add_suite(blitref_receipt *receipt,
                                                     const blitref_suite_result *result, blitref_error *err);

/* The result, as the text of a JSON object; set it last. The "caveats" in it are the assumptions used. */
BLITREF_API blitref_status blitref_receipt_set_result(blitref_receipt *receipt, const char *json,
                                                      blitref_error *err);

/* Hashes the inputs and writes the file. It may not replace an input. `engine` may be NULL. */
BLITREF_API blitref_status blitref_receipt_save(blitref_receipt *receipt, const blitref_engine *engine,
                                                blitref_error *err);

/* A receipt is data from a stranger. The library only hashes the plain files that it names, and hands its
 * arguments to this function, which makes the measurement again and describes it in `fresh` through the calls
 * above. It must write no file and start no program. Paths in `arguments` start from the working folder. */
typedef struct blitref_repeater {
    blitref_status (*repeat)(void *context, const char *command, const blitref_argument *arguments,
                             size_t count, blitref_receipt *fresh, blitref_error *err);
    void *context;
} blitref_repeater;

typedef struct blitref_ledger_check_options {
    blitref_repeater repeater; /* without one, a stale receipt cannot be checked */
    bool repeat_all;           /* repeat the receipts that are not stale, too */
    blitref_progress progress;
    blitref_engine
        engine; /* each thread takes whole receipts, so the repeater may be called from several at once */
} blitref_ledger_check_options;

/* From the best to the worst. */
typedef enum blitref_standing {
    BLITREF_HOLDS,
    BLITREF_UNCHECKED,
    BLITREF_CHANGED,
} blitref_standing;

/* "holds", "unchecked" or "changed". */
BLITREF_API const char *blitref_standing_name(blitref_standing standing);

/* One field of a result that came out otherwise. The values are JSON. */
typedef struct blitref_change {
    char *place, *was, *now;
} blitref_change;

typedef struct blitref_audit {
    char *path;
    blitref_standing standing;
    char *stale;     /* what is no longer as recorded, or NULL */
    char *problem;   /* why it cannot be checked, or NULL */
    char *was, *now; /* the results, as JSON; `now` is NULL unless the measurement was repeated */
    blitref_change *changes;
    size_t change_count; /* at most BLITREF_MAX_CHANGES are listed */
} blitref_audit;

enum { BLITREF_MAX_CHANGES = 32 };

typedef struct blitref_claim_check {
    blitref_standing standing;
    const blitref_audit *audit;   /* the worst of its receipts; NULL if it links to none */
    const blitref_claim *through; /* if it changed only because a claim that it links to did, that claim */
} blitref_claim_check;

typedef struct blitref_ledger_check {
    /* Differs: a claim changed. Otherwise undetermined if a receipt cannot be checked, or there is none. */
    blitref_verdict verdict;
    blitref_claim_check *claims; /* one for each claim of the ledger */
    blitref_audit *audits;       /* one for each receipt, however many claims link to it */
    size_t audit_count;
    size_t by_standing[BLITREF_CHANGED + 1]; /* claims */
} blitref_ledger_check;

/* Hashes each receipt's inputs again, compares its fingerprints, and repeats it if it is stale. Sentences and
 * hints in a result, and fields that the old one lacks, do not count as changes. A receipt that is broken or
 * cannot be repeated is no error: it is BLITREF_UNCHECKED. `check` borrows from `ledger`. */
BLITREF_API blitref_status blitref_check_ledger(const blitref_ledger *ledger,
                                                const blitref_ledger_check_options *options,
                                                blitref_ledger_check *check, blitref_error *err);
BLITREF_API void blitref_ledger_check_free(blitref_ledger_check *check);

#endif
