/* The commands' tables, told three ways: as --help, as a man page, and to a shell. */
#ifndef BLITREF_CLI_HELP_HELP_H
#define BLITREF_CLI_HELP_HELP_H

#include "commands/run/command.h"

/* A list of these ends with {0}. */
typedef struct cli_term {
    const char *name, *meaning;
} cli_term;

/* help.c */
extern const char cli_purpose[];
extern const char *const cli_usages[]; /* ends with NULL */
extern const cli_term cli_exit_codes[], cli_environment[];
void cli_print_overview(const blitref_command *const *commands, size_t count);
void cli_print_help(const blitref_command *command);

/* manual.c */
void cli_print_manual(const blitref_command *const *commands, size_t count);

/* completions.c */
blitref_status cli_print_completions(const char *shell, const blitref_command *const *commands, size_t count,
                                     blitref_error *err);

#endif
