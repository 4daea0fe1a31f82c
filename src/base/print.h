/* Text that is the same whatever the program's locale. */
#ifndef BLITREF_BASE_PRINT_H
#define BLITREF_BASE_PRINT_H

#include "base/array.h"

#include <stdarg.h>

/* vsnprintf, with a decimal point. On Windows it follows the locale. */
int blitref_vsnprintf(char *text, size_t size, const char *format, va_list args) BLITREF_PRINTF(3, 0);

/* Turns a control character at `at` into '?'. Users' names must neither break a line nor drive a terminal. */
void blitref_mask_control(char *at);

void blitref_vappendf(blitref_buffer *buffer, const char *format, va_list args) BLITREF_PRINTF(2, 0);

#endif
