/* The JSON form of a ledger, of what is stale in it, and of its check. Each is an object with `claims`. */
#ifndef BLITREF_REPORT_CLAIMS_H
#define BLITREF_REPORT_CLAIMS_H

#include "blitref/receipt.h"
#include "formats/text/json_values.h"

json_t *blitref_ledger_json(const blitref_ledger *ledger);

/* Lists only the stale claims. */
json_t *blitref_stale_json(const blitref_ledger *ledger, const char *instrument,
                           const blitref_stale_claim *stale);

json_t *blitref_ledger_check_json(const blitref_ledger *ledger, const blitref_ledger_check *check);

#endif
