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
