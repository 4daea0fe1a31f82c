/* Gathering differing pixels into regions. */
#ifndef BLITREF_VERIFY_REGIONS_H
#define BLITREF_VERIFY_REGIONS_H

#include "base/error.h"
#include "blitref/compare.h"

enum { BLITREF_CELL_SIDE = 8 };

/* The differing pixels of one cell. */
typedef struct blitref_error_cell {
    uint32_t squared_error;
    uint8_t pixels, max_error;
    uint8_t columns, rows; /* a bit for each that holds one */
} blitref_error_cell;

typedef struct blitref_error_cells {
    blitref_error_cell *items; /* in rows */
    int32_t across, down;
    int32_t x, y; /* of the first cell's first pixel */
} blitref_error_cells;

/* Joins touching cells, emptying them, and fills the region fields of `difference`. */
blitref_status blitref_regions_find(const blitref_error_cells *cells, blitref_difference *difference,
                                    blitref_error *err);

typedef struct blitref_region_list {
    blitref_region *items; /* those with the most squared error, worst first */
    size_t room, count;
    int64_t total;
} blitref_region_list;

/* The same for a list of any length. */
blitref_status blitref_regions_list(const blitref_error_cells *cells, blitref_region_list *list,
                                    blitref_error *err);

/* Empty cells over a box. The caller frees `items`. */
blitref_status blitref_error_cells_create(blitref_box box, blitref_error_cells *cells, blitref_error *err);

#endif
