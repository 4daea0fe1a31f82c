/* The pages of the other commands, under the rules of blitref/report.h. */
#ifndef BLITREF_REPORT_PAGE_REPORTS_H
#define BLITREF_REPORT_PAGE_REPORTS_H

#include "blitref/report.h"
#include "report/result/result.h"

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

/* The same for blitref_compare_draws. The arrays hold the reference, then the capture. */
typedef struct blitref_draws_report {
    blitref_scene *const *scenes;
    const char *const *names;
    const blitref_draw_comparison *result;
    blitref_engine engine;
} blitref_draws_report;

blitref_status blitref_report_draws(const char *path, const blitref_draws_report *report, blitref_error *err);

typedef struct blitref_suite_report {
    const blitref_suite_result *found;
    json_t *result; /* its document */
    const char *name;
    blitref_engine engine;
    const blitref_progress *progress;
} blitref_suite_report;

/* A suite keeps no pictures, so the cases that get some are run again. */
blitref_status blitref_report_suite(const char *path, const blitref_suite_report *report, blitref_error *err);

/* The worst row gets the scrubber. If it is a capture, its frames are read again from its `name`. */
typedef struct blitref_motion_report {
    const blitref_motion_row *rows;
    size_t count;
    const blitref_source_options *source_options;
    blitref_progress progress;
} blitref_motion_report;

blitref_status blitref_report_motion(const char *path, const blitref_motion_report *report,
                                     blitref_error *err);

blitref_status blitref_report_fit(const char *path, const blitref_fit *fit, const char *name,
                                  blitref_error *err);

#endif
