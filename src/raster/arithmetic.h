/* The roundings that the steps of the pipeline share. */
#ifndef BLITREF_RASTER_ARITHMETIC_H
#define BLITREF_RASTER_ARITHMETIC_H

#include "blitref/draw.h"

/* A sum of products of two bytes, back to the range of a byte. */
static inline int32_t blitref_div255(int32_t value, blitref_arithmetic arithmetic) {
    return (value + (arithmetic == BLITREF_ROUND ? 127 : 0)) / 255;
}

static inline uint8_t blitref_channel(blitref_color color, size_t channel) {
    const uint32_t word =
        color.r | (uint32_t)color.g << 8 | (uint32_t)color.b << 16 | (uint32_t)color.a << 24;
    return (uint8_t)(word >> 8 * channel);
}

/* The `channels`, which are BLITREF_CHANNEL_ bits, of the first colour, and the others of the second. */
static inline blitref_color blitref_color_pick(uint8_t channels, blitref_color a, blitref_color b) {
    if (!channels)
        return b;
    return (blitref_color){
        channels & BLITREF_CHANNEL_RED ? a.r : b.r, channels & BLITREF_CHANNEL_GREEN ? a.g : b.g,
        channels & BLITREF_CHANNEL_BLUE ? a.b : b.b, channels & BLITREF_CHANNEL_ALPHA ? a.a : b.a};
}

/* The greatest value of a channel of a list's `bits`. */
static inline int32_t blitref_bits_most(uint8_t bits) {
    return bits == 0 || bits >= 8 ? 255 : (1 << bits) - 1;
}

/* Rounds a byte to `bits`, and repeats those bits to make a byte again. */
static inline uint8_t blitref_fit_bits(uint8_t value, uint8_t bits) {
    const int32_t most = blitref_bits_most(bits);
    return most == 255 ? value : (uint8_t)(blitref_div255(value * most, BLITREF_ROUND) * (65535 / most) >> 8);
}

static inline bool blitref_has_few_bits(const blitref_draw_list *list) {
    return ((list->bits.r | list->bits.g | list->bits.b | list->bits.a) & 7) != 0;
}

#endif
