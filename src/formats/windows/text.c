#include "formats/windows/posix.h"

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
