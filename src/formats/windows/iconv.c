#include "formats/windows/iconv.h"

#include <stdlib.h>
#include <string.h>
#include <windows.h>

enum { SHIFT_JIS = 932, UTF_16BE = 1201, PAGE_BITS = 16 };

static iconv_t code_page(const char *name) {
    return strcmp(name, "UTF-8") == 0 ? CP_UTF8 : strcmp(name, "CP932") == 0 ? SHIFT_JIS : UTF_16BE;
}

iconv_t blitref_iconv_open(const char *to, const char *from) {
    return code_page(to) << PAGE_BITS | code_page(from);
}

/* These two give 0 for a text that they cannot convert. */
static int widen(UINT page, const char *text, int size, wchar_t *wide) {
    if (page != UTF_16BE)
        return MultiByteToWideChar(page, MB_ERR_INVALID_CHARS, text, size, wide, size);
    for (int i = 0; i + 1 < size; i += 2)
        wide[i / 2] = (wchar_t)((uint8_t)text[i] << 8 | (uint8_t)text[i + 1]);
    return size % 2 ? 0 : size / 2;
}

static int narrow(UINT page, const wchar_t *wide, int count, char *text, int room) {
    if (page == CP_UTF8)
        return WideCharToMultiByte(page, WC_ERR_INVALID_CHARS, wide, count, text, room, NULL, NULL);
    BOOL replaced = FALSE;
    const int size =
        WideCharToMultiByte(page, WC_NO_BEST_FIT_CHARS, wide, count, text, room, NULL, &replaced);
    return replaced ? 0 : size;
}

size_t blitref_iconv(iconv_t converter, char **in, size_t *left, char **out, size_t *room) {
    if (*left == 0)
        return 0;
    wchar_t *wide = calloc(*left, sizeof *wide);
    const int count = wide ? widen((uint16_t)converter, *in, (int)*left, wide) : 0;
    const size_t size =
        count ? (size_t)narrow((UINT)(converter >> PAGE_BITS), wide, count, *out, (int)*room) : 0;
    free(wide);
    if (size == 0)
        return SIZE_MAX;
    *in += *left;
    *left = 0;
    *out += size;
    *room -= size;
    return 0;
}
