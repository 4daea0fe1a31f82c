/* Names for draws that last from frame to frame and from run to run: "tex3fa2" from a texture's content,
 * "+16+48" from the corner of the part that is drawn, and ".2" for the second such draw of a frame. */
#ifndef BLITREF_FORMATS_TRACE_NAMES_H
#define BLITREF_FORMATS_TRACE_NAMES_H

#include "formats/trace/frame/image.h"

typedef struct blitref_draw_names {
    blitref_handles families; /* of draws that differ only in their ordinal */
    uint64_t round;
} blitref_draw_names;

/* Gives each draw its element. A new name is added to the scene. */
void blitref_name_draws(blitref_replay *replay, blitref_draw_names *names, blitref_scene *scene,
                        blitref_traced_image *frame);

#endif
