/* The screens of a folder or an archive. */
#ifndef BLITREF_FORMATS_CATALOG_SCREENS_H
#define BLITREF_FORMATS_CATALOG_SCREENS_H

#include "blitref/catalog.h"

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
bool blitref_is_collection(const char *path);

/* Lists the layouts and the scene files in and below `path`. */
blitref_status blitref_screens_list(const char *path, const blitref_load_options *options,
                                    blitref_screens *screens, blitref_error *err);
void blitref_screens_free(blitref_screens *screens);

/* Where one of many screens is rendered to: `pattern` with the screen's name for its last %s. With no %s it
 * is a folder, of .mkv files or, if it ends with the extension of a video or a PNG, of those. The caller
 * frees it; NULL without memory. */
char *blitref_screen_output(const char *pattern, const char *name);

#endif
