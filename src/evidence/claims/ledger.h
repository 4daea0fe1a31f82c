/* What is inside a ledger. */
#ifndef BLITREF_EVIDENCE_CLAIMS_LEDGER_H
#define BLITREF_EVIDENCE_CLAIMS_LEDGER_H

#include "evidence/claims/notes.h"
#include "evidence/claims/passage.h"

#include <jansson.h>

/* Claims that follow one another: one claim, or those of a section or a page. */
typedef struct blitref_claim_span {
    size_t first, count;
} blitref_claim_span;

typedef struct blitref_claim_link {
    size_t claim;
    const char *target;      /* as written */
    blitref_claim_span span; /* for a link to a note, the claims that it leads to */
    const char *file;        /* for a link to another kind of file, which may be a receipt, its path */
} blitref_claim_link;

typedef struct blitref_ledger_index {
    blitref_claim_link *links; /* by claim */
    size_t link_count, link_capacity;
    size_t claim_capacity, unmarked_capacity, instrument_capacity, loose_link_capacity;
    json_t *instruments; /* name: its index */
    /* A note's canonical path: {"": the page's span, ANCHOR: its span, "#claims": [first, count]}. */
    json_t *notes;
    json_t *targets; /* a link's folder and path as written: [the path or null, that note's entry or null] */
    blitref_buffer renderer; /* strings: the renderer's instruments */
    void **owned;            /* every block that the claims point to */
    size_t owned_count, owned_capacity;
} blitref_ledger_index;

/* ledger.c */
/* Makes an empty ledger. Release it after a failure too. */
blitref_status blitref_ledger_start(const blitref_ledger_options *options, blitref_ledger **ledger,
                                    blitref_error *err);
/* Gives the ledger `block` to free, and returns it. NULL, with the block freed, without memory. */
void *blitref_ledger_own(blitref_ledger *ledger, void *block);
/* Adds `claim` with a copy of its text, and with the instruments in `tags`. Its file is owned already. */
blitref_status blitref_ledger_add(blitref_ledger *ledger, const blitref_claim *claim,
                                  const blitref_buffer *tags, bool about_renderer, blitref_error *err);
/* The same for a paragraph without a mark. */
blitref_status blitref_ledger_add_unmarked(blitref_ledger *ledger, const blitref_claim *paragraph,
                                           const blitref_buffer *tags, blitref_error *err);
bool blitref_is_note_name(const char *path);

/* page.c: adds the claims of one note, and its anchors to `anchors`. */
blitref_status blitref_page_read(blitref_ledger *ledger, const blitref_note *note, json_t *anchors,
                                 blitref_error *err);

/* links.c */
/* Names `span` by a heading's text or an id. A name that is taken gets a number, as on GitHub. */
blitref_status blitref_anchor_add(json_t *anchors, const char *name, blitref_claim_span span,
                                  blitref_error *err);
blitref_status blitref_links_resolve(blitref_ledger *ledger, blitref_error *err);

/* stale.c. Whether an unmarked paragraph names the instrument, as blitref_ledger_stale reads that name. */
bool blitref_unmarked_names(const blitref_ledger *ledger, const blitref_claim *paragraph,
                            const char *instrument);

/* `through` has an entry for each claim: its own index if it is stale, else SIZE_MAX. A claim that
 * links to a stale one, at any remove, gets the index of the claim that it links to. */
blitref_status blitref_links_spread(const blitref_ledger *ledger, size_t *through, blitref_error *err);

#endif
