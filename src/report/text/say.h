/* Writing text for a terminal, and the lines that several results share. Fixed words are added with
 * blitref_appendf, and whatever holds a user's names with blitref_say. */
#ifndef BLITREF_REPORT_TEXT_SAY_H
#define BLITREF_REPORT_TEXT_SAY_H

#include "base/array.h"
#include "base/text.h"
#include "blitref/source.h"
#include "blitref/verify.h"

/* ---- say.c ---- */

typedef enum blitref_style { BLITREF_BOLD, BLITREF_GOOD, BLITREF_BAD, BLITREF_DOUBT } blitref_style;

/* Control characters come out as '?', but for a line break that is the first or the last of `format`. */
void blitref_say(blitref_buffer *text, const char *format, ...) BLITREF_PRINTF(2, 3);
/* The same between escape codes. */
void blitref_say_in(blitref_buffer *text, blitref_style style, const char *format, ...) BLITREF_PRINTF(3, 4);
/* Takes the escape codes out again. */
void blitref_unstyle(blitref_buffer *text);

blitref_style blitref_verdict_style(blitref_verdict verdict);
/* The start of a result's first line, as in "differs: ". */
void blitref_say_verdict(blitref_buffer *text, blitref_verdict verdict);

/* ---- compare.c and findings.c: indented lines, and none where there is nothing to say ---- */

void blitref_say_difference(blitref_buffer *text, const blitref_difference *difference);
void blitref_say_capture_traits(blitref_buffer *text, const blitref_capture_traits *traits);
void blitref_say_source(blitref_buffer *text, const char *name, const blitref_source_info *source);
/* The conventions that were accepted, and those to accept next time. */
void blitref_say_accept(blitref_buffer *text, const blitref_causes *causes);
void blitref_say_causes(blitref_buffer *text, const blitref_causes *causes);
void blitref_say_blind_spots(blitref_buffer *text, const blitref_scene *scene,
                             const blitref_blind_spots *spots);
void blitref_say_readings(blitref_buffer *text, const blitref_reading_verdicts *readings);

#endif
