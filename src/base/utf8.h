/* Characters in UTF-8. */
#ifndef BLITREF_BASE_UTF8_H
#define BLITREF_BASE_UTF8_H

#include <stdbool.h>
#include <stdint.h>

enum { BLITREF_CHARACTER_END = 0x110000 };

/* A string can hold it: it is neither NUL, nor half of a UTF-16 pair, nor past Unicode's end. */
static inline bool blitref_is_character(uint32_t code) {
    return code > 0 && code < BLITREF_CHARACTER_END && (code < 0xd800 || code > 0xdfff);
}

/* Reads a character and moves past it. At the end that is 0, and for bad bytes BLITREF_CHARACTER_END. */
uint32_t blitref_utf8_next(const char **text);

typedef struct blitref_utf8 {
    char bytes[5]; /* ends with a NUL */
} blitref_utf8;

blitref_utf8 blitref_utf8_of(uint32_t character);

#endif
