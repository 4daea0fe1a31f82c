/* Where an inventory's guesses at its entries' names come from. */
#include "formats/catalog/inventory.h"
#include "formats/files/path.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

static bool in_same_folder(const char *a, const char *b) {
    const ptrdiff_t length = blitref_path_name(a) - a;
    return length == blitref_path_name(b) - b && strncmp(a, b, (size_t)length) == 0;
}

blitref_status blitref_inventory_name_from_outside(const blitref_inventory *inventory, blitref_namer *namer,
                                                   blitref_error *err) {
    if (inventory->options.names)
        BLITREF_TRY(blitref_namer_offer_file(namer, inventory->options.names, err));
    for (size_t i = 0; i < inventory->archive_count; i++) {
        blitref_archive *archive = inventory->archives[i];
        if (i == 0 || !in_same_folder(inventory->archives[i - 1]->path, archive->path))
            BLITREF_TRY(blitref_namer_offer_tables(namer, archive->path, &archive->tables_fault, err));
        else
            archive->tables_fault = inventory->archives[i - 1]->tables_fault;
    }
    return BLITREF_OK;
}

/* `offered` holds each name behind the folder of a layout that had it: most stand in many layouts. */
static blitref_status offer_layout(const blitref_stock *stock, blitref_namer *namer, json_t *offered,
                                   blitref_error *err) {
    const char *known = stock->at.archive ? stock->at.archive->names[stock->at.entry] : NULL;
    const char *own = known ? known : "";
    const blitref_buffer *names = &stock->names;
    for (size_t at = 0; at < names->size; at += strlen(names->data + at) + 1) {
        char *key = blitref_format("%.*s%s", (int)(blitref_path_name(own) - own), own, names->data + at);
        const bool is_new = !json_object_get(offered, key);
        const bool stored = json_object_set_new_nocheck(offered, key, json_null()) == 0;
        free(key);
        if (!stored)
            return blitref_fail_memory(err);
        if (!is_new)
            continue;
        BLITREF_TRY(blitref_namer_offer_folder(namer, own, err));
        BLITREF_TRY(blitref_namer_offer(namer, names->data + at, err));
    }
    return BLITREF_OK;
}

/* A layout that another one names may lie in a new folder, so this goes round until nothing new is tried. */
blitref_status blitref_inventory_name_from_layouts(const blitref_inventory *inventory, blitref_namer *namer,
                                                   blitref_error *err) {
    json_t *offered = json_object();
    blitref_status status = BLITREF_OK;
    size_t before = SIZE_MAX;
    for (int32_t pass = 0; pass < BLITREF_MAX_NESTING && before != json_object_size(offered); pass++) {
        before = json_object_size(offered);
        for (size_t i = 0; status == BLITREF_OK && i < inventory->count; i++)
            status = offer_layout(&inventory->stock[i], namer, offered, err);
    }
    json_decref(offered);
    return status;
}
