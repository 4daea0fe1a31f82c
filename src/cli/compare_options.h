/* The options and the lines of output that `diff`, `verify` and `suite` share. */
#ifndef BLITREF_CLI_COMPARE_OPTIONS_H
#define BLITREF_CLI_COMPARE_OPTIONS_H

#include "cli/cli.h"

extern const cli_option cli_compare_options[]; /* --tolerance, --outliers, --mask, --crop, --alpha */
extern const cli_option cli_capture_options[]; /* --viewport, --resize */

/* Loads the mask too: release it with blitref_image_free(&options->mask). */
blitref_status cli_read_compare_options(const cli_args *args, blitref_compare_options *options,
                                        blitref_error *err);
blitref_status cli_read_capture_options(const cli_args *args, blitref_capture_options *options,
                                        blitref_error *err);

/* An error if `output`, which may be NULL, is one of the operands or the mask. */
blitref_status cli_check_output(const cli_args *args, const char *output, blitref_error *err);

cli_style cli_verdict_style(blitref_verdict verdict);

/* Indented lines: the pixels, the error, broad or deep, and the worst regions. None if no pixel is off. */
void cli_print_difference(const blitref_difference *difference);

/* Indented lines for what was undone in a capture, and for its allowance. None for a plain one. */
void cli_print_capture_traits(const blitref_capture_traits *traits);

#endif
