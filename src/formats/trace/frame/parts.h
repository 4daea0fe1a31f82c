/* A glyph cache is a large texture that is written to between draws, and each draw would keep a whole copy as
 * it was then. Such a draw gets only the part that it reads. */
#ifndef BLITREF_FORMATS_TRACE_FRAME_PARTS_H
#define BLITREF_FORMATS_TRACE_FRAME_PARTS_H

#include "formats/trace/frame/image.h"

/* The image to sample at these vertices, whose u and v are in texels and are moved to suit it. It is `image`
 * or is held by it. NULL on failure. */
blitref_traced_image *blitref_traced_image_part(blitref_replay *replay, blitref_traced_image *image,
                                                const blitref_sampler_state *sampler,
                                                blitref_vertex *vertices, size_t count);

#endif
