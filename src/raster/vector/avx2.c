#define LANES 8
#include "raster/vector/lanes.h"

#include <immintrin.h>

INLINE __m256i first_lanes(int32_t count) {
    return (__m256i)((veci32){0, 1, 2, 3, 4, 5, 6, 7} < count);
}

INLINE vec32 load_part(const void *from, int32_t count) {
    return (vec32)_mm256_maskload_epi32(from, first_lanes(count));
}

INLINE void store_part(void *to, vec32 value, int32_t count) {
    _mm256_maskstore_epi32(to, first_lanes(count), (__m256i)value);
}

INLINE vec16 multiply_high(vec16 a, vec16 b) {
    return (vec16)_mm256_mulhi_epu16((__m256i)a, (__m256i)b);
}

INLINE vec32 add_bytes_saturating(vec32 a, vec32 b) {
    return (vec32)_mm256_adds_epu8((__m256i)a, (__m256i)b);
}

INLINE vec16 spread_seconds(vec16 pairs) {
    const __m128i order = _mm_setr_epi8(2, 3, 2, 3, 6, 7, 6, 7, 10, 11, 10, 11, 14, 15, 14, 15);
    return (vec16)_mm256_shuffle_epi8((__m256i)pairs, _mm256_broadcastsi128_si256(order));
}

INLINE veci32 clamp_lanes(veci32 value, veci32 high) {
    return (veci32)_mm256_min_epi32(_mm256_max_epi32((__m256i)value, _mm256_setzero_si256()), (__m256i)high);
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
    const __m256i packed = _mm256_shuffle_epi8((__m256i)pixels, _mm256_broadcastsi128_si256(order));
    store(to, (vec32)_mm256_permutevar8x32_epi32(packed, _mm256_setr_epi32(0, 1, 2, 4, 5, 6, 0, 0)));
}

INLINE vec32 load_rgb(const uint8_t *from) {
    const __m128i order = _mm_setr_epi8(0, 1, 2, 0, 3, 4, 5, 0, 6, 7, 8, 0, 9, 10, 11, 0);
    const __m256i spread =
        _mm256_permutevar8x32_epi32((__m256i)load(from), _mm256_setr_epi32(0, 1, 2, 0, 3, 4, 5, 0));
    return (vec32)_mm256_shuffle_epi8(spread, _mm256_broadcastsi128_si256(order)) | 0xff000000;
}

INLINE bool any_lane(veci32 lanes) {
    return !_mm256_testz_si256((__m256i)lanes, (__m256i)lanes);
}

INLINE vec32 swap_red_and_blue(vec32 pixels) {
    const __m128i order = _mm_setr_epi8(2, 1, 0, 3, 6, 5, 4, 7, 10, 9, 8, 11, 14, 13, 12, 15);
    return (vec32)_mm256_shuffle_epi8((__m256i)pixels, _mm256_broadcastsi128_si256(order));
}

/* One instruction multiplies a source byte and a canvas byte by their weights and adds them. It takes one
 * side as signed, so 128 comes off those bytes first, and 128 * 255 goes back on the sum. */
#define HAS_MIX_BYTES
INLINE vec32 mix_bytes(vec32 source, vec32 canvas, vec32 alphas, int8_t at) {
    const __m128i first = _mm_setr_epi8(0, 0, 0, 0, 0, 0, 0, 0, 4, 4, 4, 4, 4, 4, 4, 4);
    const __m256i order = _mm256_broadcastsi128_si256(_mm_add_epi8(first, _mm_set1_epi8(at)));
    const __m256i a = (__m256i)(source ^ 0x80808080), b = (__m256i)(canvas ^ 0x80808080);
    const vec16 left = (vec16)_mm256_shuffle_epi8((__m256i)alphas, order) ^ 0xff00;
    const vec16 right =
        (vec16)_mm256_shuffle_epi8((__m256i)alphas, (__m256i)((vec32)order + 0x08080808)) ^ 0xff00;
    const vec16 low =
        (vec16)_mm256_maddubs_epi16((__m256i)left, _mm256_unpacklo_epi8(a, b)) + (128 * 255 + 1);
    const vec16 high =
        (vec16)_mm256_maddubs_epi16((__m256i)right, _mm256_unpackhi_epi8(a, b)) + (128 * 255 + 1);
    return (vec32)_mm256_packus_epi16((__m256i)multiply_high(low, (vec16){0} + 257),
                                      (__m256i)multiply_high(high, (vec16){0} + 257));
}

#define KERNELS blitref_kernels_avx2
#include "raster/vector/kernels_tmpl.h"
