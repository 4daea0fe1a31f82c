#define LANES 8
#define NATIVE __m256i
#define INTRINSIC(name) _mm256_##name
#define IN_EACH_BLOCK _mm256_broadcastsi128_si256
#include "raster/vector/avx.h"

INLINE __m256i first_lanes(int32_t count) {
    return (__m256i)((veci32){0, 1, 2, 3, 4, 5, 6, 7} < count);
}

INLINE vec32 load_part(const void *from, int32_t count) {
    return (vec32)_mm256_maskload_epi32(from, first_lanes(count));
}

INLINE void store_part(void *to, vec32 value, int32_t count) {
    _mm256_maskstore_epi32(to, first_lanes(count), (__m256i)value);
}

INLINE vec32 pick(const blitref_color *window, vec32 index) {
    return (vec32)_mm256_permutevar8x32_epi32((__m256i)load(window), (__m256i)index);
}

INLINE __m256i everywhere(const blitref_color *pair) {
    int64_t value;
    memcpy(&value, pair, sizeof value);
    return _mm256_set1_epi64x(value);
}

/* The pairs of lanes 0, 1, 4 and 5. Plain loads beat the gather instructions. */
INLINE __m256 four_pairs(const blitref_color *base, const int32_t *index) {
    const __m256i low = _mm256_blend_epi32(everywhere(base + index[0]), everywhere(base + index[1]), 0x0c);
    const __m256i high = _mm256_blend_epi32(everywhere(base + index[4]), everywhere(base + index[5]), 0xc0);
    return (__m256)_mm256_blend_epi32(low, high, 0xf0);
}

INLINE void gather_pairs(const blitref_color *base, const int32_t *index, vec32 *first, vec32 *second) {
    const __m256 a = four_pairs(base, index), b = four_pairs(base, index + 2);
    *first = (vec32)_mm256_shuffle_ps(a, b, 0x88);
    *second = (vec32)_mm256_shuffle_ps(a, b, 0xdd);
}

INLINE vec32 gather(const blitref_color *base, const int32_t *index) {
    vec32 first, second;
    gather_pairs(base, index, &first, &second);
    return first;
}

INLINE void store_rgb(uint8_t *to, vec32 pixels) {
    const __m128i order = _mm_setr_epi8(0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 0, 0, 0, 0);
    const __m256i packed = shuffle_bytes((__m256i)pixels, order);
    store(to, (vec32)_mm256_permutevar8x32_epi32(packed, _mm256_setr_epi32(0, 1, 2, 4, 5, 6, 0, 0)));
}

INLINE vec32 load_rgb(const uint8_t *from) {
    const __m128i order = _mm_setr_epi8(0, 1, 2, 0, 3, 4, 5, 0, 6, 7, 8, 0, 9, 10, 11, 0);
    const __m256i spread =
        _mm256_permutevar8x32_epi32((__m256i)load(from), _mm256_setr_epi32(0, 1, 2, 0, 3, 4, 5, 0));
    return (vec32)shuffle_bytes(spread, order) | 0xff000000;
}

INLINE uint32_t lane_bits(veci32 mask) {
    return (uint32_t)_mm256_movemask_ps((__m256)mask);
}

INLINE bool any_lane(veci32 lanes) {
    return !_mm256_testz_si256((__m256i)lanes, (__m256i)lanes);
}

#define KERNELS blitref_kernels_avx2
#include "raster/vector/kernels_tmpl.h"
