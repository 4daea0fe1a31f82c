/* DXT blocks into an image. */
#ifndef BLITREF_FORMATS_TRACE_FRAME_COMPRESSED_H
#define BLITREF_FORMATS_TRACE_FRAME_COMPRESSED_H

#include "formats/trace/frame/image.h"

/* `kind` is 1, 3 or 5. Gives a doubt if they cannot be decoded. */
blitref_doubt blitref_traced_image_write_dxt(blitref_replay *replay, blitref_traced_image **slot,
                                             int32_t level, blitref_box box, int32_t kind,
                                             const uint8_t *blocks, size_t size);

#endif
