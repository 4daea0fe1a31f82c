#include "raster/vector/narrow.h"

#include <emmintrin.h>

INLINE vec16 multiply_high(vec16 a, vec16 b) {
    return (vec16)_mm_mulhi_epu16((__m128i)a, (__m128i)b);
}

INLINE vec32 add_bytes_saturating(vec32 a, vec32 b) {
    return (vec32)_mm_adds_epu8((__m128i)a, (__m128i)b);
}

INLINE vec16 spread_seconds(vec16 pairs) {
    return (vec16)_mm_shufflehi_epi16(_mm_shufflelo_epi16((__m128i)pairs, 0xf5), 0xf5);
}

INLINE veci32 clamp_lanes(veci32 value, veci32 high) {
    const veci32 above = value > high;
    return ((value & ~above) | (high & above)) & (value > 0);
}

#define KERNELS blitref_kernels_sse2
#include "raster/vector/kernels_tmpl.h"
