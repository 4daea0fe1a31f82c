#include "base/box.h"
#include "report/text/say.h"
#include "report/text/text.h"
#include "report/words.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { MAX_LINES = 12 };

static void say_stretch(blitref_buffer *text, const blitref_stretch *s) {
    char ticks[64];
    snprintf(ticks, sizeof ticks, "%g to %g", s->first, s->last);
    blitref_appendf(text, "  %s  ticks %-14s", s->hold ? "hold" : "ramp", ticks);
    if (s->hold)
        blitref_appendf(text, "frozen for %.2f s, declared %.2f s: ", s->shown_seconds, s->seconds);
    else
        blitref_appendf(text, "%" PRId64 " of %" PRId64 " states: ", s->shown, s->declared);
    blitref_say_in(text, s->right ? BLITREF_GOOD : BLITREF_BAD, "%s\n",
                   s->right  ? (s->hold ? "a declared hold" : "right")
                   : s->hold ? "not as declared"
                             : "lacks states");
}

static void say_stretches(blitref_buffer *text, const blitref_motion_row *r) {
    const blitref_stretches_summary summary = blitref_stretches_summarise(r->stretches);
    blitref_say_in(text, BLITREF_BOLD, "\n%s", r->name);
    blitref_appendf(text, ", from tick %g: %s, and %s\n", r->stretches->offset, summary.holds, summary.ramps);
    size_t lines = 0;
    for (size_t i = 0; i < r->stretches->count && lines < MAX_LINES; i++)
        if (r->stretches->count <= MAX_LINES || !r->stretches->items[i].right) {
            say_stretch(text, &r->stretches->items[i]);
            lines++;
        }
    if (lines < r->stretches->count)
        blitref_appendf(text, "  and %zu more; --json lists them all\n", r->stretches->count - lines);
}

void blitref_say_motion(blitref_buffer *text, const blitref_motion_row *rows, size_t count) {
    int width = (int)strlen("source");
    for (size_t i = 0; i < count; i++)
        width = blitref_max(width, blitref_text_columns(rows[i].name));
    blitref_say_in(text, BLITREF_BOLD, "%-*s  frames  seconds  moving  longest frozen  distinct states\n",
                   width, "source");
    for (const blitref_motion_row *r = rows; r < rows + count; r++)
        blitref_say(text, "%-*s  %6" PRId64 "  %7.2f  %5.1f%%  %12.2f s  %15" PRId64 "\n",
                    blitref_padded_width(r->name, width), r->name, r->motion->frames, r->motion->seconds,
                    r->motion->moving_percent, r->motion->longest_frozen_seconds, r->motion->distinct_states);
    for (const blitref_motion_row *r = rows; r < rows + count; r++) {
        blitref_say_source(text, r->name, &r->motion->source);
        if (r->motion->threshold > 0)
            blitref_say(text,
                        "  %s is lossy: a lone change of up to %.2f levels (%.2f at a key frame) is noise\n",
                        r->name, r->motion->threshold, r->motion->refresh_threshold);
    }
    for (const blitref_motion_row *r = rows; r < rows + count; r++)
        if (r->stretches)
            say_stretches(text, r);
}
