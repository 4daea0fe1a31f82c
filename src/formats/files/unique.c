#include "formats/files/unique.h"

#include "base/array.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_PART = 200, MOST_FOLDERS = 8 };

char *blitref_name_fold(const char *name) {
    char *folded = strdup(name);
    for (char *c = folded; c && *c; c++)
        *c = (char)(*c == '\\' ? '/' : blitref_ascii_lower(*c));
    return folded;
}

char *blitref_unique_name(json_t *taken, const char *wanted) {
    char *key = wanted ? blitref_name_fold(wanted) : NULL;
    if (!key)
        return NULL;
    json_t *count = json_object_get(taken, key);
    const bool is_new = !count && json_object_set_new_nocheck(taken, key, json_integer(1)) == 0;
    free(key);
    if (!count)
        return is_new ? strdup(wanted) : NULL;
    for (;;) {
        json_integer_set(count, json_integer_value(count) + 1);
        char *name = blitref_format("%s~%lld", wanted, (long long)json_integer_value(count));
        key = name ? blitref_name_fold(name) : NULL;
        const bool is_free = key && !json_object_get(taken, key);
        const bool stored = is_free && json_object_set_new_nocheck(taken, key, json_integer(1)) == 0;
        const bool failed = !key || is_free;
        free(key);
        if (stored)
            return name;
        free(name);
        if (failed)
            return NULL;
    }
}

static bool is_device(const char *part, size_t length) {
    static const char *const devices[] = {"con", "prn", "aux", "nul", "com", "lpt"};
    for (size_t i = 0; i < BLITREF_COUNT(devices); i++) {
        const size_t end = i < 4 ? 3 : 4; /* the last two take a digit */
        if (length >= end && strncasecmp(part, devices[i], 3) == 0 && (length == end || part[end] == '.') &&
            (end == 3 || (part[3] >= '0' && part[3] <= '9')))
            return true;
    }
    return false;
}

/* A dot is kept only inside a file's name, so no part is "..", hidden, or a folder named like a file. */
static void append_part(blitref_buffer *path, const char *part, size_t length, bool is_folder) {
    if (length > LONGEST_PART)
        for (length = LONGEST_PART; length > 0 && (part[length] & 0xC0) == 0x80;)
            length--;
    if (length == 0 || is_device(part, length))
        blitref_append(path, "_", 1);
    for (size_t i = 0; i < length; i++) {
        const bool at_end = i == 0 || i + 1 == length;
        const bool unsafe = (uint8_t)part[i] < ' ' || strchr("<>:\"|?*/\\\x7f", part[i]) ||
                            (part[i] == '.' && (at_end || is_folder)) || (part[i] == ' ' && at_end);
        blitref_append(path, unsafe ? "_" : &part[i], 1);
    }
}

char *blitref_unique_stem(json_t *taken, const char *stored, bool folders) {
    blitref_buffer path = {0};
    size_t length;
    for (int32_t depth = 0; folders && depth < MOST_FOLDERS && stored[length = strcspn(stored, "/\\")];
         depth++) {
        append_part(&path, stored, length, true);
        blitref_append(&path, "/", 1);
        stored += length + 1;
    }
    const char *dot = strrchr(stored, '.');
    append_part(&path, stored, dot && !strpbrk(dot, "/\\~") ? (size_t)(dot - stored) : strlen(stored), false);
    char *stem = path.failed ? NULL : blitref_unique_name(taken, path.data);
    free(path.data);
    return stem;
}
