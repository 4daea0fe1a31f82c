/* Running a parsed command: its outputs are vetted first, and its receipt is started. */
#ifndef BLITREF_COMMANDS_RUN_RUN_H
#define BLITREF_COMMANDS_RUN_RUN_H

#include "commands/run/command.h"

blitref_status blitref_command_perform(const blitref_command *command, blitref_args *args,
                                       blitref_verdict *verdict, blitref_error *err);

/* A receipt leaves out the options that write a file, and those that every command has. */
bool blitref_option_is_recorded(const blitref_option *option);
blitref_status blitref_args_record(const blitref_args *args, blitref_error *err);

#endif
