/* The options and the lines of output of every command that reads frames. */
#ifndef BLITREF_CLI_SOURCE_OPTIONS_H
#define BLITREF_CLI_SOURCE_OPTIONS_H

#include "cli/cli.h"

extern const cli_option cli_source_options[]; /* --rate, --size, --pixels */

/* From those, and from --frames. `scene`, which may be NULL, gives the default rate and raw size. */
blitref_status cli_read_source_options(const cli_args *args, const blitref_scene *scene,
                                       blitref_source_options *options, blitref_error *err);
blitref_status cli_open_source(const cli_args *args, const char *path, const blitref_scene *scene,
                               blitref_source **source, blitref_error *err);

/* Indented lines for what was assumed about a source, and for one that is cut off. */
void cli_print_source(FILE *stream, const char *name, const blitref_source_info *source);

#endif
