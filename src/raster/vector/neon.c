#include "raster/vector/narrow.h"

#include <arm_neon.h>

INLINE vec16 multiply_high(vec16 a, vec16 b) {
    const uint32x4_t low = vmull_u16(vget_low_u16(a), vget_low_u16(b)), high = vmull_high_u16(a, b);
    return vuzp2q_u16(vreinterpretq_u16_u32(low), vreinterpretq_u16_u32(high));
}

INLINE vec32 add_bytes_saturating(vec32 a, vec32 b) {
    return (vec32)vqaddq_u8((uint8x16_t)a, (uint8x16_t)b);
}

INLINE vec16 spread_seconds(vec16 pairs) {
    return vtrn2q_u16(pairs, pairs);
}

INLINE veci32 clamp_lanes(veci32 value, veci32 high) {
    return vminq_s32(vmaxq_s32(value, vdupq_n_s32(0)), high);
}

#define KERNELS blitref_kernels_neon
#include "raster/vector/kernels_tmpl.h"
