/* apitrace's binary format, versions 0 to 6: bytes to calls. */
#ifndef BLITREF_FORMATS_TRACE_CALLS_PARSER_H
#define BLITREF_FORMATS_TRACE_CALLS_PARSER_H

#include "formats/trace/calls/call.h"
#include "formats/trace/container/stream.h"

enum {
    BLITREF_LAST_TRACE_VERSION = 6,
    BLITREF_MAX_TRACE_BLOB = 1 << 30,  /* bytes in one string or blob */
    BLITREF_MAX_TRACE_ITEMS = 1 << 22, /* in one array */
    BLITREF_MAX_TRACE_MEMBERS = 1 << 16,
    BLITREF_MAX_TRACE_PARAMETERS = 256,
    BLITREF_MAX_TRACE_NESTING = 32,
    BLITREF_MAX_OPEN_CALLS = 1024, /* entered and not yet left */
};

typedef struct blitref_parser {
    blitref_heap *heap;
    blitref_stream stream;
    size_t at; /* in the stream's piece */
    uint64_t version, calls;
    bool ended; /* the bytes ran out, or the heap failed */
    bool cut;   /* they ran out in the middle of something */
    blitref_handles functions, structs, enums, masks, stack_frames;
    blitref_call *open[BLITREF_MAX_OPEN_CALLS];
    size_t open_count;
} blitref_parser;

/* Failures go to the heap. Close the parser after one too. */
void blitref_parser_open(blitref_parser *parser, FILE *file, blitref_heap *heap);
void blitref_parser_close(blitref_parser *parser);

/* The next call to have returned, for the caller to drop; NULL at the end. */
blitref_call *blitref_parser_next(blitref_parser *parser);

/* Drops a call (or NULL) before its parser is closed. Its memory may serve for the next. */
void blitref_parser_recycle(blitref_call *call);

#endif
