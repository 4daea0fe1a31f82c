/* Listing the screens under a path. */
#include "formats/catalog/screens.h"
#include "formats/catalog/inventory.h"
#include "formats/files/unique.h"

#include <stdlib.h>

static blitref_status list(blitref_inventory *inventory, json_t *taken, blitref_screens *screens,
                           blitref_error *err) {
    screens->items = calloc(inventory->count + 1, sizeof *screens->items);
    if (!screens->items)
        return blitref_fail_memory(err);
    for (size_t i = 0; i < inventory->count; i++) {
        blitref_stock *stock = &inventory->stock[i];
        if (stock->item.kind != BLITREF_ITEM_LAYOUT && stock->item.kind != BLITREF_ITEM_SCENE)
            continue;
        blitref_screen *screen = &screens->items[screens->count++];
        *screen = (blitref_screen){stock->item.path, blitref_unique_stem(taken, stock->stored, true)};
        stock->item.path = NULL;
        if (!screen->name)
            return blitref_fail_memory(err);
    }
    return blitref_inventory_close(inventory, &screens->problems, NULL, err);
}

blitref_status blitref_screens_list(const char *path, const blitref_load_options *options,
                                    blitref_screens *screens, blitref_error *err) {
    *screens = (blitref_screens){0};
    blitref_inventory inventory;
    json_t *taken = json_object();
    blitref_status status = blitref_inventory_take(path, options, &inventory, err);
    if (status == BLITREF_OK)
        status = list(&inventory, taken, screens, err);
    json_decref(taken);
    blitref_inventory_free(&inventory);
    if (status != BLITREF_OK)
        blitref_screens_free(screens);
    return status;
}

void blitref_screens_free(blitref_screens *screens) {
    if (!screens)
        return;
    for (size_t i = 0; i < screens->count; i++) {
        free(screens->items[i].path);
        free(screens->items[i].name);
    }
    free(screens->items);
    blitref_problems_free(&screens->problems);
    *screens = (blitref_screens){0};
}
