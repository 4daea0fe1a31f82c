/* The pages of the other commands, under the rules of blitref/report.h. */
#ifndef BLITREF_REPORT_PAGE_REPORTS_H
#define BLITREF_REPORT_PAGE_REPORTS_H

#include "blitref/fit.h"
#include "blitref/report.h"
#include "blitref/suite.h"
#include "verify/compare/recordings.h"
#include "verify/motion/stretches.h"

/* A player for a scene, with its elements and their keys. `result` may be NULL. */
blitref_status blitref_render_player(const blitref_scene *scene, const char *name, const char *path,
                                     const blitref_render_options *options, blitref_render_result *result,
                                     blitref_error *err);

/* `options` are those that gave `result`. The pictures are read again. */
blitref_status blitref_report_diff(const char *path, const blitref_diff_result *result,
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

blitref_status blitref_report_recording(const char *path, const blitref_recording_report *report,
                                        blitref_error *err);

/* The same for blitref_diff_recordings. */
typedef struct blitref_recordings_report {
    const char *reference, *capture;
    const blitref_source_options *source_options;
    const blitref_recording_options *options;
    const blitref_recording_difference *result;
} blitref_recordings_report;

blitref_status blitref_report_recordings(const char *path, const blitref_recordings_report *report,
                                         blitref_error *err);

/* The cases that get pictures are run again. `engine` and `progress` may be NULL. */
blitref_status blitref_report_suite(const char *path, const blitref_suite_result *result, const char *name,
                                    const blitref_engine *engine, const blitref_progress *progress,
                                    blitref_error *err);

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

blitref_status blitref_report_motion(const char *path, const blitref_motion_report *report,
                                     blitref_error *err);

blitref_status blitref_report_fit(const char *path, const blitref_fit *fit, const char *name,
                                  blitref_error *err);

#endif
