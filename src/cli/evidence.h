/* --report and --receipt. */
#ifndef BLITREF_CLI_EVIDENCE_H
#define BLITREF_CLI_EVIDENCE_H

#include "cli/cli.h"

/* A command with the receipt option is listed in repeat.c. It is then run with --json and with no
 * option that writes, so it must give its result to cli_result, and print and write nothing else. */
extern const cli_option cli_receipt_options[];
extern const cli_option cli_report_options[];

/* A receipt leaves out the options that write a file, and those that every command has. */
bool cli_is_recorded(const cli_option *option);
blitref_status cli_record_arguments(const cli_args *args, blitref_error *err);

/* Runs a parsed command, with args->receipt set if one is wanted. */
blitref_status cli_run(const cli_command *command, cli_args *args, blitref_verdict *verdict,
                       blitref_error *err);

/* Adds a scene that was read to the receipt, and refuses outputs that would replace one of its files. */
blitref_status cli_note_scene(const cli_args *args, const blitref_scene *scene, blitref_error *err);

static inline bool cli_wants_result(const cli_args *args) {
    return args->json || args->receipt;
}

/* Saves the receipt if one is wanted, prints the result under --json, and releases it. */
blitref_status cli_result(const cli_args *args, json_t *result, blitref_error *err);

/* For a command that streams rows: saves the receipt if one is wanted, with the JSON array that `write` gives
 * as "rows". It prints nothing; the command then does, unless it is being repeated. */
typedef blitref_status (*cli_row_writer)(const void *context, bool json, FILE *stream, blitref_error *err);
blitref_status cli_record_rows(const cli_args *args, cli_row_writer write, const void *context,
                               const blitref_scene *scene, const blitref_caveats *caveats,
                               blitref_error *err);

#endif
