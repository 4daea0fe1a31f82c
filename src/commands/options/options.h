/* The groups of options that several commands take, and what they are read into. */
#ifndef BLITREF_COMMANDS_OPTIONS_OPTIONS_H
#define BLITREF_COMMANDS_OPTIONS_OPTIONS_H

#include "commands/run/command.h"

/* ---- scene.c ---- */

extern const blitref_option blitref_scene_option_group[];  /* --assume, --contract, --hold, --names */
extern const blitref_option blitref_time_option_group[];   /* -t */
extern const blitref_option blitref_frames_option_group[]; /* --frames */

blitref_status blitref_read_load_options(const blitref_args *args, blitref_load_options *options,
                                         blitref_error *err);
/* The same where -t picks one frame of a trace. */
extern const blitref_option blitref_trace_frame_option_group[];
blitref_status blitref_read_frame_load_options(const blitref_args *args, blitref_load_options *options,
                                               blitref_error *err);
/* Also adds the scene to the receipt, and refuses a page that would replace one of its files. */
blitref_status blitref_arg_scene(const blitref_args *args, const char *path, blitref_scene **scene,
                                 blitref_error *err);
/* The same where a screenshot may settle the size of a trace's window. */
blitref_status blitref_arg_scene_of(const blitref_args *args, const char *path,
                                    const blitref_image *screenshot, blitref_scene **scene,
                                    blitref_error *err);

/* Loads the scene that the first operand names, and runs `work` on it. */
typedef blitref_status (*blitref_scene_work)(const blitref_args *args, const blitref_scene *scene,
                                             blitref_verdict *verdict, blitref_error *err);
blitref_status blitref_with_scene(const blitref_args *args, blitref_scene_work work, blitref_verdict *verdict,
                                  blitref_error *err);

/* Leaves `t` alone without -t. */
blitref_status blitref_arg_time(const blitref_args *args, const blitref_scene *scene, double *t,
                                blitref_error *err);
/* From -t or --frames; else the whole timeline. */
blitref_status blitref_arg_frames(const blitref_args *args, const blitref_scene *scene,
                                  blitref_frames *frames, blitref_error *err);
/* Leaves `frames` alone without --frames. */
blitref_status blitref_arg_span(const blitref_args *args, const char *name, blitref_frames *span,
                                blitref_error *err);

/* ---- compare.c ---- */

extern const blitref_option
    blitref_compare_option_group[]; /* --tolerance, --outliers, --mask, --crop, --alpha */
extern const blitref_option blitref_capture_option_group[]; /* --viewport, --resize */

/* Loads the mask too: release it with blitref_image_free(&options->mask). */
blitref_status blitref_read_compare_options(const blitref_args *args, blitref_compare_options *options,
                                            blitref_error *err);
blitref_status blitref_read_capture_options(const blitref_args *args, blitref_capture_options *options,
                                            blitref_error *err);

/* ---- source.c ---- */

extern const blitref_option blitref_source_option_group[]; /* --rate, --size, --pixels */

/* From those, and from --frames. `scene`, which may be NULL, gives the default rate and raw size. */
blitref_status blitref_read_source_options(const blitref_args *args, const blitref_scene *scene,
                                           blitref_source_options *options, blitref_error *err);

#endif
