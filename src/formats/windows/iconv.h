/* iconv between UTF-8, UTF-16BE and CP932, on Windows' own converters. It converts all of a text or none. */
#ifndef BLITREF_FORMATS_WINDOWS_ICONV_H
#define BLITREF_FORMATS_WINDOWS_ICONV_H

#include <stddef.h>
#include <stdint.h>

typedef intptr_t iconv_t; /* the two code pages */

iconv_t blitref_iconv_open(const char *to, const char *from);
size_t blitref_iconv(iconv_t converter, char **in, size_t *left, char **out, size_t *room);

#define iconv_open blitref_iconv_open
#define iconv blitref_iconv
#define iconv_close(converter) ((void)(converter))

#endif
