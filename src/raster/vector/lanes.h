/* The vector types, LANES pixels wide. The file for each instruction set defines LANES, includes this,
 * supplies the few operations that C's vector extensions cannot spell, and includes kernels_tmpl.h. */
#ifndef BLITREF_RASTER_VECTOR_LANES_H
#define BLITREF_RASTER_VECTOR_LANES_H

#include "raster/kernels.h"

#include <string.h>

#define INLINE static inline __attribute__((always_inline))

typedef uint32_t vec32 __attribute__((vector_size(4 * LANES))); /* a pixel a lane */
typedef int32_t veci32 __attribute__((vector_size(4 * LANES)));
typedef float vecf32 __attribute__((vector_size(4 * LANES)));
typedef uint16_t vec16 __attribute__((vector_size(4 * LANES))); /* two of a pixel's channels a lane pair */

INLINE vec32 load(const void *from) {
    vec32 value;
    memcpy(&value, from, sizeof value);
    return value;
}

INLINE void store(void *to, vec32 value) {
    memcpy(to, &value, sizeof value);
}

/* The first `count` pixels, from 1 to LANES; no other byte is touched. */
INLINE vec32 load_part(const void *from, int32_t count);
INLINE void store_part(void *to, vec32 value, int32_t count);

/* The top 16 bits of each product. */
INLINE vec16 multiply_high(vec16 a, vec16 b);
INLINE vec32 add_bytes_saturating(vec32 a, vec32 b);
/* The second of each pair of lanes, in both. */
INLINE vec16 spread_seconds(vec16 pairs);
/* To between 0 and `high`. */
INLINE veci32 clamp_lanes(veci32 value, veci32 high);

/* Optional, under HAS_MIX_BYTES: mix_bytes(source, canvas, alphas, at) gives each byte's
 * (source * alpha + canvas * (255 - alpha)) / 255, where a lane's alpha is byte `at` of `alphas`.
 * Under HAS_LOOK_UP_BYTES: look_up_bytes(table, bytes) gives table[byte] for each half of each lane. */

/* Some lane is not 0. */
INLINE bool any_lane(veci32 lanes);
/* A bit for each lane of a comparison, the first lowest. */
INLINE uint32_t lane_bits(veci32 mask);
INLINE vec32 swap_red_and_blue(vec32 pixels);

/* window[index], for indices below LANES. */
INLINE vec32 pick(const blitref_color *window, vec32 index);
/* base[index], and with it base[index + 1]. The indices are in memory. */
INLINE vec32 gather(const blitref_color *base, const int32_t *index);
INLINE void gather_pairs(const blitref_color *base, const int32_t *index, vec32 *first, vec32 *second);

/* Writes the pixels without their alphas, and after them up to LANES bytes of no meaning. */
INLINE void store_rgb(uint8_t *to, vec32 pixels);
/* Reads such pixels, with an alpha of 255, and after them up to LANES bytes. */
INLINE vec32 load_rgb(const uint8_t *from);

#endif
