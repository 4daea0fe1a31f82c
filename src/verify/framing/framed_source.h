/* A source whose viewport is settled once, for all of its frames. The first frames may be black or show a
 * desktop, so frames are held back until one shows the screen clearly. */
#ifndef BLITREF_VERIFY_FRAMING_FRAMED_SOURCE_H
#define BLITREF_VERIFY_FRAMING_FRAMED_SOURCE_H

#include "formats/source/source.h"
#include "verify/framing/viewport.h"

/* A frame that outlasts the next read. It starts zeroed, and is released with free(bytes). */
typedef struct blitref_held_frame {
    blitref_stored_frame stored; /* planes of Y'CbCr, or else pixels; neither if it is the `same` */
    bool same;                   /* it has the colours of the frame before */
    uint8_t *bytes;
    size_t capacity;
} blitref_held_frame;

typedef struct blitref_framed_source {
    blitref_source *source; /* borrowed */
    blitref_capture_traits traits;
    blitref_held_frame *held;
    size_t count, capacity, next;
    blitref_image clearest; /* the frame that settled the viewport, in RGBA */
    uint64_t hash;
    bool started;
} blitref_framed_source;

/* Free it after a failure too. */
blitref_status blitref_framed_source_open(blitref_framed_source *framed, blitref_source *source,
                                          const blitref_scene *scene, const blitref_capture_options *options,
                                          const blitref_engine *engine, blitref_error *err);
void blitref_framed_source_free(blitref_framed_source *framed);

/* After the last frame the image's width is 0. */
blitref_status blitref_framed_source_next(blitref_framed_source *framed, blitref_held_frame *frame,
                                          blitref_error *err);

#endif
