#include "formats/trace/frame/replay.h"

#include "base/text.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

const char *blitref_replay_text(blitref_replay *replay, const char *format, ...) {
    char text[400];
    va_list args;
    va_start(args, format);
    blitref_vsnprintf(text, sizeof text, format, args);
    va_end(args);
    const size_t length = strlen(text);
    char *kept =
        blitref_handles_make(&replay->heap, &replay->texts, XXH64(text, length, 0), length + 1, NULL);
    if (kept && !kept[0] && blitref_block_size(kept) > length)
        memcpy(kept, text, length + 1);
    return kept ? kept : "something";
}

void blitref_replay_free(blitref_replay *replay) {
    blitref_tape_memo_free(&replay->vertex_tapes);
    blitref_tape_memo_free(&replay->fragment_tapes);
    blitref_tape_free(&replay->primitive_tape);
    blitref_drop(replay->assembly);
    blitref_handles_free(&replay->texts);
    blitref_drop(replay->presented);
    blitref_drop(replay->heap.account);
}
