/* Each result as JSON. A value that is returned is new, for the caller to release, and NULL without memory.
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
#include "report/page/reports.h"

/* scene.c */
json_t *blitref_element_name_json(const blitref_scene *scene, uint32_t id); /* null for 0 */
json_t *blitref_caveats_json(const blitref_scene *scene, const blitref_caveats *caveats);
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

/* compare.c */
json_t *blitref_difference_json(const blitref_difference *difference);
json_t *blitref_capture_traits_json(const blitref_capture_traits *traits);

/* diff.c. For two files, their pair; for two folders, the totals and "pairs". */
json_t *blitref_diff_json(const blitref_diff_result *result);
json_t *blitref_recording_difference_json(const blitref_recording_difference *difference);

/* verify.c and recording.c */
json_t *blitref_causes_json(const blitref_scene *scene, const blitref_causes *causes);
json_t *blitref_reading_verdicts_json(const blitref_reading_verdicts *readings);
json_t *blitref_conventions_json(blitref_cause_set set);
json_t *blitref_blind_spots_json(const blitref_scene *scene, const blitref_blind_spots *spots);
json_t *blitref_verification_json(const blitref_scene *scene, const blitref_verification *result);
json_t *blitref_recording_json(const blitref_scene *scene, const blitref_recording *recording);

/* suite.c */
json_t *blitref_suite_json(const blitref_suite_result *result);

/* motion.c. `stretches` may be NULL, and `caveats` has an entry for each row. */
json_t *blitref_source_json(const blitref_source_info *source);
json_t *blitref_motion_json(const blitref_motion *motion, const blitref_stretches *stretches);
json_t *blitref_motion_rows_json(const blitref_motion_row *rows, const blitref_caveats *caveats,
                                 size_t count);

/* fit.c */
json_t *blitref_fit_json(const blitref_fit *fit);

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
