/* A target that is never cleared would keep every draw for ever, and an unknown draw that is painted over
 * would excuse leaving out what covers it. */
#ifndef BLITREF_FORMATS_TRACE_FRAME_HIDDEN_H
#define BLITREF_FORMATS_TRACE_FRAME_HIDDEN_H

#include "formats/trace/frame/image.h"

/* Drops the unknown draws, and those from before `first_call`, that opaque rectangles hide. No pixel changes.
 * It does nothing to an image that is shared. */
void blitref_drop_hidden_draws(blitref_traced_image *image, uint64_t first_call);

#endif
