/* The parts of `diff`, `verify` and `trace` that take recordings. */
#ifndef BLITREF_CLI_RECORDING_H
#define BLITREF_CLI_RECORDING_H

#include "cli/source_options.h"

/* diff_recordings.c. `folders` is NULL, or what pairing two folders by name gave. */
blitref_status cli_diff_recordings(const cli_args *args, const blitref_diff_options *options,
                                   const blitref_diff_result *folders, bool *done, blitref_verdict *verdict,
                                   blitref_error *err);

/* verify_recording.c: the second operand against the scene. */
blitref_status cli_verify_recording(const cli_args *args, const blitref_scene *scene,
                                    blitref_verdict *verdict, blitref_error *err);

/* trace_from.c */
blitref_status cli_trace_from(const cli_args *args, const blitref_scene *scene, blitref_verdict *verdict,
                              blitref_error *err);

#endif
