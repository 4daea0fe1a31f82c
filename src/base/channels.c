#include "base/channels.h"

#include <inttypes.h>

blitref_status blitref_channels_from_masks(const uint32_t masks[4], blitref_channels *channels,
                                           blitref_error *err) {
    for (size_t i = 0; i < 4; i++) {
        const uint32_t mask = masks[i];
        if (mask & (mask + (mask & -mask)))
            return blitref_fail(err, BLITREF_ERR_FORMAT, "the channel mask 0x%08" PRIx32 " has a gap", mask);
        channels->masks[i] = mask;
        channels->shifts[i] = (uint8_t)(mask ? __builtin_ctz(mask) : 0);
        channels->bits[i] = (uint8_t)__builtin_popcount(mask);
    }
    return BLITREF_OK;
}

static uint8_t channel(const blitref_channels *channels, size_t i, uint32_t pixel) {
    uint32_t value = (pixel & channels->masks[i]) >> channels->shifts[i], bits = channels->bits[i];
    if (bits == 0)
        return i == 3 ? 255 : 0;
    for (; bits < 8; bits *= 2)
        value |= value << bits;
    return (uint8_t)(value >> (bits - 8));
}

blitref_color blitref_channels_unpack(const blitref_channels *channels, uint32_t pixel) {
    return (blitref_color){channel(channels, 0, pixel), channel(channels, 1, pixel),
                           channel(channels, 2, pixel), channel(channels, 3, pixel)};
}

blitref_color blitref_channels_round(const blitref_channels *channels, uint32_t pixel) {
    uint8_t bytes[4];
    for (size_t i = 0; i < 4; i++) {
        const uint32_t most = channels->masks[i] >> channels->shifts[i];
        const bool narrow = most && most < 255;
        bytes[i] = (uint8_t)(narrow ? ((pixel >> channels->shifts[i] & most) * 255 + most / 2) / most
                                    : channel(channels, i, pixel));
    }
    return (blitref_color){bytes[0], bytes[1], bytes[2], bytes[3]};
}
