/* Ledgers from memory, and the claims that a changed instrument opens again. */
#ifndef BLITREF_EVIDENCE_CLAIMS_NOTES_H
#define BLITREF_EVIDENCE_CLAIMS_NOTES_H

#include "blitref/claims.h"

/* "settled", "open", "unknown", "flagged" or "refuted". */
const char *blitref_claim_status_name(blitref_claim_status status);

/* A note in memory, in UTF-8. Its path names it and is what links are resolved against; it need not exist. */
typedef struct blitref_note {
    const char *path;
    const char *text;
    size_t size;
} blitref_note;

/* blitref_ledger_load, for notes in memory. */
blitref_status blitref_ledger_parse(const blitref_note *notes, size_t count,
                                    const blitref_ledger_options *options, blitref_ledger **ledger,
                                    blitref_error *err);

typedef enum blitref_staleness {
    BLITREF_NOT_STALE,
    BLITREF_STALE_ALONE,       /* it rests on the instrument and on no other */
    BLITREF_STALE_ANOTHER_LEG, /* it rests on the instrument and on another */
    BLITREF_STALE_BY_LINK,     /* it does not name the instrument, but links to a stale claim */
} blitref_staleness;

typedef struct blitref_stale_claim {
    blitref_staleness staleness;
    size_t through; /* for BLITREF_STALE_BY_LINK, the claim that it links to */
} blitref_stale_claim;

/* What a change to `instrument` opens again: fills one entry of `stale` for each claim. "renderer", and
 * "our-renderer" while it is one of the renderer's, stand for all of the renderer's instruments.
 * An instrument that no paragraph names is BLITREF_ERR_ARGUMENT, with the nearest name in the message. */
blitref_status blitref_ledger_stale(const blitref_ledger *ledger, const char *instrument,
                                    blitref_stale_claim *stale, blitref_error *err);

#endif
