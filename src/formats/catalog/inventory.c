#include "formats/catalog/inventory.h"

#include "base/engine.h"
#include "formats/files/path.h"
#include "formats/files/walk.h"
#include "formats/sylpheed/magic.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef enum file_kind { UNRELATED, INDEX, CONTENT } file_kind;

/* A part may begin with a stored entry, and so with any magic. */
static bool is_part(const char *path) {
    const char *dot = strrchr(blitref_path_name(path), '.');
    return dot && (dot[1] == 'p' || dot[1] == 'P') && strlen(dot) == 4 && strspn(dot + 2, "0123456789") == 2;
}

/* The magic decides; where it says nothing, a name that promises content gets the file looked at. */
static file_kind kind_of_file(const char *path) {
    uint8_t magic[BLITREF_MAGIC_BYTES];
    const size_t size = blitref_file_head(path, magic, sizeof magic);
    if (is_part(path))
        return UNRELATED;
    if (blitref_is_bitmap(magic, size) || blitref_is_layout(magic, size) || blitref_is_font(magic, size) ||
        blitref_is_table(magic, size))
        return CONTENT;
    if (blitref_is_archive(magic, size) || blitref_path_has_extension(path, ".pak"))
        return INDEX;
    return blitref_path_has_extension(path, ".json") ? CONTENT : UNRELATED;
}

bool blitref_is_collection(const char *path) {
    char *found;
    if (blitref_path_resolve(NULL, path, &found, NULL) != BLITREF_OK)
        return false;
    const bool many =
        blitref_is_folder(found) || (blitref_is_plain_file(found) && kind_of_file(found) == INDEX);
    free(found);
    return many;
}

static blitref_status add_stock(blitref_inventory *inventory, const char *file, blitref_archive *archive,
                                size_t entry, blitref_error *err) {
    BLITREF_TRY(BLITREF_RESERVE(inventory->stock, inventory->capacity, inventory->count + 1, err));
    blitref_stock *stock = &inventory->stock[inventory->count++];
    *stock =
        (blitref_stock){.item.entry = archive ? (int64_t)entry : -1, .at = {strdup(file), archive, entry}};
    stock->item.hash = archive ? archive->slots[entry].hash : 0;
    return stock->at.file ? BLITREF_OK : blitref_fail_memory(err);
}

/* Takes over `archive`. */
static blitref_status add_archive(blitref_inventory *inventory, blitref_archive *archive, size_t first,
                                  size_t end, blitref_error *err) {
    if (BLITREF_RESERVE(inventory->archives, inventory->archive_capacity, inventory->archive_count + 1,
                        err)) {
        blitref_archive_free(archive);
        return BLITREF_ERR_MEMORY;
    }
    inventory->archives[inventory->archive_count++] = archive;
    for (size_t i = first; i < end; i++)
        BLITREF_TRY(add_stock(inventory, archive->path, archive, i, err));
    return BLITREF_OK;
}

static blitref_status add_found(void *context, const char *path, blitref_error *err) {
    blitref_inventory *inventory = context;
    const file_kind kind = kind_of_file(path);
    if (kind != INDEX)
        return kind == CONTENT ? add_stock(inventory, path, NULL, 0, err) : BLITREF_OK;
    blitref_archive *archive;
    blitref_error cause;
    const blitref_status status = blitref_archive_open(path, &archive, &cause);
    if (status == BLITREF_OK)
        return add_archive(inventory, archive, 0, archive->count, err);
    BLITREF_TRY(add_stock(inventory, path, NULL, 0, err));
    return blitref_stock_settle(inventory, inventory->count - 1, status, &cause) ? blitref_fail_memory(err)
                                                                                 : BLITREF_OK;
}

static blitref_status add_path(blitref_inventory *inventory, blitref_address *at, blitref_error *err) {
    if (blitref_is_folder(at->file)) {
        inventory->in_folder = true;
        inventory->root_length =
            strcmp(at->file, ".") == 0 ? 0 : strlen(at->file) + (*blitref_path_name(at->file) != 0);
        return blitref_walk(at->file, add_found, inventory, err);
    }
    if (access(at->file, F_OK) == 0 && !blitref_is_plain_file(at->file))
        return blitref_fail(err, BLITREF_ERR_IO, "%s: not a plain file, and it has to be read twice",
                            at->file);
    inventory->root_length = (size_t)(blitref_path_name(at->file) - at->file);
    inventory->single = at->archive || kind_of_file(at->file) != INDEX;
    if (inventory->single && !at->archive)
        return add_stock(inventory, at->file, NULL, 0, err);
    blitref_archive *archive = at->archive;
    if (archive) {
        BLITREF_TRY(blitref_address_name(at, inventory->options.names, err));
        at->archive = NULL;
        return add_archive(inventory, archive, at->entry, at->entry + 1, err);
    }
    BLITREF_TRY(blitref_archive_open(at->file, &archive, err));
    return add_archive(inventory, archive, 0, archive->count, err);
}

