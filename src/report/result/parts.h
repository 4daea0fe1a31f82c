/* The parts that result documents share. A call that takes `json_t **result` adds to it; without memory it
 * releases the document and leaves NULL, which the next call passes on. */
#ifndef BLITREF_REPORT_RESULT_PARTS_H
#define BLITREF_REPORT_RESULT_PARTS_H

#include "base/text.h"
#include "report/result/result.h"

/* ---- words.c ---- */

/* Gives `figures` a kind and an empty list of notes. */
json_t *blitref_result_start(const char *kind, json_t *figures);
/* What follows the verdict on the first line. */
void blitref_set_summary(json_t **result, const char *format, ...) BLITREF_PRINTF(2, 3);
/* One more line under it. The label is a word or two of at most 8 letters. */
void blitref_add_note(json_t **result, const char *label, const char *format, ...) BLITREF_PRINTF(3, 4);
/* The same for a line that was built in parts, which it frees. */
void blitref_add_built_note(json_t **result, const char *label, blitref_buffer *text);
/* The last part of a path. A sentence holds no more of one, so that it reads the same from any folder. */
const char *blitref_short_name(const char *path);
/* A note that says how many more there are than `shown`, if any. */
void blitref_note_the_rest(json_t **result, const char *label, int64_t count, int64_t shown);

/* ---- findings.c ---- */

/* Sets "causes" and what goes with them. With `spans`, each cause is of those frames, counted from `first`.
 */
void blitref_add_causes(json_t **result, const blitref_scene *scene, const blitref_causes *causes,
                        const blitref_frame_span *spans, int64_t first);
void blitref_add_blind_spots(json_t **result, const blitref_scene *scene, const blitref_blind_spots *spots);
void blitref_add_readings(json_t **result, const blitref_reading_verdicts *readings);

/* ---- compare.c ---- */

json_t *blitref_difference_json(const blitref_difference *difference);
void blitref_note_difference(json_t **result, const blitref_difference *d);
/* Sets "capture". */
void blitref_add_traits(json_t **result, const blitref_capture_traits *traits);
/* Sets "pictures". With `allowed`, a note says what two pictures were allowed. */
void blitref_add_pair_terms(json_t **result, const blitref_pair_terms *pair, bool allowed);
json_t *blitref_source_json(const blitref_source_info *source);
void blitref_note_source(json_t **result, const char *name, const blitref_source_info *source);

#endif
