/* What `claims check` repeats receipts with. */
#ifndef BLITREF_CLI_REPEAT_H
#define BLITREF_CLI_REPEAT_H

#include "cli/cli.h"

/* Repeats measurements through the commands themselves, on `engine`, which it borrows. */
blitref_repeater cli_repeater(blitref_engine *engine);

#endif
