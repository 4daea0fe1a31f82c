/* Arithmetic on channels. A vector of pixels splits into two of 16-bit lanes with masks and shifts alone,
 * so nothing is shuffled, and a weight for a pixel is just that weight in both halves of its lane. */

typedef struct channels {
    vec16 rb, ga;
} channels;

static const blitref_color white = {255, 255, 255, 255};

INLINE channels split(vec32 pixels) {
    return (channels){(vec16)pixels & 255, (vec16)pixels >> 8};
}

INLINE vec32 join(channels c) {
    return (vec32)(c.rb | c.ga << 8);
}

INLINE vec32 every_pixel(blitref_color color) {
    uint32_t word;
    memcpy(&word, &color, sizeof word);
    return (vec32){0} + word;
}

static void fill_row(uint8_t *row, int32_t count, blitref_color color) {
    ptrdiff_t i = 0;
    for (; i + LANES <= count; i += LANES)
        store(row + 4 * i, every_pixel(color));
    if (i < count)
        store_part(row + 4 * i, every_pixel(color), count - (int32_t)i);
}

/* blitref_div255, for x up to 255 * 255: the top half of (x + 1) * 257 is x / 255, rounded down. */
INLINE vec16 div255(vec16 x, bool round) {
    return multiply_high(x + (uint16_t)(round ? 128 : 1), (vec16){0} + 257);
}

/* `mask` has all bits or none in each lane. */
INLINE vec16 choose(vec16 mask, vec16 set, vec16 clear) {
    return (set & mask) | (clear & ~mask);
}

/* Written as a loop, which compilers turn into the one instruction where there is one. */
INLINE vec16 least(vec16 a, vec16 b) {
    for (int32_t i = 0; i < 2 * LANES; i++)
        a[i] = a[i] < b[i] ? a[i] : b[i];
    return a;
}

/* a - b, or 0. */
INLINE vec16 excess(vec16 a, vec16 b) {
    return a - least(a, b);
}
