/* Paths as people write them in their files. */
#ifndef BLITREF_FORMATS_FILES_PATH_H
#define BLITREF_FORMATS_FILES_PATH_H

#include "base/error.h"

#include <jansson.h>

#ifdef _WIN32
#define BLITREF_SLASHES "/\\"
#else
#define BLITREF_SLASHES "/"
#endif

/* The part after the last slash. */
const char *blitref_path_name(const char *path);

/* In any letter case. `extension` includes its dot. */
bool blitref_path_has_extension(const char *path, const char *extension);

/* The file that `written` means inside the file `from` (NULL: the working folder). Files made on Windows
 * use backslashes and any letter case, so where no file has the exact name, the one that differs only in
 * those ways is taken; two such files are an error. With none, the path is returned as written, for the
 * caller's open to fail on. The caller frees it. A file may not name a pipe or a device: that could wait for
 * ever. */
blitref_status blitref_path_resolve(const char *from, const char *written, char **path, blitref_error *err);

/* The same for one of many paths. `listings` starts as an empty object, which threads may share, and keeps
 * each folder that had to be listed: a listing for each path would take the square of their number. It may be
 * NULL. */
blitref_status blitref_path_resolve_among(json_t *listings, const char *from, const char *written,
                                          char **path, blitref_error *err);

#endif
