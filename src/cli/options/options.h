/* The groups of options that several commands take, and what they are read into. */
#ifndef BLITREF_CLI_OPTIONS_OPTIONS_H
#define BLITREF_CLI_OPTIONS_OPTIONS_H

#include "cli/cli.h"

/* ---- scene.c ---- */

extern const cli_option cli_scene_options[];  /* --assume, --contract, --hold, --names */
extern const cli_option cli_time_options[];   /* -t */
extern const cli_option cli_frames_options[]; /* --frames */

blitref_status cli_load_options(const cli_args *args, blitref_load_options *options, blitref_error *err);
/* The same where -t picks one frame of a trace. */
extern const cli_option cli_trace_frame_options[];
blitref_status cli_load_frame_options(const cli_args *args, blitref_load_options *options,
                                      blitref_error *err);
/* Also adds the scene to the receipt, and refuses a page that would replace one of its files. */
blitref_status cli_load_scene(const cli_args *args, const char *path, blitref_scene **scene,
                              blitref_error *err);

/* Loads the scene that the first operand names, and runs `work` on it. */
typedef blitref_status (*cli_scene_work)(const cli_args *args, const blitref_scene *scene,
                                         blitref_verdict *verdict, blitref_error *err);
blitref_status cli_with_scene(const cli_args *args, cli_scene_work work, blitref_verdict *verdict,
                              blitref_error *err);

/* Leaves `t` alone without -t. */
blitref_status cli_time(const cli_args *args, const blitref_scene *scene, double *t, blitref_error *err);
/* From -t or --frames; else the whole timeline. */
blitref_status cli_frames(const cli_args *args, const blitref_scene *scene, blitref_frames *frames,
                          blitref_error *err);
/* Leaves `frames` alone without --frames. */
blitref_status cli_span(const cli_args *args, const char *name, blitref_frames *span, blitref_error *err);

/* ---- compare.c ---- */

extern const cli_option cli_compare_options[]; /* --tolerance, --outliers, --mask, --crop, --alpha */
extern const cli_option cli_capture_options[]; /* --viewport, --resize */

/* Loads the mask too: release it with blitref_image_free(&options->mask). */
blitref_status cli_read_compare_options(const cli_args *args, blitref_compare_options *options,
                                        blitref_error *err);
blitref_status cli_read_capture_options(const cli_args *args, blitref_capture_options *options,
                                        blitref_error *err);

/* ---- source.c ---- */

extern const cli_option cli_source_options[]; /* --rate, --size, --pixels */

/* From those, and from --frames. `scene`, which may be NULL, gives the default rate and raw size. */
blitref_status cli_read_source_options(const cli_args *args, const blitref_scene *scene,
                                       blitref_source_options *options, blitref_error *err);

#endif
