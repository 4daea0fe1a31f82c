/* gzip, Zstandard and Brotli behind one call. The last two libraries are loaded on first need, so that no
 * other command pays for them. */
#ifndef BLITREF_FORMATS_TRACE_CONTAINER_INFLATER_H
#define BLITREF_FORMATS_TRACE_CONTAINER_INFLATER_H

#include "formats/trace/container/stream.h"

typedef struct blitref_inflater blitref_inflater;

/* The layout of Zstandard's ZSTD_inBuffer and ZSTD_outBuffer. */
typedef struct blitref_window {
    void *bytes;
    size_t size, at;
} blitref_window;

typedef enum blitref_inflated {
    BLITREF_INFLATED_PART,
    BLITREF_INFLATED_WHOLE, /* the file may end here */
    BLITREF_INFLATED_DAMAGED,
    BLITREF_INFLATED_NO_MEMORY,
} blitref_inflated;

/* Free the inflater after a failure too. */
blitref_status blitref_inflater_create(blitref_compression container, blitref_inflater **inflater,
                                       blitref_error *err);
void blitref_inflater_free(blitref_inflater *inflater);

/* Moves `at` on in both. */
blitref_inflated blitref_inflate(blitref_inflater *inflater, blitref_window *in, blitref_window *out);

#endif
