/* Writing text for a terminal. Fixed words are added with
 * blitref_appendf, and whatever holds a user's names with blitref_say. */
#ifndef BLITREF_REPORT_TEXT_SAY_H
#define BLITREF_REPORT_TEXT_SAY_H

#include "base/array.h"
#include "base/text.h"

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

#endif