static blitref_status survey_one(void *context, size_t index, int32_t thread, blitref_error *err) {
    (void)thread;
    const blitref_inventory *inventory = context;
    blitref_stock *stock = &inventory->stock[index];
    blitref_surveyed *surveyed = &inventory->surveyed[index];
    if (stock->problem)
        return BLITREF_OK;
    const blitref_status status =
        blitref_stock_survey(stock, inventory->single, &surveyed->wrong_checksum, err);
    if (status == BLITREF_OK && stock->item.kind == BLITREF_ITEM_SPRITE)
        surveyed->bitmap = &stock->item.bitmap;
    if (surveyed->wrong_checksum)
        blitref_stock_assume(inventory, index, BLITREF_ASSUME_CHECKSUM);
    return blitref_stock_settle(inventory, index, status, err);
}

/* The problem may have been found while the entry still went by its number. */
static blitref_status rename_problem(blitref_stock *stock, blitref_error *err) {
    const char *entry = stock->problem + strnlen(stock->problem, strlen(stock->at.file) + 1);
    const char *cause = entry + strspn(entry, "0123456789");
    if (cause == entry || *cause != ':')
        return BLITREF_OK;
    blitref_error line;
    blitref_error_set(&line, BLITREF_ERR_FORMAT, "%.500s%s", stock->item.path, cause);
    free(stock->problem);
    stock->problem = strdup(line.message);
    return stock->problem ? BLITREF_OK : blitref_fail_memory(err);
}

/* An entry's name has the archive's before it only where there may be other archives. */
static blitref_status label(const blitref_inventory *inventory, blitref_stock *stock, blitref_error *err) {
    const blitref_archive *archive = stock->at.archive;
    const char *file = stock->at.file + inventory->root_length;
    stock->item.path = archive ? blitref_entry_path(archive, stock->at.entry) : strdup(stock->at.file);
    if (!stock->item.path)
        return blitref_fail_memory(err);
    const char *entry = stock->item.path + strlen(stock->at.file) + (archive != NULL);
    const size_t stem = strlen(file) - (blitref_path_has_extension(file, ".pak") ? strlen(".pak") : 0);
    stock->item.named = archive && archive->names[stock->at.entry];
    if (stock->item.named && stock->problem)
        BLITREF_TRY(rename_problem(stock, err));
    stock->stored = !archive               ? strdup(file)
                    : inventory->in_folder ? blitref_format("%.*s/%s", (int)stem, file, entry)
                                           : strdup(entry);
    return stock->stored ? BLITREF_OK : blitref_fail_memory(err);
}

static blitref_status survey_all(blitref_inventory *inventory, blitref_namer *namer, blitref_error *err) {
    inventory->surveyed = calloc(inventory->count + 1, sizeof *inventory->surveyed);
    if (!inventory->surveyed)
        return blitref_fail_memory(err);
    if (namer)
        BLITREF_TRY(blitref_inventory_name_from_outside(inventory, namer, err));
    BLITREF_TRY(blitref_parallel_for(inventory->count, inventory->options.engine.threads, survey_one,
                                     inventory, NULL, err));
    if (namer)
        BLITREF_TRY(blitref_inventory_name_from_layouts(inventory, namer, err));
    for (size_t i = 0; i < inventory->count; i++)
        BLITREF_TRY(label(inventory, &inventory->stock[i], err));
    return BLITREF_OK;
}

blitref_status blitref_inventory_take(const char *path, const blitref_load_options *options,
                                      blitref_inventory *inventory, blitref_error *err) {
    *inventory = (blitref_inventory){.options = options ? *options : (blitref_load_options){.hold = 0}};
    BLITREF_TRY(blitref_engine_resolve(options ? &options->engine : NULL, &inventory->options.engine, err));
    blitref_address at;
    blitref_status status = blitref_address_open(NULL, NULL, path, &at, err);
    if (status == BLITREF_OK)
        status = add_path(inventory, &at, err);
    blitref_address_free(&at);
    blitref_namer *namer = NULL;
    if (status == BLITREF_OK && !inventory->single && inventory->archive_count)
        status = blitref_namer_create(inventory->archives, inventory->archive_count, &namer, err);
    if (status == BLITREF_OK)
        status = survey_all(inventory, namer, err);
    blitref_namer_free(namer);
    return status;
}

void blitref_inventory_free(blitref_inventory *inventory) {
    for (size_t i = 0; i < inventory->count; i++) {
        blitref_stock *stock = &inventory->stock[i];
        blitref_census_item_free(&stock->item);
        free(stock->at.file);
        free(stock->stored);
        free(stock->problem);
        free(stock->names.data);
    }
    for (size_t i = 0; i < inventory->archive_count; i++)
        blitref_archive_free(inventory->archives[i]);
    free(inventory->archives);
    free(inventory->stock);
    free(inventory->surveyed);
    *inventory = (blitref_inventory){0};
}
