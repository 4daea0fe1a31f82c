/* libav's log is kept off the terminal, and read for what a demuxer says of damage. */
#include "formats/libav/libav.h"

/* Marks a demuxer as one of ours: the process may use libav for other things. */
static int never_interrupt(void *damaged) {
    (void)damaged;
    return 0;
}

static void note_damage(void *object, int level, const char *format, va_list args) {
    (void)format;
    (void)args;
    const AVFormatContext *context = object;
    if (level <= AV_LOG_ERROR && object && *(const AVClass **)object == avformat_get_class() &&
        context->interrupt_callback.callback == never_interrupt)
        *(bool *)context->interrupt_callback.opaque = true;
}

void blitref_av_watch(AVFormatContext *format, bool *damaged) {
    format->interrupt_callback.callback = never_interrupt;
    format->interrupt_callback.opaque = damaged;
}

__attribute__((constructor)) static void take_the_log(void) {
    av_log_set_callback(note_damage);
}
