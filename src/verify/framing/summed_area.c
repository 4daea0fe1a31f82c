#include "verify/framing/summed_area.h"

#include "base/array.h"
#include "base/box.h"
#include "verify/framing/bars.h"

#include <stdlib.h>

enum { PIECE = 8 }; /* pixels along an edge that are judged together */

blitref_status blitref_summed_area_create(int32_t width, int32_t height, blitref_summed_area *table,
                                          blitref_error *err) {
    *table = (blitref_summed_area){width, height,
                                   calloc((size_t)(width + 1) * (size_t)(height + 1), sizeof *table->sums)};
    return table->sums ? BLITREF_OK : blitref_fail_memory(err);
}

void blitref_summed_area_add_row(const blitref_summed_area *table, int32_t y) {
    const int32_t width = table->width;
    uint32_t *row = blitref_summed_area_row(table, y), sum = 0;
    const uint32_t *above = row - (width + 1);
    for (int32_t x = 0; x < width; x++) {
        sum += row[x];
        row[x] = above[x] + sum;
    }
}

blitref_status blitref_summed_brightness(blitref_summed_area *table, const blitref_image *image,
                                         blitref_error *err) {
    BLITREF_TRY(blitref_summed_area_create(image->width, image->height, table, err));
    for (int32_t y = 0; y < image->height; y++) {
        uint32_t *row = blitref_summed_area_row(table, y);
        for (int32_t x = 0; x < image->width; x++)
            row[x] = (uint32_t)blitref_brightness(blitref_image_read(image, x, y));
        blitref_summed_area_add_row(table, y);
    }
    return BLITREF_OK;
}

/* The sum from the pixel corner (left, top) to any point, which is bilinear between corners. */
static float sum_to(const blitref_summed_area *table, int32_t left, int32_t top, float x, float y) {
    const int32_t column = blitref_min((int32_t)x, table->width - 1);
    const int32_t row = blitref_min((int32_t)y, table->height - 1);
    const float across = x - (float)column, down = y - (float)row;
    return (float)blitref_area_sum(table, left, top, column, row) +
           across * (float)blitref_area_sum(table, column, top, column + 1, row) +
           down * (float)blitref_area_sum(table, left, row, column, row + 1) +
           across * down * (float)blitref_area_sum(table, column, row, column + 1, row + 1);
}

float blitref_area_mean(const blitref_summed_area *table, float left, float top, float right, float bottom) {
    const int32_t x = blitref_min((int32_t)left, table->width - 1);
    const int32_t y = blitref_min((int32_t)top, table->height - 1);
    return (sum_to(table, x, y, right, bottom) - sum_to(table, x, y, left, bottom) -
            sum_to(table, x, y, right, top) + sum_to(table, x, y, left, top)) /
           ((right - left) * (bottom - top));
}

/* How much the brightness steps at `at`, summed over one piece of the line. */
static int32_t step_between(const blitref_summed_area *table, bool vertical, int32_t at, int32_t from,
                            int32_t to) {
    if (at < 1 || at >= (vertical ? table->width : table->height))
        return 0;
    return abs((int32_t)(vertical ? blitref_area_sum(table, at, from, at + 1, to) -
                                        blitref_area_sum(table, at - 1, from, at, to)
                                  : blitref_area_sum(table, from, at, to, at + 1) -
                                        blitref_area_sum(table, from, at - 1, to, at)));
}

static int32_t step_at(const blitref_summed_area *table, bool vertical, int32_t at, int32_t from) {
    return step_between(table, vertical, at, from, from + PIECE);
}

bool blitref_is_edge(const blitref_summed_area *table, bool vertical, int32_t at, int32_t from, int32_t to) {
    int32_t steps = 0;
    for (int32_t i = 0; i < PIECE; i++) {
        const int32_t start = from + (to - from) * i / PIECE, end = from + (to - from) * (i + 1) / PIECE;
        steps += step_between(table, vertical, at, start, end) >= end - start;
    }
    return 2 * steps >= PIECE || at == 0 || at == (vertical ? table->width : table->height);
}

typedef struct line {
    int32_t at;
    int64_t strength;
} line;

/* A piece counts by how far its step stands out from those on one side, since bars and frames are plain even
 * where the screen is busy. A strong step counts little more than a weak one: length is what matters. */
static line line_at(const blitref_summed_area *table, bool vertical, int32_t at, int32_t noise) {
    line found = {at};
    const int32_t length = vertical ? table->height : table->width;
    for (int32_t from = 0; from + PIECE <= length; from += PIECE) {
        const int32_t beside =
            blitref_min(step_at(table, vertical, at - 1, from), step_at(table, vertical, at + 1, from));
        const int32_t step = step_at(table, vertical, at, from) - 2 * beside;
        found.strength += step > 0 ? 256 * step / (step + PIECE * (noise + 2)) : 0;
    }
    return found;
}

blitref_edges blitref_find_edges(const blitref_summed_area *table, bool vertical, int32_t noise) {
    const int32_t size = vertical ? table->width : table->height;
    line lines[BLITREF_MAX_EDGES - 2];
    size_t count = 0;
    for (int32_t at = 1; at < size; at++) {
        const line one = line_at(table, vertical, at, noise);
        if (one.strength > 0)
            BLITREF_RANK(lines, count, BLITREF_COUNT(lines), one, strength, >);
    }
    blitref_edges edges = {{0, size}, 2};
    for (size_t i = 0; i < count; i++)
        edges.at[edges.count++] = lines[i].at;
    return edges;
}
