#define LANES 16
#define NATIVE __m512i
#define INTRINSIC(name) _mm512_##name
#define IN_EACH_BLOCK _mm512_broadcast_i32x4
#include "raster/vector/avx.h"

INLINE __mmask16 first_lanes(int32_t count) {
    return (__mmask16)((1U << count) - 1);
}

/* A load waits for any masked store that its whole width overlaps, such as the last glyph's; so the width is
 * kept down. */
INLINE vec32 load_part(const void *from, int32_t count) {
    if (count <= 8)
        return (vec32)_mm512_zextsi256_si512(_mm256_maskz_loadu_epi32((__mmask8)first_lanes(count), from));
    return (vec32)_mm512_maskz_loadu_epi32(first_lanes(count), from);
}

INLINE void store_part(void *to, vec32 value, int32_t count) {
    if (count <= 8)
        _mm256_mask_storeu_epi32(to, (__mmask8)first_lanes(count), _mm512_castsi512_si256((__m512i)value));
    else
        _mm512_mask_storeu_epi32(to, first_lanes(count), (__m512i)value);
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
    const __m512i packed = shuffle_bytes((__m512i)pixels, order);
    store(to,
          (vec32)_mm512_permutexvar_epi32((__m512i)(veci32){0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14}, packed));
}

INLINE vec32 load_rgb(const uint8_t *from) {
    const __m128i order = _mm_setr_epi8(0, 1, 2, 0, 3, 4, 5, 0, 6, 7, 8, 0, 9, 10, 11, 0);
    const __m512i spread = _mm512_permutexvar_epi32(
        (__m512i)(veci32){0, 1, 2, 0, 3, 4, 5, 0, 6, 7, 8, 0, 9, 10, 11}, (__m512i)load(from));
    return (vec32)shuffle_bytes(spread, order) | 0xff000000;
}

INLINE uint32_t lane_bits(veci32 mask) {
    return _mm512_test_epi32_mask((__m512i)mask, (__m512i)mask);
}

INLINE bool any_lane(veci32 lanes) {
    return _mm512_test_epi32_mask((__m512i)lanes, (__m512i)lanes) != 0;
}

#define HAS_LOOK_UP_BYTES
INLINE vec16 look_up_bytes(const uint16_t table[256], vec16 bytes) {
    const __m512i index = (__m512i)bytes;
    __m512i quarters[4];
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++)
        quarters[i] = _mm512_permutex2var_epi16((__m512i)load(table + 64 * i), index,
                                                (__m512i)load(table + 64 * i + 32));
    const __mmask32 odd = _mm512_test_epi16_mask(index, _mm512_set1_epi16(64));
    return (vec16)_mm512_mask_blend_epi16(_mm512_test_epi16_mask(index, _mm512_set1_epi16(128)),
                                          _mm512_mask_blend_epi16(odd, quarters[0], quarters[1]),
                                          _mm512_mask_blend_epi16(odd, quarters[2], quarters[3]));
}

#define KERNELS blitref_kernels_avx512
#include "raster/vector/kernels_tmpl.h"
