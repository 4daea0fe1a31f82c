#include "formats/picture/depth.h"

#include <stdlib.h>

static int32_t distance_from_grid(int32_t sample, float gain) {
    return abs(sample - (int32_t)(blitref_nearest_level((float)sample * gain) / gain + 0.5F));
}

void blitref_widening_add(blitref_widening *widening, const uint16_t *samples, size_t count, int32_t depth) {
    const float scaled = blitref_scaled_gain(depth), shifted = blitref_shifted_gain(depth);
    /* FFmpeg goes through Y'CbCr on the way, which leaves most samples up to 35/256 of a level off. */
    const int32_t noise = depth <= 10 ? 1 : (40 << (depth - 8)) / 256;
    for (size_t i = 0; i < count; i++) {
        widening->off_scaled += distance_from_grid(samples[i], scaled) > 0;
        widening->off_shifted += distance_from_grid(samples[i], shifted) > noise;
    }
}

/* Samples that never had 8 bits lie off both grids, and are read by the standard. A few of FFmpeg's stray
 * further, where it clips a saturated colour. */
float blitref_narrowing_gain(blitref_widening widening, int32_t depth) {
    return 8 * widening.off_shifted < widening.off_scaled ? blitref_shifted_gain(depth)
                                                          : blitref_scaled_gain(depth);
}
