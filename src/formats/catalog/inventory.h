/* Every file and entry under a path, known by its content and named where that can be done. */
#ifndef BLITREF_FORMATS_CATALOG_INVENTORY_H
#define BLITREF_FORMATS_CATALOG_INVENTORY_H

#include "formats/address.h"
#include "formats/format.h"

typedef struct blitref_stock {
    blitref_census_item item;
    blitref_address at;   /* it owns `file`; the inventory owns `container` */
    char *stored;         /* its name from the listed path on, as the files and the archives have it */
    char *problem;        /* of a bad one */
    blitref_buffer names; /* that a layout holds, each ended by a NUL */
    blitref_readings assumed;
} blitref_stock;

typedef struct blitref_inventory {
    blitref_load_options options; /* with the engine resolved */
    bool single;                  /* the path is one file or entry, and what is wrong with it is a failure */
    blitref_stock *stock;
    blitref_surveyed *surveyed; /* one for each of `stock` */
    size_t count, capacity;
    blitref_container **archives;
    size_t archive_count, archive_capacity;
    bool in_folder;
    size_t root_length; /* of the listed folder's path, within each file's */
} blitref_inventory;

/* Reads everything once, in parallel. Release the inventory after a failure too. */
blitref_status blitref_inventory_take(const char *path, const blitref_load_options *options,
                                      blitref_inventory *inventory, blitref_error *err);
void blitref_inventory_free(blitref_inventory *inventory);

/* Reads one of the stock, to learn its kind and its header. */
blitref_status blitref_stock_survey(const blitref_inventory *inventory, size_t index, blitref_error *err);

/* The bytes of one of the stock, as its format is shown them. */
blitref_content blitref_stock_content(const blitref_inventory *inventory, size_t index,
                                      const blitref_entry *bytes);

/* The screen of a layout or a scene file. */
blitref_status blitref_stock_screen(const blitref_inventory *inventory, size_t index, bool outline,
                                    blitref_built_screen *screen, blitref_error *err);

/* Makes the failure of one of many its `problem`, and gives BLITREF_OK for it. */
blitref_status blitref_stock_settle(const blitref_inventory *inventory, size_t index, blitref_status status,
                                    blitref_error *err);

/* Notes that the stock's result rests on the reading of `id` that is in force. */
void blitref_stock_assume(const blitref_inventory *inventory, size_t index, blitref_assumption_id id);

/* Moves the problems out of the stock, in order, and merges its assumptions into `assumed` (may be NULL). */
blitref_status blitref_inventory_close(blitref_inventory *inventory, blitref_problems *problems,
                                       blitref_readings *assumed, blitref_error *err);

void blitref_census_item_free(blitref_census_item *item);
void blitref_problems_free(blitref_problems *problems);

#endif
