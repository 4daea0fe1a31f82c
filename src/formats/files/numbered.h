/* Names of numbered files, such as dir/%04d.png. */
#ifndef BLITREF_FORMATS_FILES_NUMBERED_H
#define BLITREF_FORMATS_FILES_NUMBERED_H

#include "base/error.h"

/* The pattern never reaches printf: only its last %d or %0Nd counts, and every other '%' is itself. */
typedef struct blitref_numbered {
    const char *pattern;
    const char *number, *rest; /* where the placeholder starts and ends; NULL without one */
    int32_t digits;
} blitref_numbered;

blitref_numbered blitref_numbered_parse(const char *pattern);

/* Whether the last part of the path has a placeholder. */
bool blitref_is_pattern(const char *path);

/* Whether `name` is the pattern, which has a placeholder, with some digits there. */
bool blitref_numbered_fits(const blitref_numbered *numbered, const char *name);

/* The caller frees it; NULL without memory. With no placeholder it is the pattern itself. */
char *blitref_numbered_path(const blitref_numbered *numbered, int64_t number);

#endif
