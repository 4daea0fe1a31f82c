/* Whether the receipts that claims link to still hold. */
#ifndef BLITREF_EVIDENCE_CLAIMS_CHECK_H
#define BLITREF_EVIDENCE_CLAIMS_CHECK_H

#include "blitref/claims.h"
#include "blitref/receipt.h"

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
const char *blitref_standing_name(blitref_standing standing);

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
blitref_status blitref_check_ledger(const blitref_ledger *ledger, const blitref_ledger_check_options *options,
                                    blitref_ledger_check *check, blitref_error *err);
void blitref_ledger_check_free(blitref_ledger_check *check);

#endif
