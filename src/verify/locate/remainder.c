/* What is left to find in a screenshot, in the forms that the searches read. */
#include "base/wide.h"
#include "verify/locate/match.h"
#include "verify/locate/sign_map.h"

#include <stdlib.h>
#include <string.h>

/* A difference of this many levels is as good as any larger one for showing an outline. */
enum { FULL_OUTLINE = 24 };

blitref_status blitref_remainder_create(int32_t width, int32_t height, blitref_remainder *remainder,
                                        blitref_error *err) {
    *remainder = (blitref_remainder){.levels = 1};
    while (remainder->levels < BLITREF_POINT_LEVELS && 4 << remainder->levels <= blitref_min(width, height))
        remainder->levels++;
    BLITREF_TRY(blitref_summed_area_create(width, height, &remainder->wrong, err));
    BLITREF_TRY(blitref_summed_area_create(width / BLITREF_SCAN_CELL + 1, height / BLITREF_SCAN_CELL + 1,
                                           &remainder->wrong_cells, err));
    for (blitref_signal signal = 0; signal < BLITREF_SIGNALS; signal++) {
        BLITREF_TRY(blitref_summed_area_create(width, height, &remainder->signals[signal], err));
        for (int32_t level = 0; level < remainder->levels; level++) {
            blitref_sign_map *map = &remainder->maps[signal][level];
            const int32_t step = blitref_max(1, (1 << level) / 2);
            *map = (blitref_sign_map){NULL, width / step + 1, height / step + 1, step};
            if (!(map->signs = calloc(2 * blitref_sign_plane(map), 1)))
                return blitref_fail_memory(err);
        }
    }
    return BLITREF_OK;
}

void blitref_remainder_free(blitref_remainder *remainder) {
    free(remainder->wrong.sums);
    free(remainder->wrong_cells.sums);
    for (blitref_signal signal = 0; signal < BLITREF_SIGNALS; signal++) {
        free(remainder->signals[signal].sums);
        for (int32_t level = 0; level < BLITREF_POINT_LEVELS; level++)
            free(remainder->maps[signal][level].signs);
    }
    *remainder = (blitref_remainder){0};
}

static void fill_tables(const blitref_remainder *remainder, const blitref_image *screenshot,
                        const blitref_image *drawn, int32_t tolerance) {
    for (int32_t y = 0; y < screenshot->height; y++) {
        const uint8_t *seen = blitref_image_at(screenshot, 0, y), *made = blitref_image_at(drawn, 0, y);
        uint32_t *wrong = blitref_summed_area_row(&remainder->wrong, y), *rows[BLITREF_SIGNALS];
        for (blitref_signal signal = 0; signal < BLITREF_SIGNALS; signal++)
            rows[signal] = blitref_summed_area_row(&remainder->signals[signal], y);
        for (int32_t x = 0; x < screenshot->width; x++, seen += 4, made += 4) {
            const int32_t excess = blitref_rgb_distance(seen, made) - tolerance;
            wrong[x] = excess > 0;
            rows[BLITREF_SIGNAL_BRIGHTNESS][x] = blitref_luma_quarters(seen);
            rows[BLITREF_SIGNAL_ADDED][x] = blitref_luma_quarters(seen) - blitref_luma_quarters(made);
            rows[BLITREF_SIGNAL_OUTLINE][x] =
                (uint32_t)blitref_clamp(excess, 0, FULL_OUTLINE) * BLITREF_QUARTERS;
        }
        blitref_summed_area_add_row(&remainder->wrong, y);
        for (blitref_signal signal = 0; signal < BLITREF_SIGNALS; signal++)
            blitref_summed_area_add_row(&remainder->signals[signal], y);
    }
}

/* One row of a map, over the columns whose windows lie inside the picture. */
BLITREF_WIDE void fill_signs(const blitref_summed_area *table, const blitref_summed_area *wrong,
                             const blitref_sign_map *map, int32_t reach, int32_t row) {
    const ptrdiff_t step = map->step, down = (ptrdiff_t)reach * (table->width + 1),
                    center = row * step * (table->width + 1);
    const int32_t flat = (int32_t)(0.6 * BLITREF_QUARTERS * reach * reach);
    const uint32_t fewest_wrong = (uint32_t)blitref_fewest_wrong(4.0 * reach * reach);
    const ptrdiff_t plane = (ptrdiff_t)blitref_sign_plane(map), first = reach / step,
                    last = (table->width - reach) / step;
    int8_t *restrict signs = blitref_sign_row(map, row);
    const uint32_t *w = wrong->sums + center, *s = table->sums + center;
    if (blitref_area_sum(wrong, 0, row * map->step - reach, wrong->width, row * map->step + reach) <
        fewest_wrong) {
        for (ptrdiff_t i = 0; i < 2; i++)
            memset(signs + i * plane, 0, (size_t)map->across);
        return;
    }
    for (ptrdiff_t i = first; i <= last; i++) {
        const ptrdiff_t at = i * step;
        const int32_t live =
            w[at + down + reach] - w[at + down - reach] - w[at + reach - down] + w[at - down - reach] >=
            fewest_wrong;
        const uint32_t across = s[at + down + reach] - s[at - down - reach],
                       up = s[at + down - reach] - s[at + reach - down];
        const int32_t gx = (int32_t)(across + up - 2 * (s[at + down] - s[at - down])),
                      gy = (int32_t)(across - up - 2 * (s[at + reach] - s[at - reach]));
        const int32_t x = live * ((gx > flat) - (gx < -flat)), y = live * ((gy > flat) - (gy < -flat));
        signs[i] = (int8_t)x;
        signs[plane + i] = (int8_t)y;
    }
}

void blitref_remainder_update(const blitref_remainder *remainder, const blitref_image *screenshot,
                              const blitref_image *drawn, int32_t tolerance) {
    enum { CELL = BLITREF_SCAN_CELL };
    fill_tables(remainder, screenshot, drawn, tolerance);
    for (int32_t y = 0; y < remainder->wrong_cells.height; y++) {
        for (int32_t x = 0; x < remainder->wrong_cells.width; x++)
            blitref_summed_area_row(&remainder->wrong_cells, y)[x] =
                blitref_box_sum(&remainder->wrong, (blitref_box){x * CELL, y * CELL, CELL, CELL});
        blitref_summed_area_add_row(&remainder->wrong_cells, y);
    }
    for (blitref_signal signal = 0; signal < BLITREF_SIGNALS; signal++)
        for (int32_t level = 0; level < remainder->levels; level++) {
            const blitref_sign_map *map = &remainder->maps[signal][level];
            const int32_t reach = 1 << level;
            for (int32_t row = reach / map->step; row * map->step + reach <= screenshot->height; row++)
                fill_signs(&remainder->signals[signal], &remainder->wrong, map, reach, row);
        }
}
