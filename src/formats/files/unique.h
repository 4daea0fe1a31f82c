/* Making names differ, in any letter case, and making them safe as paths. */
#ifndef BLITREF_FORMATS_FILES_UNIQUE_H
#define BLITREF_FORMATS_FILES_UNIQUE_H

#include <jansson.h>
#include <stdbool.h>

/* A new string that is the same for names that differ only in letter case and in the kind of slash. */
char *blitref_name_fold(const char *name);

/* `wanted`, or that with "~2", "~3" and so on: the first that is not in the object `taken`, to which it is
 * added. A new string; NULL without memory, or if `wanted` is NULL. */
char *blitref_unique_name(json_t *taken, const char *wanted);

/* A unique stem for a file: `stored`, less its extension, as a relative path that cannot leave its folder and
 * that Windows can hold too. Its folders are kept only with `folders`. */
char *blitref_unique_stem(json_t *taken, const char *stored, bool folders);

#endif
