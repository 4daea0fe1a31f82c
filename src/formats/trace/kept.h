/* OpenGL does not say what a window holds after a swap, and some programs draw only what has changed. Under
 * the reading `back-buffer=kept` a frame starts from the one before it. */
#ifndef BLITREF_FORMATS_TRACE_KEPT_H
#define BLITREF_FORMATS_TRACE_KEPT_H

#include "formats/trace/frame/image.h"

/* It starts zeroed. */
typedef struct blitref_kept {
    blitref_traced_image *picture; /* held: what the frames so far have left; NULL if nothing */
    int64_t frames;
    size_t tidied; /* how many draws it had when hidden ones were last dropped */
} blitref_kept;

/* Whether some pixel of the frame may show what the window held before it. */
bool blitref_frame_builds_on_last(const blitref_traced_image *frame);

void blitref_kept_add(blitref_replay *replay, blitref_kept *kept, blitref_traced_image *frame);

/* The next frame with that picture under it, for the caller to drop. `assumed` is as in a draw. */
blitref_traced_image *blitref_kept_under(blitref_replay *replay, blitref_kept *kept,
                                         blitref_traced_image *frame, uint64_t assumed);

#endif
