/* Every command, each in the file of its name, and all that they are made of. */
#ifndef BLITREF_COMMANDS_COMMANDS_H
#define BLITREF_COMMANDS_COMMANDS_H

#include "blitref/files.h"
#include "commands/options/options.h"
#include "commands/run/answer.h"
#include "report/json/json.h"
#include "report/page/reports.h"
#include "report/text/text.h"

extern const blitref_command blitref_command_render, blitref_command_trace, blitref_command_explain,
    blitref_command_info, blitref_command_export, blitref_command_verify, blitref_command_diff,
    blitref_command_suite, blitref_command_contract, blitref_command_claims, blitref_command_motion,
    blitref_command_fit, blitref_command_locate;

blitref_status blitref_command_compare_draws(const blitref_args *args, blitref_verdict *verdict,
                                             blitref_error *err);

#endif
