/* The terminal: its streams, the counter of progress, and Ctrl-C. */
#ifndef BLITREF_CLI_CONSOLE_H
#define BLITREF_CLI_CONSOLE_H

#include "commands/run/console.h"

enum { CLI_EXIT_ERROR = 2 };

/* Text keeps its styles on a terminal, unless NO_COLOR is set. Ctrl-C stops work that writes no file at once,
 * since its next report may be minutes away. */
blitref_console cli_console(void);

/* Erases the counter, dies by a signal that was caught, and lets the next one stop whatever follows at once.
 */
void cli_progress_end(void);

#endif
