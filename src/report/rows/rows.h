/* Each frame's poses as CSV or as a JSON array, written as they are worked out, so that memory does not grow
 * with the timeline. */
#ifndef BLITREF_REPORT_ROWS_ROWS_H
#define BLITREF_REPORT_ROWS_ROWS_H

#include "base/error.h"
#include "blitref/recording.h"
#include "verify/fit/recover.h"

/* Set the first two fields and zero the rest. */
typedef struct blitref_rows {
    FILE *stream;
    bool json;
    const char *const *columns; /* of numbers, between "frame,element" and the tint */
    size_t column_count;
    bool tinted;  /* there is a last column, "tint" */
    bool started; /* a row has been written */
} blitref_rows;

/* trace.c */
typedef struct blitref_trace {
    const blitref_scene *scene;
    blitref_frames frames;
    const char *element; /* every element of this name; NULL: all */
    bool effective;      /* alpha and tint through the parents, not the element's own */
} blitref_trace;

blitref_status blitref_write_trace(blitref_rows rows, const blitref_trace *trace, blitref_error *err);

/* recovery.c: declared poses beside those that a recording shows. */
blitref_status blitref_write_recovery(blitref_rows rows, const blitref_scene *scene,
                                      const blitref_recovery *recovery, blitref_error *err);

/* rows.c, for those two. A number that is NaN is left empty. `end` gives `status`, or the stream's failure.
 */
void blitref_rows_start(blitref_rows *rows, const char *const *columns, size_t count, bool tinted);
blitref_status blitref_rows_add(blitref_rows *rows, double frame, const char *element, const double *numbers,
                                blitref_color tint, blitref_error *err);
blitref_status blitref_rows_end(const blitref_rows *rows, blitref_status status, blitref_error *err);

#endif
