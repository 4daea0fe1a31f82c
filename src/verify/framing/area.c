#include "verify/framing/area.h"

#include "base/array.h"
#include "base/box.h"
#include "base/wide.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The weights of one interval's rows add up to this, so that a weighted sum fits in 16 bits. */
enum { WHOLE = 256 };

/* Where an interval starts: in which sample, and how far into it. */
typedef struct edge {
    int32_t sample;
    float part;
    float scale; /* from the sum over the interval to its mean */
} edge;

static double edge_at(blitref_intervals axis, int32_t index) {
    return fmin(axis.start + index * axis.step, axis.end);
}

/* Rows are added four at a time, which for a thumbnail's cell is all of them. */
typedef struct weighted_rows {
    const uint8_t *samples[4];
    uint16_t weights[4];
} weighted_rows;

/* `kept` is all ones to add to the sums, and 0 to start them. */
BLITREF_WIDE void add_rows(uint16_t *restrict sums, weighted_rows rows, int32_t count, uint16_t kept) {
    for (int32_t i = 0; i < count; i++)
        sums[i] = (uint16_t)((sums[i] & kept) + rows.samples[0][i] * rows.weights[0] +
                             rows.samples[1][i] * rows.weights[1] + rows.samples[2][i] * rows.weights[2] +
                             rows.samples[3][i] * rows.weights[3]);
}

static void sum_rows(const uint8_t *left, ptrdiff_t stride, int32_t count, double top, double bottom,
                     uint16_t *sums) {
    for (int32_t y = (int32_t)top, given = 0; given < WHOLE;) {
        const uint16_t kept = given ? UINT16_MAX : 0;
        weighted_rows rows;
        for (size_t i = 0; i < BLITREF_COUNT(rows.weights); i++) {
            const int32_t due = (int32_t)lround(WHOLE * fmin((y + 1 - top) / (bottom - top), 1));
            rows.samples[i] = left + y * stride;
            rows.weights[i] = (uint16_t)(due - given);
            given = due;
            y += given < WHOLE;
        }
        add_rows(sums, rows, count, kept);
    }
}

/* Four sums, of one pixel or of four samples, side by side in a word. Their low and high bytes are added
 * apart, so that none overflows into the next. */
static const uint64_t low_bytes = 0x00FF00FF00FF00FF, ones = 0x0001000100010001;

static inline uint64_t four_sums(const uint16_t *sums) {
    uint64_t word;
    memcpy(&word, sums, sizeof word);
    return word;
}

static inline void mean_of_four_pixels(const uint16_t *restrict sums, int32_t count,
                                       uint16_t *restrict scratch, uint8_t *restrict to) {
    for (ptrdiff_t x = 0; x < count; x++) {
        uint64_t low = 0, high = 2 * ones;
        for (ptrdiff_t i = 0; i < 4; i++) {
            low += four_sums(sums + 16 * x + 4 * i) & low_bytes;
            high += four_sums(sums + 16 * x + 4 * i) >> 8 & low_bytes;
        }
        const uint64_t means = (high + (low >> 8 & low_bytes)) >> 2;
        memcpy(scratch + 4 * x, &means, sizeof means);
    }
    for (int32_t i = 0; i < 4 * count; i++)
        to[i] = (uint8_t)scratch[i];
}

static inline void mean_of_fours(const uint16_t *restrict sums, int32_t count, int32_t channels,
                                 uint8_t *restrict to) {
    for (int32_t x = 0; x < count; x++)
        for (int32_t c = 0; c < channels; c++) {
            const uint16_t *first = sums + 4 * x * channels + c;
            const int32_t sum = first[0] + first[channels] + first[2 * channels] + first[3 * channels];
            to[x * channels + c] = (uint8_t)((sum + 2 * WHOLE) / (4 * WHOLE));
        }
}

/* `totals` has room for the running sums of `width` samples and one more. */
static inline void mean_between(const uint16_t *restrict sums, int32_t width, const edge *edges,
                                int32_t count, int32_t channels, uint32_t *restrict totals,
                                uint8_t *restrict to) {
    uint32_t running[4] = {0};
    for (int32_t x = edges->sample; x <= width; x++)
        for (int32_t c = 0; c < channels; c++) {
            totals[x * channels + c] = running[c];
            running[c] += sums[x * channels + c];
        }
    for (int32_t x = 0; x < count; x++)
        for (int32_t c = 0; c < channels; c++) {
            const int32_t a = edges[x].sample * channels + c, b = edges[x + 1].sample * channels + c;
            const float sum = (float)(int32_t)(totals[b] - totals[a]) + edges[x + 1].part * (float)sums[b] -
                              edges[x].part * (float)sums[a];
            to[x * channels + c] = (uint8_t)(int32_t)(sum * edges[x].scale + 0.499F);
        }
}

/* The first `fours` intervals are four whole samples each, which is what an unscaled thumbnail has. Each
 * number of channels gets its own loops. */
BLITREF_WIDE void mean_of_columns(const uint16_t *sums, int32_t width, const edge *edges, int32_t count,
                                  int32_t fours, int32_t channels, uint32_t *totals, uint8_t *to) {
    uint8_t *rest = to + fours * channels;
    if (channels == 1) {
        mean_of_fours(sums, fours, 1, to);
        mean_between(sums, width, edges + fours, count - fours, 1, totals, rest);
    } else if (channels == 3) {
        mean_of_fours(sums, fours, 3, to);
        mean_between(sums, width, edges + fours, count - fours, 3, totals, rest);
    } else {
        mean_of_four_pixels(sums, fours, (uint16_t *)totals, to);
        mean_between(sums, width, edges + fours, count - fours, 4, totals, rest);
    }
}

blitref_status blitref_area_means(blitref_sample_rows from, blitref_intervals across, blitref_intervals down,
                                  uint8_t *to, blitref_error *err) {
    const int32_t left = (int32_t)across.start, width = (int32_t)ceil(across.end) - left;
    const size_t values = (size_t)(width + 1) * (size_t)from.channels, edge_count = (size_t)across.count + 1;
    edge *edges = calloc(1, edge_count * sizeof *edges + values * (sizeof(uint32_t) + sizeof(uint16_t)));
    if (!edges)
        return blitref_fail_memory(err);
    uint32_t *totals = (uint32_t *)(edges + edge_count);
    uint16_t *sums = (uint16_t *)(totals + values);
    for (int32_t x = 0; x <= across.count; x++) {
        const double at = edge_at(across, x), length = edge_at(across, x + 1) - at;
        edges[x] = (edge){(int32_t)at - left, (float)(at - floor(at)),
                          length > 0 ? (float)(1 / (WHOLE * length)) : 0};
    }
    const int32_t fours = across.step == 4 && across.start == left ? (int32_t)(across.end - left) / 4 : 0;
    for (int32_t y = 0; y < down.count; y++, to += across.count * from.channels) {
        sum_rows(from.data + left * from.channels, from.stride, width * from.channels, edge_at(down, y),
                 edge_at(down, y + 1), sums);
        mean_of_columns(sums, width, edges, across.count, fours, from.channels, totals, to);
    }
    free(edges);
    return BLITREF_OK;
}
