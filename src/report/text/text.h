/* Each result as text for people, the verdict first. It is appended to `text`, with the escape codes of
 * say.h. */
#ifndef BLITREF_REPORT_TEXT_TEXT_H
#define BLITREF_REPORT_TEXT_TEXT_H

#include "blitref.h"
#include "evidence/claims/check.h"
#include "evidence/claims/notes.h"
#include "evidence/direct3d/probe/contract.h"
#include "formats/catalog/census.h"
#include "formats/catalog/export.h"
#include "report/explain/explain.h"
#include "report/result/result.h"

/* result.c: any document of report/result. What it rests on goes to `remarks`. */
void blitref_say_result(blitref_buffer *text, blitref_buffer *remarks, const json_t *result);

/* scene.c. Of caveats there is a line for each unknown, and one for each assumption however many elements it
 * touched. */
void blitref_say_caveats(blitref_buffer *text, const blitref_scene *scene, const blitref_caveats *caveats);
void blitref_say_caveat_list(blitref_buffer *text, const json_t *caveats);
void blitref_say_assumed(blitref_buffer *text, const blitref_readings *assumed);
void blitref_say_assumptions(blitref_buffer *text);
void blitref_say_render(blitref_buffer *text, const char *output, const blitref_scene *scene,
                        const blitref_render_result *result);

/* explain.c */
void blitref_say_account(blitref_buffer *text, const blitref_account *account);

/* census.c */
void blitref_say_census(blitref_buffer *text, const blitref_census *census);
void blitref_say_hits(blitref_buffer *text, const char *path, const blitref_hits *hits);
void blitref_say_export(blitref_buffer *text, const char *output, const blitref_export_result *result);
void blitref_say_export_remarks(blitref_buffer *text, const blitref_export_result *result);

/* contract.c. The Markdown is the table of docs/direct3d.md. */
void blitref_say_rule(blitref_buffer *text, const blitref_d3d_rule *rule);
void blitref_say_rules(blitref_buffer *text);
void blitref_say_rules_in_markdown(blitref_buffer *text);
void blitref_say_vector_report(blitref_buffer *text, const blitref_vector_report *report);
void blitref_say_probe_report(blitref_buffer *text, const blitref_probe_report *report,
                              const char *contract_path);

/* claims.c */
void blitref_say_ledger(blitref_buffer *text, const blitref_ledger *ledger);
void blitref_say_stale(blitref_buffer *text, const blitref_ledger *ledger, const char *instrument,
                       const blitref_stale_claim *stale);
void blitref_say_ledger_check(blitref_buffer *text, const blitref_ledger *ledger,
                              const blitref_ledger_check *check);

#endif
