/* Report pages: one HTML file that opens from disk, loads nothing, and shows a result with its pictures.
 * A page appears whole or not at all, and a path that is one of the known inputs is refused. The names in
 * these structs are only shown, and may be NULL. */
#ifndef BLITREF_REPORT_H
#define BLITREF_REPORT_H

#include "diff.h"
#include "fit.h"
#include "motion.h"
#include "suite.h"

/* A page of many frames or cases stays below this size: it keeps the pictures that matter most, and says
 * which. A page of one still keeps all of it, whatever that takes. */
enum { BLITREF_MAX_PAGE_BYTES = 19 * 1000 * 1000 };

/* A player for a scene, with its elements and their keys. `result` may be NULL. */
BLITREF_API blitref_status blitref_render_player(const blitref_scene *scene, const char *name,
                                                 const char *path, const blitref_render_options *options,
                                                 blitref_render_result *result, blitref_error *err);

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

/* `options` are those that gave `result`. The pictures are read again. */
BLITREF_API blitref_status blitref_report_diff(const char *path, const blitref_diff_result *result,
                                               const blitref_diff_options *options, blitref_error *err);

/* What blitref_verify_recording was given, and what it gave. */
typedef struct blitref_recording_report {
    const blitref_scene *scene;
    const char *capture; /* its path, to read the kept frames again; NULL or "-": the page has no pictures */
    const blitref_source_options *source_options;
    const blitref_recording_options *options;
    const blitref_recording *result;
    const char *scene_name;
} blitref_recording_report;

BLITREF_API blitref_status blitref_report_recording(const char *path, const blitref_recording_report *report,
                                                    blitref_error *err);

/* The same for blitref_diff_recordings. */
typedef struct blitref_recordings_report {
    const char *reference, *capture;
    const blitref_source_options *source_options;
    const blitref_recording_options *options;
    const blitref_recording_difference *result;
} blitref_recordings_report;

BLITREF_API blitref_status blitref_report_recordings(const char *path,
                                                     const blitref_recordings_report *report,
                                                     blitref_error *err);

/* The cases that get pictures are run again. `engine` and `progress` may be NULL. */
BLITREF_API blitref_status blitref_report_suite(const char *path, const blitref_suite_result *result,
                                                const char *name, const blitref_engine *engine,
                                                const blitref_progress *progress, blitref_error *err);

typedef struct blitref_motion_row {
    const char *name;
    const blitref_scene *scene; /* NULL for a capture */
    const blitref_motion *motion;
    const blitref_stretches *stretches; /* against the first scene among the rows, or NULL */
} blitref_motion_row;

typedef struct blitref_motion_report {
    const blitref_motion_row *rows;
    size_t count;
    size_t shown; /* the row that gets the scrubber; a capture's frames are read again from its `name` */
    const blitref_source_options *source_options;
    blitref_progress progress;
} blitref_motion_report;

BLITREF_API blitref_status blitref_report_motion(const char *path, const blitref_motion_report *report,
                                                 blitref_error *err);

BLITREF_API blitref_status blitref_report_fit(const char *path, const blitref_fit *fit, const char *name,
                                              blitref_error *err);

#endif
