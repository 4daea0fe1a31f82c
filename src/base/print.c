#include "base/print.h"

#include <locale.h>
#include <stdio.h>

int blitref_vsnprintf(char *text, size_t size, const char *format, va_list args) {
#ifdef _WIN32
    return vsnprintf(text, size, format, args);
#else
    const locale_t plain = newlocale(LC_ALL_MASK, "C", NULL), before = uselocale(plain);
    const int length = vsnprintf(text, size, format, args);
    uselocale(before);
    if (plain)
        freelocale(plain);
    return length;
#endif
}

void blitref_mask_control(char *at) {
    const bool two_bytes = (uint8_t)at[0] == 0xC2 && (at[1] & 0xE0) == 0x80; /* U+0080 to U+009F */
    if (two_bytes)
        at[1] = '?';
    if (two_bytes || (uint8_t)*at < ' ' || *at == 0x7f)
        *at = '?';
}
