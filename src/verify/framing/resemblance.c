#include "verify/framing/resemblance.h"

#include "base/box.h"
#include "base/wide.h"

#include <math.h>

BLITREF_WIDE int32_t dot(const uint8_t *a, const uint8_t *b, size_t count) {
    int32_t sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

/* The sum of the levels, and their number squared times their variance. */
static void measure(const uint8_t *levels, size_t count, double *sum, double *spread) {
    int32_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += levels[i];
    *sum = total;
    *spread = (double)count * dot(levels, levels, count) - *sum * *sum;
}

void blitref_sample_cells(blitref_sampled_cells *sampled, size_t count, bool whole_pixels) {
    const blitref_references *references = sampled->references;
    const blitref_thumbnail_layout *layout = &references->layout;
    sampled->whole_pixels = whole_pixels;
    sampled->count = count < layout->cells ? count : layout->cells;
    for (size_t i = 0; i < sampled->count; i++) {
        /* One from each of so many stretches, at a place in it that follows no pattern of the screen's. */
        const size_t first = i * layout->cells / sampled->count;
        const size_t cell = first + i * i * 7919 % ((i + 1) * layout->cells / sampled->count - first);
        const blitref_box box = {(int32_t)cell % layout->columns * BLITREF_CELL,
                                 (int32_t)cell / layout->columns * BLITREF_CELL, BLITREF_CELL, BLITREF_CELL};
        sampled->cells[i] = blitref_box_intersect(box, (blitref_box){0, 0, layout->width, layout->height});
        if (sampled->mirrored)
            sampled->cells[i].x = layout->width - sampled->cells[i].x - sampled->cells[i].width;
        if (sampled->upside_down)
            sampled->cells[i].y = layout->height - sampled->cells[i].y - sampled->cells[i].height;
        for (size_t r = 0; r < references->count; r++)
            sampled->levels[r][i] = references->thumbnails[r * layout->bytes + cell];
    }
    for (size_t r = 0; r < references->count; r++)
        measure(sampled->levels[r], sampled->count, &sampled->sums[r], &sampled->spreads[r]);
}

static float mean_of_whole_pixels(const blitref_summed_area *capture, float left, float top, float right,
                                  float bottom) {
    const int32_t x = blitref_min((int32_t)(left + 0.49F), capture->width - 1);
    const int32_t y = blitref_min((int32_t)(top + 0.49F), capture->height - 1);
    const int32_t end_x = blitref_max((int32_t)(right + 0.49F), x + 1);
    const int32_t end_y = blitref_max((int32_t)(bottom + 0.49F), y + 1);
    return (float)blitref_area_sum(capture, x, y, end_x, end_y) / (float)((end_x - x) * (end_y - y));
}

blitref_resemblance blitref_resemblance_at(const blitref_sampled_cells *sampled, blitref_box viewport) {
    const blitref_references *references = sampled->references;
    const float across = (float)viewport.width / (float)references->layout.width;
    const float down = (float)viewport.height / (float)references->layout.height;
    uint8_t seen[BLITREF_MAX_SAMPLED_CELLS];
    for (size_t i = 0; i < sampled->count; i++) {
        const blitref_box cell = sampled->cells[i];
        const float left = (float)viewport.x + across * (float)cell.x,
                    right = left + across * (float)cell.width;
        const float top = (float)viewport.y + down * (float)cell.y, bottom = top + down * (float)cell.height;
        const float mean = sampled->whole_pixels
                               ? mean_of_whole_pixels(sampled->capture, left, top, right, bottom)
                               : blitref_area_mean(sampled->capture, left, top, right, bottom);
        seen[i] = (uint8_t)blitref_clamp((int32_t)(mean + 0.49F), 0, 255);
    }
    double sum, spread, most_spread = 0;
    measure(seen, sampled->count, &sum, &spread);
    blitref_resemblance best = {0};
    for (size_t r = 0; r < references->count; r++) {
        const double both = spread * sampled->spreads[r];
        const double shared =
            (double)sampled->count * dot(seen, sampled->levels[r], sampled->count) - sum * sampled->sums[r];
        if (both > 0 && shared / sqrt(both) > best.correlation)
            best = (blitref_resemblance){shared / sqrt(both), .reference = r};
        most_spread = fmax(most_spread, sampled->spreads[r]);
    }
    if (most_spread == 0)
        return (blitref_resemblance){spread == 0, 1};
    best.contrast = sqrt(spread / most_spread);
    return best;
}
