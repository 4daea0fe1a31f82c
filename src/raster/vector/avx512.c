#define LANES 16
#include "raster/vector/lanes.h"

#include <immintrin.h>

INLINE __mmask16 first_lanes(int32_t count) {
    return (__mmask16)((1U << count) - 1);
}

INLINE vec32 load_part(const void *from, int32_t count) {
    return (vec32)_mm512_maskz_loadu_epi32(first_lanes(count), from);
}

INLINE void store_part(void *to, vec32 value, int32_t count) {
    _mm512_mask_storeu_epi32(to, first_lanes(count), (__m512i)value);
}

INLINE vec16 multiply_high(vec16 a, vec16 b) {
    return (vec16)_mm512_mulhi_epu16((__m512i)a, (__m512i)b);
}

INLINE vec32 add_bytes_saturating(vec32 a, vec32 b) {
    return (vec32)_mm512_adds_epu8((__m512i)a, (__m512i)b);
}

INLINE vec16 spread_seconds(vec16 pairs) {
    const __m128i order = _mm_setr_epi8(2, 3, 2, 3, 6, 7, 6, 7, 10, 11, 10, 11, 14, 15, 14, 15);
    return (vec16)_mm512_shuffle_epi8((__m512i)pairs, _mm512_broadcast_i32x4(order));
}

INLINE veci32 clamp_lanes(veci32 value, veci32 high) {
    return (veci32)_mm512_min_epi32(_mm512_max_epi32((__m512i)value, _mm512_setzero_si512()), (__m512i)high);
}

INLINE vec32 pick(const blitref_color *window, vec32 index) {
    return (vec32)_mm512_permutexvar_epi32((__m512i)index, (__m512i)load(window));
}

/* Plain loads beat the gather instructions. */
INLINE __m512i eight_pairs(const blitref_color *base, const int32_t *index) {
    int64_t pair;
    memcpy(&pair, base + index[0], sizeof pair);
    __m512i pairs = _mm512_set1_epi64(pair);
#pragma GCC unroll 7
    for (int32_t lane = 1; lane < 8; lane++) {
        memcpy(&pair, base + index[lane], sizeof pair);
        pairs = _mm512_mask_set1_epi64(pairs, (__mmask8)(1 << lane), pair);
    }
    return pairs;
}

INLINE void gather_pairs(const blitref_color *base, const int32_t *index, vec32 *first, vec32 *second) {
    const veci32 evens = {0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30};
    const __m512i low = eight_pairs(base, index), high = eight_pairs(base, index + 8);
    *first = (vec32)_mm512_permutex2var_epi32(low, (__m512i)evens, high);
    *second = (vec32)_mm512_permutex2var_epi32(low, (__m512i)(evens + 1), high);
}

INLINE vec32 gather(const blitref_color *base, const int32_t *index) {
    __m512i halves[2] = {_mm512_setzero_si512(), _mm512_setzero_si512()};
#pragma GCC unroll 16
    for (int32_t lane = 0; lane < LANES; lane++) {
        int32_t texel;
        memcpy(&texel, base + index[lane], sizeof texel);
        halves[lane % 2] = _mm512_mask_set1_epi32(halves[lane % 2], (__mmask16)(3 << (lane & ~1)), texel);
    }
    return (vec32)_mm512_mask_blend_epi32(0xaaaa, halves[0], halves[1]);
}

INLINE void store_rgb(uint8_t *to, vec32 pixels) {
    const __m128i order = _mm_setr_epi8(0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 0, 0, 0, 0);
    const __m512i packed = _mm512_shuffle_epi8((__m512i)pixels, _mm512_broadcast_i32x4(order));
    store(to,
          (vec32)_mm512_permutexvar_epi32((__m512i)(veci32){0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14}, packed));
}

#define KERNELS blitref_kernels_avx512
#include "raster/vector/kernels_tmpl.h"
