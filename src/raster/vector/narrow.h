/* The operations that every instruction set of four lanes does the same way. */
#ifndef BLITREF_RASTER_VECTOR_NARROW_H
#define BLITREF_RASTER_VECTOR_NARROW_H

#define LANES 4
#include "raster/vector/lanes.h"

typedef uint64_t vec64 __attribute__((vector_size(16)));

INLINE uint32_t load_one(const void *from, ptrdiff_t index) {
    uint32_t value;
    memcpy(&value, (const uint8_t *)from + 4 * index, sizeof value);
    return value;
}

INLINE uint64_t load_two(const blitref_color *from) {
    uint64_t value;
    memcpy(&value, from, sizeof value);
    return value;
}

INLINE vec32 load_part(const void *from, int32_t count) {
    return (vec32){load_one(from, 0), load_one(from, count > 1), load_one(from, count > 2 ? 2 : 0),
                   load_one(from, count - 1)};
}

INLINE void store_part(void *to, vec32 value, int32_t count) {
    for (int32_t i = 0; i < LANES; i++)
        if (i < count)
            memcpy((uint8_t *)to + 4 * i, &(uint32_t){value[i]}, 4);
}

INLINE vec32 pick(const blitref_color *window, vec32 index) {
    return (vec32){load_one(window, index[0]), load_one(window, index[1]), load_one(window, index[2]),
                   load_one(window, index[3])};
}

INLINE vec32 gather(const blitref_color *base, const int32_t *index) {
    return (vec32){load_one(base, index[0]), load_one(base, index[1]), load_one(base, index[2]),
                   load_one(base, index[3])};
}

INLINE void gather_pairs(const blitref_color *base, const int32_t *index, vec32 *first, vec32 *second) {
    const vec32 low = (vec32)(vec64){load_two(base + index[0]), load_two(base + index[1])};
    const vec32 high = (vec32)(vec64){load_two(base + index[2]), load_two(base + index[3])};
    *first = (vec32){low[0], low[2], high[0], high[2]};
    *second = (vec32){low[1], low[3], high[1], high[3]};
}

INLINE void store_rgb(uint8_t *to, vec32 pixels) {
    const vec64 pairs = ((vec64)pixels & 0xffffff) | ((vec64)pixels >> 8 & 0xffffff000000);
    memcpy(to, &(uint64_t){pairs[0]}, 8);
    memcpy(to + 6, &(uint64_t){pairs[1]}, 8);
}

INLINE vec32 load_rgb(const uint8_t *from) {
    return (vec32){load_one(from, 0), load_one(from + 3, 0), load_one(from + 6, 0), load_one(from + 9, 0)} |
           0xff000000;
}

INLINE uint32_t lane_bits(veci32 mask) {
    return (uint32_t)((mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8));
}

INLINE bool any_lane(veci32 lanes) {
    return (((vec64)lanes)[0] | ((vec64)lanes)[1]) != 0;
}

INLINE vec32 swap_red_and_blue(vec32 pixels) {
    return (pixels & 0xff00ff00) | ((pixels >> 16 | pixels << 16) & 0xff00ff);
}

#endif
