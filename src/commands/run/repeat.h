/* What `claims check` repeats receipts with. */
#ifndef BLITREF_COMMANDS_RUN_REPEAT_H
#define BLITREF_COMMANDS_RUN_REPEAT_H

#include "commands/run/command.h"
#include "evidence/claims/check.h"

/* Repeats measurements through the commands themselves, on `engine`, which it borrows. */
blitref_repeater blitref_command_repeater(blitref_engine *engine);

#endif
