/* What the replay of every API shares. */
#ifndef BLITREF_FORMATS_TRACE_FRAME_REPLAY_H
#define BLITREF_FORMATS_TRACE_FRAME_REPLAY_H

#include "blitref/scene.h"
#include "formats/trace/calls/call.h"
#include "formats/trace/shader/memo.h"

enum {
    BLITREF_MAX_FRAME_STEPS = 1 << 29
}; /* of shaders and display lists; the rest of the frame is unknown */

typedef struct blitref_replay {
    blitref_heap heap;
    blitref_scene_desc rules; /* the readings and the contract that were asked for */
    blitref_engine engine;
    bool unchecked;         /* render targets need no bounds */
    int32_t window_hint[2]; /* as in blitref_load_options */
    blitref_handles texts;  /* by hash */
    blitref_tape_memo vertex_tapes, fragment_tapes;
    blitref_tape primitive_tape;
    void *assembly;      /* a block that one batch after another works in */
    uint64_t call;       /* the number of the one in hand */
    uint64_t first_call; /* of this frame */
    int64_t steps;       /* in this frame */
    /* In a frame that is not wanted, what is drawn to an OpenGL window is left out. If the program reads the
     * window after all, the replay must start again without that. */
    bool skips_window, needs_window;
    struct blitref_traced_image *presented; /* set by a call that ends a frame */
} blitref_replay;

/* A text that lives as long as the replay. Equal texts have one address. */
const char *blitref_replay_text(blitref_replay *replay, const char *format, ...) BLITREF_PRINTF(2, 3);

/* Counts work, and says whether the frame may take it. */
static inline bool blitref_replay_spend(blitref_replay *replay, int64_t steps) {
    replay->steps += steps;
    return replay->steps <= BLITREF_MAX_FRAME_STEPS && !blitref_heap_failed(&replay->heap);
}

void blitref_replay_free(blitref_replay *replay);

#endif
