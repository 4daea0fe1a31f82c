/* The counter on a terminal, and Ctrl-C. */
#ifndef BLITREF_CLI_PROGRESS_H
#define BLITREF_CLI_PROGRESS_H

#include "cli/cli.h"

/* Shows a counter on a terminal, and stops the work cleanly at its next report if Ctrl-C is being held. */
blitref_progress cli_progress(const char *label);

/* Call it when that work has cleaned up, and before printing. It erases the counter, dies by a signal that
 * was caught, and lets the next one stop whatever follows at once. */
void cli_progress_end(void);

/* Call it before writing a file. Ctrl-C then waits for cli_progress_end, and so leaves no part of one.
 * Work that writes none is stopped at once, since its next report may be minutes away. */
void cli_hold_interrupt(void);

/* The file that `option` names, to be written now, after cli_hold_interrupt; or NULL. */
const char *cli_output(const cli_args *args, const char *option);

#endif
