/* The result of each check, as one JSON document: schemas/result.schema.json. It holds every figure and every
 * sentence. The text, JUnit, a receipt and the page show it, and word nothing of their own.
 * A document that is returned is new, for the caller to release, and NULL without memory. */
#ifndef BLITREF_REPORT_RESULT_RESULT_H
#define BLITREF_REPORT_RESULT_RESULT_H

#include "blitref/fit.h"
#include "blitref/suite.h"
#include "formats/text/json_values.h"
#include "verify/compare/recordings.h"
#include "verify/draws/draws.h"
#include "verify/locate/locate.h"
#include "verify/motion/stretches.h"

/* `options` are those that gave the result. */
json_t *blitref_still_result(const blitref_scene *scene, const blitref_verification *found,
                             const blitref_verify_options *options);
json_t *blitref_recording_result(const blitref_scene *scene, const blitref_recording *recording);
/* `scenes` are the reference and the capture. */
json_t *blitref_draws_result(blitref_scene *const scenes[2], const blitref_draw_comparison *found);

/* For two files, their pair; for two folders, the totals and "pairs". */
json_t *blitref_diff_result_of(const blitref_diff_result *found);
json_t *blitref_pair_result(const blitref_pair *pair);
json_t *blitref_recordings_result(const blitref_recording_difference *d);

json_t *blitref_suite_result_of(const blitref_suite_result *found);
json_t *blitref_fit_result(const blitref_fit *fit);
/* `list` is the result's scene at its time. `output` may be NULL. */
json_t *blitref_location_result(const blitref_location *found, const blitref_draw_list *list,
                                const char *output);

typedef struct blitref_motion_row {
    const char *name;
    const blitref_scene *scene; /* NULL for a capture */
    const blitref_motion *motion;
    const blitref_stretches *stretches; /* against the first scene among the rows, or NULL */
    const blitref_caveats *caveats;     /* of a scene */
} blitref_motion_row;

/* The row that the summary is about: the capture that agrees least with the scene, or else the first. */
size_t blitref_motion_worst_row(const blitref_motion_row *rows, size_t count);
json_t *blitref_motion_result(const blitref_motion_row *rows, size_t count);

/* What `trace --from` has to say beside its rows. */
json_t *blitref_recovery_remarks(const blitref_scene *scene, const blitref_recording *recording);

json_t *blitref_element_name_json(const blitref_scene *scene, uint32_t id); /* null for 0 */
json_t *blitref_caveats_json(const blitref_scene *scene, const blitref_caveats *caveats);

/* tables.c: the lists in a document as an array of tables, each {title, columns, rows}. A row is {cells}, and
 * may have the `notes` of its item. A cell is null, text, a figure {text, rank} or a {verdict, word, rank}.
 */
json_t *blitref_result_tables(const json_t *result);

#endif
