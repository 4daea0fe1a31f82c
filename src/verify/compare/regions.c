#include "verify/compare/regions.h"

#include "base/array.h"
#include "base/box.h"

#include <stdlib.h>

blitref_status blitref_error_cells_create(blitref_box box, blitref_error_cells *cells, blitref_error *err) {
    *cells = (blitref_error_cells){.across = (box.width + BLITREF_CELL_SIDE - 1) / BLITREF_CELL_SIDE,
                                   .down = (box.height + BLITREF_CELL_SIDE - 1) / BLITREF_CELL_SIDE,
                                   .x = box.x,
                                   .y = box.y};
    cells->items = calloc((size_t)cells->across * (size_t)cells->down, sizeof *cells->items);
    return cells->items ? BLITREF_OK : blitref_fail_memory(err);
}

static blitref_box cell_box(const blitref_error_cells *cells, int32_t index) {
    const blitref_error_cell cell = cells->items[index];
    const int32_t x = cells->x + index % cells->across * BLITREF_CELL_SIDE;
    const int32_t y = cells->y + index / cells->across * BLITREF_CELL_SIDE;
    return blitref_box_between(x + __builtin_ctz(cell.columns), y + __builtin_ctz(cell.rows),
                               x + 32 - __builtin_clz(cell.columns), y + 32 - __builtin_clz(cell.rows));
}

static void absorb(blitref_region *region, const blitref_error_cells *cells, int32_t index) {
    blitref_error_cell *cell = &cells->items[index];
    region->box = blitref_box_union(region->box, cell_box(cells, index));
    region->pixels += cell->pixels;
    region->max_error = blitref_max(region->max_error, cell->max_error);
    region->squared_error += cell->squared_error;
    cell->pixels = 0;
}

/* `pending` has room for every cell: one is emptied as it goes in, so it goes in once. */
static blitref_region flood(const blitref_error_cells *cells, int32_t first, int32_t *pending) {
    blitref_region region = {0};
    size_t count = 0;
    absorb(&region, cells, first);
    pending[count++] = first;
    while (count) {
        const int32_t index = pending[--count], column = index % cells->across, row = index / cells->across;
        for (int32_t y = blitref_max(row - 1, 0); y < blitref_min(row + 2, cells->down); y++) {
            for (int32_t x = blitref_max(column - 1, 0); x < blitref_min(column + 2, cells->across); x++) {
                const int32_t neighbour = y * cells->across + x;
                if (!cells->items[neighbour].pixels)
                    continue;
                absorb(&region, cells, neighbour);
                pending[count++] = neighbour;
            }
        }
    }
    return region;
}

blitref_status blitref_regions_list(const blitref_error_cells *cells, blitref_region_list *list,
                                    blitref_error *err) {
    const int32_t count = cells->across * cells->down;
    int32_t *pending = malloc((size_t)count * sizeof *pending);
    if (!pending)
        return blitref_fail_memory(err);
    for (int32_t i = 0; i < count; i++) {
        if (!cells->items[i].pixels)
            continue;
        const blitref_region region = flood(cells, i, pending);
        BLITREF_RANK(list->items, list->count, list->room, region, squared_error, >);
        list->total++;
    }
    free(pending);
    return BLITREF_OK;
}

blitref_status blitref_regions_find(const blitref_error_cells *cells, blitref_difference *difference,
                                    blitref_error *err) {
    blitref_region_list list = {difference->regions, BLITREF_MAX_REGIONS, difference->region_count,
                                difference->total_regions};
    BLITREF_TRY(blitref_regions_list(cells, &list, err));
    difference->region_count = list.count;
    difference->total_regions = list.total;
    return BLITREF_OK;
}
