/* The bytes of a trace, out of its compressed container, a piece at a time. */
#ifndef BLITREF_FORMATS_TRACE_CONTAINER_STREAM_H
#define BLITREF_FORMATS_TRACE_CONTAINER_STREAM_H

#include "base/array.h"

#include <stdio.h>

enum { BLITREF_MAX_TRACE_BLOCK = 1 << 24 }; /* bytes in one Snappy block, as stored */

typedef enum blitref_compression {
    BLITREF_COMPRESSION_SNAPPY,
    BLITREF_COMPRESSION_GZIP,
    BLITREF_COMPRESSION_ZSTD,
    BLITREF_COMPRESSION_BROTLI, /* has no magic number, so anything else is taken for it */
} blitref_compression;

typedef struct blitref_stream {
    FILE *file; /* borrowed */
    blitref_compression container;
    struct blitref_inflater *inflater; /* NULL for Snappy */
    blitref_buffer stored, piece;
    size_t stored_at;
    bool cut; /* the file ended before its container did */
} blitref_stream;

blitref_compression blitref_compression_of(FILE *file);
const char *blitref_compression_name(blitref_compression container);

/* Starts at the file's first byte. Close the stream after a failure too. */
blitref_status blitref_stream_open(FILE *file, blitref_stream *stream, blitref_error *err);
void blitref_stream_close(blitref_stream *stream);

/* Puts the next bytes into `piece`, which is empty at the end. */
blitref_status blitref_stream_next(blitref_stream *stream, blitref_error *err);

#endif
