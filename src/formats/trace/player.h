/* A trace's frames, from first to last: each call goes to the replay of its API. */
#ifndef BLITREF_FORMATS_TRACE_PLAYER_H
#define BLITREF_FORMATS_TRACE_PLAYER_H

#include "formats/trace/calls/parser.h"
#include "formats/trace/frame/image.h"

typedef struct blitref_trace_player {
    blitref_replay *replay;
    blitref_parser parser;
    struct blitref_gl *gl;
    struct blitref_d3d *d3d;
    int64_t frames; /* given so far */
} blitref_trace_player;

/* Failures go to the replay's heap. Close the player after one too. */
void blitref_trace_player_open(blitref_trace_player *player, FILE *file, blitref_replay *replay);
void blitref_trace_player_close(blitref_trace_player *player);

/* The next frame, for the caller to drop; NULL at the end. */
blitref_traced_image *blitref_trace_player_next(blitref_trace_player *player);

#endif
