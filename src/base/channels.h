/* Pixels that are one integer, with a bit mask for each channel. */
#ifndef BLITREF_BASE_CHANNELS_H
#define BLITREF_BASE_CHANNELS_H

#include "base/error.h"

typedef struct blitref_channels {
    uint32_t masks[4]; /* red, green, blue, alpha; with no mask a colour is 0 and alpha is 255 */
    uint8_t shifts[4], bits[4];
} blitref_channels;

/* Fails for a mask whose bits are not one run. */
blitref_status blitref_channels_from_masks(const uint32_t masks[4], blitref_channels *channels,
                                           blitref_error *err);

/* A channel of under 8 bits widens by repeating its bits; a wider one keeps its top 8. */
blitref_color blitref_channels_unpack(const blitref_channels *channels, uint32_t pixel);

/* The same, but to the nearest of the 256 steps. */
blitref_color blitref_channels_round(const blitref_channels *channels, uint32_t pixel);

#endif
