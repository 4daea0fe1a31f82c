/* What the census, the export and the list of screens all do with one of an inventory's stock. */
#include "formats/catalog/census.h"
#include "formats/catalog/inventory.h"

#include <stdlib.h>
#include <string.h>

const char *blitref_item_kind_name(blitref_item_kind kind) {
    static const char *const names[] = {"other",  "bad",  "layout", "scene",
                                        "sprite", "font", "table",  "picture"};
    return names[(uint32_t)kind < BLITREF_ITEM_KINDS ? kind : BLITREF_ITEM_OTHER];
}

blitref_status blitref_stock_screen(const blitref_inventory *inventory, size_t index, bool outline,
                                    blitref_built_screen *screen, blitref_error *err) {
    const blitref_stock *stock = &inventory->stock[index];
    const blitref_address *at = &stock->at;
    *screen = (blitref_built_screen){0};
    const bool surveyed = at->container && !inventory->single;
    const blitref_screen_source source = {
        at->container, at->entry, at->file, NULL, surveyed ? &inventory->surveyed[index - at->entry] : NULL,
        outline};
    return stock->item.format->open(&source, &inventory->options, screen, err);
}

blitref_status blitref_stock_settle(const blitref_inventory *inventory, size_t index, blitref_status status,
                                    blitref_error *err) {
    if (status == BLITREF_OK || status == BLITREF_ERR_MEMORY || inventory->single)
        return status;
    blitref_stock *stock = &inventory->stock[index];
    const char *path = stock->item.path;
    if (path && (strncmp(err->message, path, strlen(path)) != 0 || err->message[strlen(path)] != ':'))
        blitref_error_prefix(err, "%s", path); /* the fault is in something that it uses */
    stock->item.kind = BLITREF_ITEM_BAD;
    stock->problem = strdup(err->message);
    return stock->problem ? BLITREF_OK : blitref_fail_memory(err);
}

void blitref_stock_assume(const blitref_inventory *inventory, size_t index, blitref_assumption_id id) {
    inventory->stock[index].assumed.chosen[id] =
        (uint8_t)(1 + blitref_reading_index(&inventory->options.assume, id));
}

/* What kept an entry from having a name. In a folder the faulty file is among the stock, and shows it. */
static const char *lost_names(const blitref_inventory *inventory) {
    const blitref_container *archive = inventory->archive_count ? inventory->archives[0] : NULL;
    if (!archive || archive->naming_fault.status == BLITREF_OK || inventory->in_folder)
        return NULL;
    for (size_t i = 0; i < inventory->count; i++)
        if (!archive->names[inventory->stock[i].at.entry])
            return archive->naming_fault.message;
    return NULL;
}

blitref_status blitref_inventory_close(blitref_inventory *inventory, blitref_problems *problems,
                                       blitref_readings *assumed, blitref_error *err) {
    problems->lines = calloc(inventory->count + 1, sizeof *problems->lines);
    const char *lost = lost_names(inventory);
    if (!problems->lines || (lost && !(problems->lines[problems->count++] = strdup(lost))))
        return blitref_fail_memory(err);
    for (blitref_stock *stock = inventory->stock; stock < inventory->stock + inventory->count; stock++) {
        if (stock->problem)
            problems->lines[problems->count++] = stock->problem;
        stock->problem = NULL;
        for (size_t id = 0; assumed && id < BLITREF_MAX_ASSUMPTIONS; id++)
            assumed->chosen[id] |= stock->assumed.chosen[id];
    }
    return BLITREF_OK;
}

void blitref_census_item_free(blitref_census_item *item) {
    for (size_t i = 0; item->elements && i < item->counts.elements; i++) {
        free(item->elements[i].name);
        free(item->elements[i].missing);
    }
    for (size_t i = 0; i < item->sprite_count; i++)
        free(item->sprites[i].name);
    if (item->details)
        item->format->free_details(item->details);
    free(item->sprites);
    free(item->elements);
    free(item->path);
    *item = (blitref_census_item){0};
}

void blitref_problems_free(blitref_problems *problems) {
    for (size_t i = 0; i < problems->count; i++)
        free(problems->lines[i]);
    free(problems->lines);
    *problems = (blitref_problems){0};
}
