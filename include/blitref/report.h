/* Report pages: one HTML file that opens from disk, loads nothing, and shows a result with its pictures.
 * A page appears whole or not at all, and a path that is one of the known inputs is refused. The names in
 * these structs are only shown, and may be NULL. */
#ifndef BLITREF_REPORT_H
#define BLITREF_REPORT_H

#include "verify.h"

/* A page of many frames or cases stays below this size: it keeps the pictures that matter most, and says
 * which. A page of one still keeps all of it, whatever that takes. */
enum { BLITREF_MAX_PAGE_BYTES = 19 * 1000 * 1000 };

/* What blitref_verify was given, and what it gave. */
typedef struct blitref_still_report {
    const blitref_scene *scene;
    const blitref_picture *picture;
    const blitref_verify_options *options;
    const blitref_verification *result;
    const char *scene_name, *capture_name;
} blitref_still_report;

BLITREF_API blitref_status blitref_report_still(const char *path, const blitref_still_report *still,
                                                blitref_error *err);

#endif
