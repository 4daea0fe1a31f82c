/* Running a parsed command: its outputs are vetted first, and its receipt is started. */
#ifndef BLITREF_CLI_RUN_H
#define BLITREF_CLI_RUN_H

#include "cli/cli.h"

blitref_status cli_run(const cli_command *command, cli_args *args, blitref_verdict *verdict,
                       blitref_error *err);

/* A receipt leaves out the options that write a file, and those that every command has. */
bool cli_is_recorded(const cli_option *option);
blitref_status cli_record_arguments(const cli_args *args, blitref_error *err);

#endif
