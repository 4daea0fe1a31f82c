#include "report/text/say.h"

#include <string.h>

static void say(blitref_buffer *text, const char *format, va_list args) BLITREF_PRINTF(2, 0);
static void say(blitref_buffer *text, const char *format, va_list args) {
    const size_t start = text->size + (*format == '\n'), last = format[strlen(format) - 1] == '\n';
    blitref_vappendf(text, format, args);
    for (size_t i = start; i + last < text->size; i++)
        blitref_mask_control(&text->data[i]);
}

void blitref_say(blitref_buffer *text, const char *format, ...) {
    va_list args;
    va_start(args, format);
    say(text, format, args);
    va_end(args);
}

void blitref_say_in(blitref_buffer *text, blitref_style style, const char *format, ...) {
    static const char *const codes[] = {
        [BLITREF_BOLD] = "1", [BLITREF_GOOD] = "1;32", [BLITREF_BAD] = "1;31", [BLITREF_DOUBT] = "1;33"};
    blitref_appendf(text, "\033[%sm", codes[style]);
    va_list args;
    va_start(args, format);
    say(text, format, args);
    va_end(args);
    blitref_appendf(text, "\033[0m");
}

void blitref_unstyle(blitref_buffer *text) {
    size_t kept = 0;
    for (size_t i = 0; i < text->size; i++) {
        if (text->data[i] == '\033')
            i += strcspn(text->data + i, "m");
        else
            text->data[kept++] = text->data[i];
    }
    text->size = kept;
    blitref_append(text, "", 0);
}

blitref_style blitref_verdict_style(blitref_verdict verdict) {
    return verdict == BLITREF_MATCH ? BLITREF_GOOD : verdict == BLITREF_DIFFERS ? BLITREF_BAD : BLITREF_DOUBT;
}

void blitref_say_verdict(blitref_buffer *text, blitref_verdict verdict) {
    blitref_say_in(text, blitref_verdict_style(verdict), "%s", blitref_verdict_name(verdict));
    blitref_appendf(text, ": ");
}
