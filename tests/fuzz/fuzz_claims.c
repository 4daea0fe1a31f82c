#include "fuzz/fuzz.h"

#include "report/json/json.h"

#include <stdlib.h>

/* The same text as two notes, so that links between files are followed too. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const blitref_note notes[] = {{"a.md", (const char *)data, size}, {"b.md", (const char *)data, size / 2}};
    blitref_ledger *ledger;
    if (blitref_ledger_parse(notes, 2, NULL, &ledger, NULL) != BLITREF_OK)
        return 0;
    json_decref(blitref_ledger_json(ledger));
    blitref_stale_claim *stale = calloc(ledger->claim_count + 1, sizeof *stale);
    const char *instrument = ledger->instrument_count ? ledger->instruments[0].name : "renderer";
    if (stale && blitref_ledger_stale(ledger, instrument, stale, NULL) == BLITREF_OK)
        json_decref(blitref_stale_json(ledger, instrument, stale));
    free(stale);
    blitref_ledger_free(ledger);
    return 0;
}
