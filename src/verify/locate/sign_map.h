/* How a sign map is laid out, for those who write it and those who read it. */
#ifndef BLITREF_VERIFY_LOCATE_SIGN_MAP_H
#define BLITREF_VERIFY_LOCATE_SIGN_MAP_H

#include "verify/locate/match.h"

/* A scan tries this many positions of a row at once. Rows are padded by as many. */
enum { BLITREF_SCAN_RUN = 64 };

static inline size_t blitref_sign_plane(const blitref_sign_map *map) {
    return (size_t)(map->across + 2 * BLITREF_SCAN_RUN) * (size_t)map->down;
}

static inline int8_t *blitref_sign_row(const blitref_sign_map *map, int32_t row) {
    return map->signs + (size_t)row * (size_t)(map->across + 2 * BLITREF_SCAN_RUN) + BLITREF_SCAN_RUN;
}

/* A window of this area is searched only if so many of its pixels are wrong. */
static inline double blitref_fewest_wrong(double area) {
    return area > 16 ? area / 16 : 1;
}

#endif
