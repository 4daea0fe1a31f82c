/* One block of Snappy data. libsnappy's C interface gives nothing of a block that is cut short, and a
 * crashed game's last block may hold hundreds of whole frames. */
#ifndef BLITREF_FORMATS_TRACE_CONTAINER_SNAPPY_H
#define BLITREF_FORMATS_TRACE_CONTAINER_SNAPPY_H

#include "base/array.h"

/* Replaces the content of `out`. A block that ends early gives what it holds, if `cut` allows that. */
blitref_status blitref_snappy_decode(const uint8_t *data, size_t size, bool cut, blitref_buffer *out,
                                     blitref_error *err);

#endif
