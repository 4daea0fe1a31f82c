#include "formats/trace/player.h"

#include "formats/trace/direct3d/direct3d.h"
#include "formats/trace/opengl/opengl.h"

#include <inttypes.h>

void blitref_trace_player_open(blitref_trace_player *player, FILE *file, blitref_replay *replay) {
    player->replay = replay;
    player->frames = replay->steps = 0;
    replay->first_call = 0;
    replay->skips_window = replay->needs_window = false;
    player->gl = blitref_gl_create(replay);
    player->d3d = blitref_d3d_create(replay);
    blitref_parser_open(&player->parser, file, &replay->heap);
}

void blitref_trace_player_close(blitref_trace_player *player) {
    blitref_replace(&player->gl, NULL);
    blitref_replace(&player->d3d, NULL);
    blitref_parser_close(&player->parser);
}

static void dispatch(blitref_trace_player *player, blitref_call *call) {
    const char *name = call->signature->name;
    player->replay->call = call->number;
    if (name[0] == 'm' && strcmp(name, "memcpy") == 0) {
        blitref_gl_write_mapped(player->gl, blitref_arg_handle(call, 0), blitref_arg(call, 1));
        blitref_d3d_write_locked(player->d3d, blitref_arg_handle(call, 0), blitref_arg(call, 1));
    } else if (name[0] == 'I' || name[0] == 'D') {
        blitref_d3d_replay(player->d3d, call);
    } else {
        blitref_gl_replay(player->gl, call);
    }
}

blitref_traced_image *blitref_trace_player_next(blitref_trace_player *player) {
    blitref_replay *replay = player->replay;
    if (blitref_heap_failed(&replay->heap))
        return NULL;
    for (bool more = true; more && !replay->presented && !blitref_heap_failed(&replay->heap);) {
        blitref_call *call = blitref_parser_next(&player->parser);
        more = call != NULL;
        if (call)
            dispatch(player, call);
        blitref_parser_recycle(call);
    }
    if (blitref_heap_failed(&replay->heap)) {
        blitref_error_prefix(&replay->heap.error, "call %" PRIu64,
                             player->parser.calls - (player->parser.calls > 0));
        blitref_replace(&replay->presented, NULL);
    }
    blitref_traced_image *frame = replay->presented;
    replay->presented = NULL;
    player->frames += frame != NULL;
    return frame;
}
