/* What is inside a receipt, and the steps of checking one. */
#ifndef BLITREF_EVIDENCE_RECEIPT_RECEIPT_H
#define BLITREF_EVIDENCE_RECEIPT_RECEIPT_H

#include "base/error.h"
#include "blitref/receipt.h"
#include "blitref/suite.h"
#include "evidence/claims/check.h"
#include "evidence/receipt/fingerprint.h"

#include <jansson.h>
#include <omp.h>

/* For a suite: give this observer to blitref_suite_run, and then its result to blitref_receipt_add_suite. */
blitref_case_observer blitref_receipt_observer(blitref_receipt *receipt);
blitref_status blitref_receipt_add_suite(blitref_receipt *receipt, const blitref_suite_result *result,
                                         blitref_error *err);

/* The key that tells a receipt from other JSON. Its value is the version of the format. */
#define BLITREF_RECEIPT_KEY "blitref_receipt"

enum { BLITREF_RECEIPT_VERSION = 1, BLITREF_RESULT_FLAGS = JSON_COMPACT | JSON_REAL_PRECISION(12) };

struct blitref_receipt {
    char *path;
    json_t *document;
    json_t *assumptions, *features; /* by name */
    omp_lock_t lock;                /* for the observer of a suite */
    json_t *inputs;                 /* each path as it was given: the way to it from the receipt */
};

/* record.c. `value` may be NULL. */
blitref_status blitref_receipt_add_assumption(blitref_receipt *receipt, const char *name, const char *value,
                                              blitref_error *err);

/* save.c: the hash of what a receipt says was measured, which shows an edit. It is no signature. */
blitref_status blitref_receipt_checksum(json_t *document, char hash[BLITREF_HASH_CHARS], blitref_error *err);

/* inputs.c */
/* Whether the file shows the key of a receipt near its start. */
bool blitref_is_receipt(const char *path);
/* Refuses what cannot be read a second time. */
blitref_status blitref_input_check(const char *path, blitref_error *err);
/* Whether there is something to hash: a file, a folder or a pattern, but not a screen inside an archive. */
bool blitref_input_exists(const char *path);
/* An error if writing `output` would replace `input` or, in a folder or a pattern, one of its pictures. */
blitref_status blitref_input_spared(const char *output, const char *input, blitref_error *err);
/* Of a folder or a pattern, the hash of its files' listing in the form that sha256sum prints. */
blitref_status blitref_input_hash(const char *path, char hash[BLITREF_HASH_CHARS], blitref_error *err);

/* audit.c. `hashes` is an object that keeps those of inputs and features from one receipt to the next.
 * It fails only for want of memory or if cancelled; release `audit` then too. */
blitref_status blitref_receipt_audit(const char *path, const blitref_ledger_check_options *options,
                                     json_t *hashes, blitref_audit *audit, blitref_error *err);
void blitref_audit_free(blitref_audit *audit);

/* changes.c: fills the audit's changes. */
blitref_status blitref_results_compare(json_t *was, json_t *now, blitref_audit *audit, blitref_error *err);

#endif
