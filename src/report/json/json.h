/* What the commands that list and explain give as JSON. A value that is returned is new, for the caller to
 * release, and NULL without memory.
 */
#ifndef BLITREF_REPORT_JSON_JSON_H
#define BLITREF_REPORT_JSON_JSON_H

#include "blitref.h"
#include "evidence/claims/check.h"
#include "evidence/claims/notes.h"
#include "evidence/direct3d/probe/contract.h"
#include "formats/catalog/census.h"
#include "formats/catalog/export.h"
#include "formats/text/json_values.h"
#include "report/explain/explain.h"
#include "report/result/result.h"

/* scene.c */
json_t *blitref_render_json(const char *output, const blitref_scene *scene,
                            const blitref_render_result *result, const blitref_caveats *caveats);

/* explain.c */
json_t *blitref_account_json(const blitref_account *account, const blitref_caveats *caveats);

/* census.c. The censuses of several paths go into one object, so `into` is NULL or an earlier result, which
 * is taken over. With `hits` it has "found" in place of "files". */
json_t *blitref_census_json(json_t *into, const blitref_census *census, const blitref_hits *hits);
json_t *blitref_export_json(const blitref_export_result *result);
/* Every assumption; or, with `readings`, those that are chosen there. */
json_t *blitref_assumptions_json(const blitref_readings *readings);

/* contract.c */
json_t *blitref_d3d_rule_json(const blitref_d3d_rule *rule);
json_t *blitref_d3d_rules_json(void);
json_t *blitref_vector_report_json(const blitref_vector_report *report);
json_t *blitref_probe_report_json(const blitref_probe_report *report, const char *contract_path);

/* claims.c. Each is an object with "claims"; the second lists only the stale ones. */
json_t *blitref_ledger_json(const blitref_ledger *ledger);
json_t *blitref_stale_json(const blitref_ledger *ledger, const char *instrument,
                           const blitref_stale_claim *stale);
json_t *blitref_ledger_check_json(const blitref_ledger *ledger, const blitref_ledger_check *check);

#endif
