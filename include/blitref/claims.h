/* The claims ledger: which findings in Markdown notes rest on what. Notes are only ever read.
 *
 * A claim is a list item, a table row, a heading or a paragraph with a status mark in it. It rests on the
 * instruments that its tags name, on the claims that it links to, and on the receipts that it links to.
 * docs/claims.md gives the spellings. */
#ifndef BLITREF_CLAIMS_H
#define BLITREF_CLAIMS_H

#include "base.h"

enum {
    BLITREF_MAX_NOTE_BYTES = 1 << 25,   /* one Markdown file */
    BLITREF_MAX_NOTE_BLOCKS = 1 << 20,  /* paragraphs, items, rows and headings in one file */
    BLITREF_MAX_INSTRUMENT_BYTES = 64,  /* longer text between tag brackets is prose, not a tag */
    BLITREF_MAX_CLAIM_INSTRUMENTS = 64, /* different ones in one claim */
};

typedef enum blitref_claim_status {
    BLITREF_CLAIM_SETTLED,
    BLITREF_CLAIM_OPEN,
    BLITREF_CLAIM_UNKNOWN,
    BLITREF_CLAIM_FLAGGED, /* important, which is not the same as false */
    BLITREF_CLAIM_REFUTED,
    BLITREF_CLAIM_STATUS_COUNT,
} blitref_claim_status;

typedef struct blitref_claim {
    const char *file;
    int32_t line;     /* where it starts, from 1 */
    const char *text; /* on one line, without Markdown; for a page's Status paragraph, the title */
    blitref_claim_status status;
    uint32_t marks;                 /* bit `1 << status` for each mark in it; there may be several */
    const char *const *instruments; /* in lower case */
    size_t instrument_count;
    bool inherited;      /* it has no tag: the instruments are those of its page's Status paragraph */
    bool renderer_alone; /* it is about the game, yet every instrument is the renderer's */
} blitref_claim;

typedef struct blitref_instrument {
    const char *name;
    size_t claims;
    bool renderer; /* one of the renderer's */
} blitref_instrument;

/* A claim's link to a note or a heading that was not read, so that nothing can spread along it. */
typedef struct blitref_loose_link {
    size_t claim;
    const char *target; /* as written */
} blitref_loose_link;

/* Read it freely; only the library makes one. */
typedef struct blitref_ledger {
    blitref_claim *claims; /* by file, then by line */
    size_t claim_count;
    blitref_instrument *instruments; /* in the order first met */
    size_t instrument_count;
    blitref_loose_link *loose_links;
    size_t loose_link_count;
    size_t file_count;
    size_t by_status[BLITREF_CLAIM_STATUS_COUNT];
    struct blitref_ledger_index *index; /* private */
    blitref_claim *unmarked; /* paragraphs that name instruments, but are no claims since they have no mark */
    size_t unmarked_count;
} blitref_ledger;

typedef struct blitref_ledger_options {
    /* The renderer's instruments, split by commas; NULL: "our-renderer,render-vs-capture". */
    const char *renderer;
} blitref_ledger_options;

/* Each path is a note, or a folder that is searched for `.md` and `.markdown` files; hidden folders and
 * node_modules are left out. A folder with no note is an error. A file is read once, however often named. */
BLITREF_API blitref_status blitref_ledger_load(const char *const *paths, size_t count,
                                               const blitref_ledger_options *options, blitref_ledger **ledger,
                                               blitref_error *err);
BLITREF_API void blitref_ledger_free(blitref_ledger *ledger);

#endif
