#include "formats/files/numbered.h"

#include "base/array.h"
#include "formats/files/path.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

blitref_numbered blitref_numbered_parse(const char *pattern) {
    blitref_numbered numbered = {pattern};
    for (const char *at = strchr(pattern, '%'); at; at = strchr(at + 1, '%')) {
        const size_t length = strspn(at + 1, "0123456789");
        /* "%20d" is a space and a letter from a URL, not a width. */
        if (at[1 + length] == 'd' && (length < 2 || (length <= 3 && at[1] == '0')))
            numbered = (blitref_numbered){pattern, at, at + length + 2, (int32_t)strtol(at + 1, NULL, 10)};
    }
    return numbered;
}

char *blitref_numbered_path(const blitref_numbered *numbered, int64_t number) {
    if (!numbered->number)
        return strdup(numbered->pattern);
    return blitref_format("%.*s%0*" PRId64 "%s", (int)(numbered->number - numbered->pattern),
                          numbered->pattern, numbered->digits, number, numbered->rest);
}

bool blitref_is_pattern(const char *path) {
    return blitref_numbered_parse(blitref_path_name(path)).number != NULL;
}

bool blitref_numbered_fits(const blitref_numbered *numbered, const char *name) {
    const size_t start = (size_t)(numbered->number - numbered->pattern);
    if (strncmp(name, numbered->pattern, start) != 0)
        return false;
    const size_t digits = strspn(name + start, "0123456789");
    return digits > 0 && strcmp(name + start + digits, numbered->rest) == 0;
}
