/* The game's text encodings. */
#ifndef BLITREF_FORMATS_SYLPHEED_TEXT_H
#define BLITREF_FORMATS_SYLPHEED_TEXT_H

#include "base/array.h"

#include <iconv.h>

#define BLITREF_GAME_TEXT "CP932"

blitref_status blitref_converter_open(const char *to, const char *from, iconv_t *converter,
                                      blitref_error *err);

/* Appends the converted text and a NUL. `offset` is where the text lies in its file, for the error. */
blitref_status blitref_convert(iconv_t converter, const void *text, size_t size, size_t offset,
                               blitref_buffer *converted, blitref_error *err);

#endif
