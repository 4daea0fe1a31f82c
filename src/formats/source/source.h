/* A source's frames as they are stored, for work that can do without RGB. */
#ifndef BLITREF_FORMATS_SOURCE_SOURCE_H
#define BLITREF_FORMATS_SOURCE_SOURCE_H

#include "formats/source/reader.h"

/* The frame has planes or pixels; after the last its width is 0. */
blitref_status blitref_source_next(blitref_source *source, blitref_stored_frame *stored, blitref_error *err);

/* Gives pixels to the frame that was read last, if it has none. */
blitref_status blitref_source_pixels(blitref_source *source, blitref_stored_frame *stored,
                                     blitref_error *err);

/* Reads an untagged stream by this matrix and range from now on. */
void blitref_source_assume(blitref_source *source, int32_t matrix, bool full_range);

/* For messages. */
const char *blitref_source_name(const blitref_source *source);

#endif
