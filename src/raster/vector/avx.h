/* The operations that AVX2 and AVX-512 do the same way. Each defines LANES, its NATIVE vector type, the name
 * of an INTRINSIC, and the one that repeats 16 bytes IN_EACH_BLOCK. */
#ifndef BLITREF_RASTER_VECTOR_AVX_H
#define BLITREF_RASTER_VECTOR_AVX_H

#include "raster/vector/lanes.h"

#include <immintrin.h>

/* Within each block of 16 bytes. */
INLINE NATIVE shuffle_bytes(NATIVE bytes, __m128i order) {
    return INTRINSIC(shuffle_epi8)(bytes, IN_EACH_BLOCK(order));
}

INLINE vec16 multiply_high(vec16 a, vec16 b) {
    return (vec16)INTRINSIC(mulhi_epu16)((NATIVE)a, (NATIVE)b);
}

INLINE vec32 add_bytes_saturating(vec32 a, vec32 b) {
    return (vec32)INTRINSIC(adds_epu8)((NATIVE)a, (NATIVE)b);
}

INLINE vec16 spread_seconds(vec16 pairs) {
    return (vec16)shuffle_bytes((NATIVE)pairs,
                                _mm_setr_epi8(2, 3, 2, 3, 6, 7, 6, 7, 10, 11, 10, 11, 14, 15, 14, 15));
}

INLINE veci32 clamp_lanes(veci32 value, veci32 high) {
    return (veci32)INTRINSIC(min_epi32)(INTRINSIC(max_epi32)((NATIVE)value, (NATIVE){0}), (NATIVE)high);
}

INLINE vec32 swap_red_and_blue(vec32 pixels) {
    return (vec32)shuffle_bytes((NATIVE)pixels,
                                _mm_setr_epi8(2, 1, 0, 3, 6, 5, 4, 7, 10, 9, 8, 11, 14, 13, 12, 15));
}

/* One instruction multiplies a source byte and a canvas byte by their weights and adds them. It takes one
 * side as signed, so 128 comes off those bytes first, and 128 * 255 goes back on the sum. */
#define HAS_MIX_BYTES
INLINE vec32 mix_bytes(vec32 source, vec32 canvas, vec32 alphas, int8_t at) {
    const __m128i first = _mm_setr_epi8(0, 0, 0, 0, 0, 0, 0, 0, 4, 4, 4, 4, 4, 4, 4, 4);
    const __m128i order = _mm_add_epi8(first, _mm_set1_epi8(at));
    const NATIVE a = (NATIVE)(source ^ 0x80808080), b = (NATIVE)(canvas ^ 0x80808080);
    const vec16 left = (vec16)shuffle_bytes((NATIVE)alphas, order) ^ 0xff00;
    const vec16 right = (vec16)shuffle_bytes((NATIVE)alphas, _mm_add_epi8(order, _mm_set1_epi8(8))) ^ 0xff00;
    const vec16 low =
        (vec16)INTRINSIC(maddubs_epi16)((NATIVE)left, INTRINSIC(unpacklo_epi8)(a, b)) + (128 * 255 + 1);
    const vec16 high =
        (vec16)INTRINSIC(maddubs_epi16)((NATIVE)right, INTRINSIC(unpackhi_epi8)(a, b)) + (128 * 255 + 1);
    return (vec32)INTRINSIC(packus_epi16)((NATIVE)multiply_high(low, (vec16){0} + 257),
                                          (NATIVE)multiply_high(high, (vec16){0} + 257));
}

#endif
