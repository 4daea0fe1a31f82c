/* Writing a game's files as PNGs and scene files. */
#ifndef BLITREF_FORMATS_CATALOG_EXPORT_H
#define BLITREF_FORMATS_CATALOG_EXPORT_H

#include "blitref/catalog.h"

typedef struct blitref_export_options {
    blitref_load_options load;
    blitref_progress progress;
    bool force; /* replace files that exist with other content */
} blitref_export_options;

typedef struct blitref_export_result {
    size_t scenes, pictures, fonts; /* written; `pictures` counts every PNG */
    size_t skipped;                 /* tables and entries of other kinds */
    blitref_readings assumed;       /* chosen for each assumption that a picture's pixels rest on */
    blitref_problems missing;       /* what the scenes mark as not drawn */
    blitref_problems problems;
} blitref_export_result;

/* Writes sprites as PNGs, fonts as sheets and screens as scene files, into the folder `output`, which is
 * made. For one sprite or font `output` may be a ".png", and for one screen a ".json". A scene renders the
 * same bytes as its source. No stored name leads outside the folder, and no input is replaced. Where a file
 * whose name is chosen here exists with other content, it fails before it has written anything. */
blitref_status blitref_export(const char *path, const char *output, const blitref_export_options *options,
                              blitref_export_result *result, blitref_error *err);
void blitref_export_result_free(blitref_export_result *result);

#endif
