/* Going through a folder, and naming one path from another. */
#ifndef BLITREF_FORMATS_FILES_WALK_H
#define BLITREF_FORMATS_FILES_WALK_H

#include "base/error.h"

bool blitref_is_folder(const char *path);
bool blitref_is_filled_folder(const char *path); /* it holds something */
bool blitref_is_plain_file(const char *path);

/* Reads up to `size` first bytes, and counts them. Of a pipe, which would lose them, it reads none. */
size_t blitref_file_head(const char *path, void *head, size_t size);

typedef blitref_status (*blitref_visitor)(void *context, const char *path, blitref_error *err);

/* Visits the plain files in and under `folder`, by name. Hidden names, node_modules and symbolic links to
 * folders are left out. */
blitref_status blitref_walk(const char *folder, blitref_visitor visit, void *context, blitref_error *err);

/* These three give a new string, or NULL without memory. The paths need not exist. */

/* Absolute, with no "." or "..", and with the symbolic links of its folders followed. */
char *blitref_path_canonical(const char *path);

/* The way to `path` from the folder of the file `from`. */
char *blitref_path_relative(const char *from, const char *path);

/* The same by their letters alone, for two paths that start from one folder and have no "." or "..". */
char *blitref_path_between(const char *from, const char *path);

#endif
