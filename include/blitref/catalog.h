/* Many files at once: the screens of an archive or a folder. */
#ifndef BLITREF_CATALOG_H
#define BLITREF_CATALOG_H

#include "files.h"

/* What went wrong with single files or entries while the rest was done. */
typedef struct blitref_problems {
    char **lines; /* each names the file, the entry, the place and the cause */
    size_t count;
} blitref_problems;

typedef struct blitref_screen {
    char *path; /* as blitref_scene_load takes it: "dat/GP_TITLE.pak+eng/ptscr00.prt" */
    char *name; /* "GP_TITLE/eng/ptscr00", or "GP_TITLE/12" with no name; with no "GP_TITLE/" if the archive
                 * itself was listed. No two are alike in any letter case, and as a path it stays inside its
                 * folder. */
} blitref_screen;

typedef struct blitref_screens {
    blitref_screen *items;
    size_t count;
    blitref_problems problems;
} blitref_screens;

/* Whether `path` is a folder or a whole archive, and so may hold many screens. */
BLITREF_API bool blitref_is_collection(const char *path);

/* Lists the layouts of an archive; or the layouts, scene files and archives' layouts in a folder and below
 * it; or the one screen that `path` is. A bad entry goes to `problems`, and is no failure. */
BLITREF_API blitref_status blitref_screens_list(const char *path, const blitref_load_options *options,
                                                blitref_screens *screens, blitref_error *err);
BLITREF_API void blitref_screens_free(blitref_screens *screens);

#endif
