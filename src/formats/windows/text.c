#include "formats/windows/posix.h"

#include <ctype.h>

static char *writable(const void *found) {
    char *pointer;
    memcpy(&pointer, &found, sizeof pointer);
    return pointer;
}

void *blitref_memmem(const void *bytes, size_t size, const void *sought, size_t length) {
    for (const char *at = bytes; size >= length && size > 0; at++, size--)
        if (memcmp(at, sought, length) == 0)
            return writable(at);
    return NULL;
}

char *blitref_strcasestr(const char *text, const char *sought) {
    const size_t length = strlen(sought);
    do {
        if (strncasecmp(text, sought, length) == 0)
            return writable(text);
    } while (*text++);
    return NULL;
}

char *blitref_strndup(const char *text, size_t most) {
    const size_t length = strnlen(text, most);
    char *copy = calloc(length + 1, 1);
    return copy ? memcpy(copy, text, length) : NULL;
}

/* Where two names first differ inside a number, the longer number is the greater. */
int blitref_strverscmp(const char *a, const char *b) {
    size_t same = 0;
    while (a[same] && a[same] == b[same])
        same++;
    size_t start = same;
    while (start > 0 && isdigit((unsigned char)a[start - 1]))
        start--;
    const size_t in_a = strspn(a + start, "0123456789"), in_b = strspn(b + start, "0123456789");
    if (in_a && in_b && in_a != in_b && a[start] != '0' && b[start] != '0')
        return in_a < in_b ? -1 : 1;
    return strcmp(a, b);
}

/* Not _strtod_l: the old C library's does not round correctly, as mingw-w64's strtod does. */
double blitref_strtod_plain(const char *text, char **end) {
    char *copy = strndup(text, strspn(text, " \t+-.0123456789abcdefABCDEFxXpP")), *stop = copy;
    char *point = copy ? strchr(copy, '.') : NULL;
    if (point)
        *point = *localeconv()->decimal_point;
    const double number = copy ? strtod(copy, &stop) : 0;
    *end = writable(text + (stop - copy));
    free(copy);
    return number;
}
