/* An apitrace capture as a scene: frame N is what its (N + 1)th swap or Present showed. */
#ifndef BLITREF_FORMATS_TRACE_TRACE_H
#define BLITREF_FORMATS_TRACE_TRACE_H

#include "formats/format.h"

extern const blitref_format_row blitref_trace_format;

/* Reads an open file, which the scene then closes, as a failure does. Of the frames that it has read it
 * keeps as many as fit into `cache_bytes`, and reads the file again for the others. */
blitref_status blitref_trace_read(FILE *file, const char *path, const blitref_load_options *options,
                                  size_t cache_bytes, blitref_scene **scene, blitref_error *err);

typedef enum blitref_trace_assumption {
    BLITREF_TRACE_BACK_BUFFER,
    BLITREF_TRACE_WINDOW_SRGB
} blitref_trace_assumption;

static inline blitref_assumption_id blitref_trace_assumption_id(blitref_trace_assumption own) {
    return blitref_format_assumption(&blitref_trace_format, own);
}

#endif
