#include "commands/run/console.h"

#include "base/error.h"
#include "report/text/say.h"

#include <stdlib.h>

static blitref_progress no_progress(const char *label) {
    (void)label;
    return (blitref_progress){0};
}

static void do_nothing(void) {
}

const blitref_console blitref_silent_console = {
    .progress = no_progress, .end_progress = do_nothing, .hold_interrupt = do_nothing};

blitref_status blitref_show(blitref_channel channel, blitref_buffer *text, blitref_error *err) {
    if (!channel.styled)
        blitref_unstyle(text);
    const bool whole = !text->failed;
    if (whole && text->size && channel.file) {
        fwrite(text->data, 1, text->size, channel.file);
        fflush(channel.file);
    }
    free(text->data);
    *text = (blitref_buffer){0};
    return whole ? BLITREF_OK : blitref_fail_memory(err);
}
