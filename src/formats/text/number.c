#include "formats/text/number.h"

#include <locale.h>
#include <math.h>
#include <stdlib.h>

const char *blitref_read_number(const char *text, double *number) {
    const locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
    if (!plain)
        return NULL;
    char *end;
    *number = strtod_l(text, &end, plain);
    freelocale(plain);
    return end != text && isfinite(*number) ? end : NULL;
}
