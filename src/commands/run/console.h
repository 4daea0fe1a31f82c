/* What a command prints to and reports progress to. The program supplies it: the library has none. */
#ifndef BLITREF_COMMANDS_RUN_CONSOLE_H
#define BLITREF_COMMANDS_RUN_CONSOLE_H

#include "base/array.h"

#include <stdio.h>

typedef struct blitref_channel {
    FILE *file; /* NULL: what is written to it is dropped */
    bool terminal, styled;
} blitref_channel;

typedef struct blitref_console {
    blitref_channel out, remarks;
    /* Starts a counter, which also stops the work cleanly if an interrupt is being held. */
    blitref_progress (*progress)(const char *label);
    /* Called when that work has cleaned up, and before printing. */
    void (*end_progress)(void);
    /* Called before a file is written: an interrupt then waits for `end_progress`, and leaves no part of one.
     */
    void (*hold_interrupt)(void);
} blitref_console;

/* It shows nothing. */
extern const blitref_console blitref_silent_console;

/* Writes the text and empties it. */
blitref_status blitref_show(blitref_channel channel, blitref_buffer *text, blitref_error *err);

#endif
