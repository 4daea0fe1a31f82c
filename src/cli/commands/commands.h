/* Every command, each in the file of its name, and all that they are made of. */
#ifndef BLITREF_CLI_COMMANDS_COMMANDS_H
#define BLITREF_CLI_COMMANDS_COMMANDS_H

#include "blitref/files.h"
#include "cli/options/options.h"
#include "cli/progress.h"
#include "cli/result.h"
#include "report/json/json.h"
#include "report/text/text.h"

extern const cli_command cli_render, cli_trace, cli_explain, cli_info, cli_export, cli_verify, cli_diff,
    cli_suite, cli_contract, cli_claims, cli_motion, cli_fit, cli_locate;

blitref_status cli_compare_draws(const cli_args *args, blitref_verdict *verdict, blitref_error *err);

#endif
