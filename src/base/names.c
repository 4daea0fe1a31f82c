#include "base/names.h"

#include "base/text.h"

#include <string.h>

enum { COMPARED_BYTES = 64 };

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Insertions, deletions, replacements and swaps of neighbours. A replacement costs more than the others,
 * so that "rotation" is nearer to "rotate" than a short name is to any other short name. */
static size_t edit_distance(const char *a, const char *b) {
    const size_t rows = strnlen(a, COMPARED_BYTES), columns = strnlen(b, COMPARED_BYTES);
    size_t cost[COMPARED_BYTES + 1][COMPARED_BYTES + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = 2 * (i + j);
                continue;
            }
            const size_t replaced =
                cost[i - 1][j - 1] + (blitref_ascii_lower(a[i - 1]) == blitref_ascii_lower(b[j - 1]) ? 0 : 3);
            cost[i][j] = least(replaced, least(cost[i - 1][j], cost[i][j - 1]) + 2);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = least(cost[i][j], cost[i - 2][j - 2] + 2);
        }
    }
    return cost[rows][columns];
}

void blitref_nearest_offer(blitref_nearest *nearest, const char *known) {
    const size_t distance = edit_distance(nearest->typed, known);
    if (!nearest->best || distance < nearest->distance) {
        nearest->best = known;
        nearest->distance = distance;
    }
}

bool blitref_nearest_is_close(const blitref_nearest *nearest) {
    return nearest->best && nearest->distance <= strlen(nearest->typed) + 1;
}

static bool same_name(const char *a, const char *b) {
    for (;; a++, b++) {
        a += strspn(a, "_-");
        b += strspn(b, "_-");
        if (blitref_ascii_lower(*a) != blitref_ascii_lower(*b))
            return false;
        if (!*a)
            return true;
    }
}

blitref_status blitref_name_lookup(const char *typed, const char *const *names, size_t count,
                                   const char *what, size_t *index, blitref_error *err) {
    for (size_t i = 0; i < count; i++) {
        if (names[i] && same_name(typed, names[i])) {
            *index = i;
            return BLITREF_OK;
        }
    }
    blitref_nearest nearest = {.typed = typed};
    for (size_t i = 0; i < count; i++)
        if (names[i])
            blitref_nearest_offer(&nearest, names[i]);
    return blitref_fail_unknown(err, BLITREF_ERR_ARGUMENT, what, &nearest);
}

blitref_status blitref_fail_unknown(blitref_error *err, blitref_status status, const char *what,
                                    const blitref_nearest *nearest) {
    if (!nearest->best)
        return blitref_fail(err, status, "unknown %s \"%.200s\"; there is none", what, nearest->typed);
    return blitref_fail(err, status, "unknown %s \"%.200s\"; did you mean \"%.200s\"?", what, nearest->typed,
                        nearest->best);
}
