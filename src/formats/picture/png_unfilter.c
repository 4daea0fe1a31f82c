#include "formats/picture/png_unfilter.h"

#include "base/box.h"

#include <string.h>

typedef enum png_filter { NONE, SUB, UP, AVERAGE, PAETH } png_filter;

/* The standard's choice of the neighbour nearest to left + up - corner, solved for `corner`: no branches. */
static inline int32_t paeth(int32_t left, int32_t up, int32_t corner) {
    const int32_t low = blitref_min(left, up), high = blitref_max(left, up), pivot = 3 * corner - up - left;
    const int32_t unless_high = pivot >= high ? low : corner;
    return pivot <= low ? high : unless_high;
}

static inline int32_t predict(png_filter filter, int32_t left, int32_t up, int32_t corner) {
    return filter == SUB       ? left
           : filter == UP      ? up
           : filter == AVERAGE ? (left + up) >> 1
           : filter == PAETH   ? paeth(left, up, corner)
                               : 0;
}

/* `out` may overlap `in`, if it never passes it. Inlined, so that each filter and pixel size gets its own
 * loop. */
static inline __attribute__((always_inline)) void unfilter_as(png_filter filter, size_t channels,
                                                              const uint8_t *in, const uint8_t *above,
                                                              uint8_t *out, size_t width) {
    int32_t left[4] = {0}, corner[4] = {0};
    for (size_t x = 0; x < width; x++, in += channels, above += 4, out += 4) {
#pragma GCC unroll 4
        for (size_t c = 0; c < channels; c++) {
            const int32_t up = above[c];
            left[c] = (uint8_t)(in[c] + predict(filter, left[c], up, corner[c]));
            corner[c] = up;
            out[c] = (uint8_t)left[c];
        }
        if (channels == 3)
            out[3] = 255;
    }
}

static inline __attribute__((always_inline)) bool unfilter(size_t channels, const uint8_t *row,
                                                           const uint8_t *above, uint8_t *out, size_t width) {
    const uint8_t filter = row[0];
    if (filter == NONE)
        unfilter_as(NONE, channels, row + 1, above, out, width);
    else if (filter == SUB)
        unfilter_as(SUB, channels, row + 1, above, out, width);
    else if (filter == UP)
        unfilter_as(UP, channels, row + 1, above, out, width);
    else if (filter == AVERAGE)
        unfilter_as(AVERAGE, channels, row + 1, above, out, width);
    else if (filter == PAETH)
        unfilter_as(PAETH, channels, row + 1, above, out, width);
    return filter <= PAETH;
}

/* A pixel waits for the one to its left, so rows go side by side, each a pixel behind the one above. */
typedef uint8_t bytes __attribute__((vector_size(4 * BLITREF_UNFILTER_ROWS)));
typedef uint32_t pixels __attribute__((vector_size(4 * BLITREF_UNFILTER_ROWS)));

typedef struct wave {
    const uint8_t *in, *above;
    uint8_t *out;
    size_t width;
    pixels takes_left, takes_up; /* Paeth's is any filter but the average, once what that leaves out is 0 */
    pixels left, corner;
} wave;

/* Written as a loop, which compilers turn into one instruction. */
static inline bytes least(bytes a, bytes b) {
    for (size_t i = 0; i < sizeof a; i++)
        a[i] = a[i] < b[i] ? a[i] : b[i];
    return a;
}

/* The same choice, by how far the corner lies inside from each of the others. */
static inline bytes paeth_of_bytes(bytes left, bytes up, bytes corner) {
    const bytes low = least(left, up), high = left ^ up ^ low;
    const bytes from_low = corner - least(corner, low), from_high = high - least(high, corner);
    const bytes is_high = (bytes)(from_low <= from_high >> 1), is_low = (bytes)(from_high <= from_low >> 1);
    return (high & is_high) | (~is_high & ((low & is_low) | (corner & ~is_low)));
}

static inline uint32_t word_at(const uint8_t *at) {
    uint32_t word;
    memcpy(&word, at, sizeof word);
    return word;
}

/* Takes row k through pixel x - k. Unless `inside`, some of those may lie outside the picture. */
static inline __attribute__((always_inline)) void advance(wave *w, size_t channels, size_t x, bool inside) {
    pixels in = {0};
#pragma GCC unroll 4
    for (size_t k = 0; k < BLITREF_UNFILTER_ROWS; k++)
        if (inside || x - k < w->width)
            in[k] = word_at(w->in + k * (1 + channels * w->width) + 1 + channels * (x - k));
    const pixels above = {inside || x < w->width ? word_at(w->above + 4 * x) : 0};
    const pixels up = (above | (pixels){0, w->left[0], w->left[1], w->left[2]}) & w->takes_up;
    w->left = (pixels)((bytes)in + paeth_of_bytes((bytes)(w->left & w->takes_left), (bytes)up,
                                                  (bytes)(w->corner & w->takes_left)));
    w->corner = up;
    const pixels out = w->left | word_at((const uint8_t[]){0, 0, 0, channels == 3 ? 255 : 0});
#pragma GCC unroll 4
    for (size_t k = 0; k < BLITREF_UNFILTER_ROWS; k++)
        if (inside || x - k < w->width)
            memcpy(w->out + 4 * (k * w->width + x - k), &(uint32_t){out[k]}, 4);
}

/* False, with nothing done, for rows that go as fast one at a time or that it cannot do. */
static inline __attribute__((always_inline)) bool unfilter_wave(size_t channels, wave w) {
    bool worth = false;
    for (size_t k = 0; k < BLITREF_UNFILTER_ROWS; k++) {
        const uint8_t filter = w.in[k * (1 + channels * w.width)];
        if (filter == AVERAGE || filter > PAETH)
            return false;
        worth |= filter == PAETH;
        w.takes_left[k] = filter == SUB || filter == PAETH ? UINT32_MAX : 0;
        w.takes_up[k] = filter == UP || filter == PAETH ? UINT32_MAX : 0;
    }
    size_t x = 0;
    for (; worth && x < BLITREF_UNFILTER_ROWS - 1; x++)
        advance(&w, channels, x, false);
    for (; worth && x < w.width; x++)
        advance(&w, channels, x, true);
    for (; worth && x < w.width + BLITREF_UNFILTER_ROWS - 1; x++)
        advance(&w, channels, x, false);
    return worth;
}

static inline __attribute__((always_inline)) bool unfilter_all(const uint8_t *rows, size_t channels,
                                                               const blitref_image *image) {
    const size_t width = (size_t)image->width, height = (size_t)image->height,
                 row_bytes = 1 + channels * width;
    for (size_t y = 0; y < height;) {
        uint8_t *out = image->pixels + 4 * width * y;
        const uint8_t *in = rows + y * row_bytes, *above = y ? out - 4 * width : rows + height * row_bytes;
        if (y + BLITREF_UNFILTER_ROWS <= height && unfilter_wave(channels, (wave){in, above, out, width}))
            y += BLITREF_UNFILTER_ROWS;
        else if (unfilter(channels, in, above, out, width))
            y++;
        else
            return false;
    }
    return true;
}

bool blitref_png_unfilter(const uint8_t *rows, size_t channels, const blitref_image *image) {
    return channels == 3 ? unfilter_all(rows, 3, image) : unfilter_all(rows, 4, image);
}
