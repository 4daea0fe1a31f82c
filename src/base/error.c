#include "base/error.h"

#include "base/text.h"

#include <stdarg.h>
#include <string.h>

void blitref_error_set(blitref_error *err, blitref_status status, const char *format, ...) {
    if (!err)
        return;
    va_list args;
    va_start(args, format);
    blitref_vsnprintf(err->message, sizeof err->message, format, args);
    va_end(args);
    err->status = status;
    for (char *c = err->message; *c; c++)
        blitref_mask_control(c);
}

void blitref_error_prefix(blitref_error *err, const char *format, ...) {
    if (!err)
        return;
    char place[sizeof err->message / 2];
    va_list args;
    va_start(args, format);
    blitref_vsnprintf(place, sizeof place, format, args);
    va_end(args);
    /* The cause is at the end, so a place that does not fit gives way to it. */
    const blitref_error cause = *err;
    const int room = (int)sizeof err->message - (int)strlen(cause.message) - (int)sizeof ": ";
    if (room > 0)
        blitref_error_set(err, cause.status, "%.*s: %s", room, place, cause.message);
}

const char *blitref_verdict_name(blitref_verdict verdict) {
    return verdict == BLITREF_MATCH ? "match" : verdict == BLITREF_DIFFERS ? "differs" : "undetermined";
}

const char *blitref_version(void) {
    return BLITREF_VERSION;
}
