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

int blitref_natural_order(const char *a, const char *b) {
    size_t start = 0;
    while (a[start] && a[start] == b[start])
        start++;
    while (start > 0 && a[start - 1] >= '0' && a[start - 1] <= '9')
        start--;
    const size_t in_a = strspn(a + start, "0123456789"), in_b = strspn(b + start, "0123456789");
    if (in_a && in_b && in_a != in_b && a[start] != '0' && b[start] != '0')
        return in_a < in_b ? -1 : 1;
    return strcmp(a, b);
}

/* Combining marks take none, and East Asian scripts and emoji take two. */
static int32_t columns_of(uint32_t code) {
    static const struct {
        uint32_t first, last;
        int32_t columns;
    } ranges[] = {{0x300, 0x36f, 0},     {0x1100, 0x115f, 2},  {0x1160, 0x11ff, 0}, {0x200b, 0x200f, 0},
                  {0x3099, 0x309a, 0},   {0x2e80, 0xa4cf, 2},  {0xac00, 0xd7a3, 2}, {0xf900, 0xfaff, 2},
                  {0xfe00, 0xfe0f, 0},   {0xfe30, 0xfe6f, 2},  {0xff00, 0xff60, 2}, {0xffe0, 0xffe6, 2},
                  {0x1f300, 0x1faff, 2}, {0x20000, 0x3ffff, 2}};
    for (size_t i = 0; i < BLITREF_COUNT(ranges); i++)
        if (code >= ranges[i].first && code <= ranges[i].last)
            return ranges[i].columns;
    return 1;
}

int32_t blitref_text_columns(const char *text) {
    int32_t columns = 0;
    for (const uint8_t *at = (const uint8_t *)text; *at;) {
        int32_t more = *at >= 0xf0 ? 3 : *at >= 0xe0 ? 2 : *at >= 0xc0 ? 1 : 0;
        uint32_t code = *at++ & (more ? 0x3fU >> more : 0x7fU);
        for (; more > 0 && (*at & 0xc0) == 0x80; more--)
            code = code << 6 | (*at++ & 0x3fU);
        columns += code < 0x300 ? 1 : columns_of(code);
    }
    return columns;
}
