#include "base/text.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

bool blitref_parse_hex(const char *text, uint32_t *value) {
    if (text[0] == '0' && (text[1] == 'x' || text[1] == 'X'))
        text += 2;
    const size_t digits = strspn(text, "0123456789abcdefABCDEF");
    if (digits == 0 || digits > 8 || text[digits] != '\0')
        return false;
    *value = (uint32_t)strtoul(text, NULL, 16);
    return true;
}
