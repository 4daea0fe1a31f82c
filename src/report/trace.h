/* Each frame's poses, written as they are worked out, so that memory does not grow with the timeline. */
#ifndef BLITREF_REPORT_TRACE_H
#define BLITREF_REPORT_TRACE_H

#include "blitref/files.h"

typedef struct blitref_trace_options {
    blitref_frames frames;
    const char *element; /* every element of this name; NULL: all */
    bool effective;      /* alpha and tint through the parents, not the element's own */
    bool json;           /* an array of objects, not CSV */
} blitref_trace_options;

blitref_status blitref_write_trace(const blitref_scene *scene, const blitref_trace_options *options,
                                   FILE *stream, blitref_error *err);

/* Writes one CSV field so that it stays text: quoted where need be, and behind an apostrophe where a
 * spreadsheet would run it as a formula. */
void blitref_write_csv_text(FILE *stream, const char *text);

#endif
