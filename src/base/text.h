/* Small matters of text, the same whatever the program's locale. */
#ifndef BLITREF_BASE_TEXT_H
#define BLITREF_BASE_TEXT_H

#include "base/error.h"

#include <stdarg.h>
#include <string.h>

/* vsnprintf, with a decimal point. On Windows it follows the locale. */
int blitref_vsnprintf(char *text, size_t size, const char *format, va_list args) BLITREF_PRINTF(3, 0);

/* Turns a control character at `at` into '?'. Users' names must neither break a line nor drive a terminal. */
void blitref_mask_control(char *at);

/* Up to eight hex digits, with or without 0x, and nothing after them. */
bool blitref_parse_hex(const char *text, uint32_t *value);

/* As strcmp, but where two names first differ inside a number, the longer number is the greater. */
int blitref_natural_order(const char *a, const char *b);

/* How many columns of a terminal UTF-8 text takes. */
int32_t blitref_text_columns(const char *text);

/* The bytes that a byte-order mark takes at the start of UTF-8 text: 3, or 0. */
static inline size_t blitref_mark_bytes(const void *text, size_t size) {
    return size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}

static inline const char *blitref_plural(int64_t count) {
    return count == 1 ? "" : "s";
}

static inline char blitref_ascii_lower(char c) {
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

#endif
