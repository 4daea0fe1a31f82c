#include "formats/catalog/inventory.h"

#include "base/engine.h"
#include "formats/catalog/screens.h"
#include "formats/files/path.h"
#include "formats/files/walk.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

typedef enum file_kind { UNRELATED, INDEX, CONTENT } file_kind;

/* The magic decides; where it says nothing, a name that promises content gets the file looked at. */
static file_kind kind_of_file(const char *path) {
    if (blitref_is_container_part(path))
        return UNRELATED;
    const blitref_format_row *format = blitref_format_of_file(path, NULL);
    if (format && format->survey)
        return CONTENT;
    if (blitref_container_type_of(path))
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

static blitref_status add_stock(blitref_inventory *inventory, const char *file, blitref_container *archive,
                                size_t entry, blitref_error *err) {
    BLITREF_TRY(BLITREF_RESERVE(inventory->stock, inventory->capacity, inventory->count + 1, err));
    blitref_stock *stock = &inventory->stock[inventory->count++];
    *stock =
        (blitref_stock){.item.entry = archive ? (int64_t)entry : -1, .at = {strdup(file), archive, entry}};
    stock->item.hash = archive && archive->type->hash ? archive->type->hash(archive, entry) : 0;
    return stock->at.file ? BLITREF_OK : blitref_fail_memory(err);
}

static blitref_status open_archive(const char *path, blitref_container **archive, blitref_error *err) {
    const blitref_container_type *type = blitref_container_type_of(path);
    return type ? type->open(path, archive, err)
                : blitref_fail(err, BLITREF_ERR_IO, "%s: it changed while it was read", path);
}

/* Takes over `archive`. */
static blitref_status add_archive(blitref_inventory *inventory, blitref_container *archive, size_t first,
                                  size_t end, blitref_error *err) {
    if (BLITREF_RESERVE(inventory->archives, inventory->archive_capacity, inventory->archive_count + 1,
                        err)) {
        archive->type->free(archive);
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
    blitref_container *archive;
    blitref_error cause;
    const blitref_status status = open_archive(path, &archive, &cause);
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
    inventory->single = at->container || kind_of_file(at->file) != INDEX;
    if (inventory->single && !at->container)
        return add_stock(inventory, at->file, NULL, 0, err);
    blitref_container *archive = at->container;
    if (archive) {
        BLITREF_TRY(blitref_address_name(at, inventory->options.names, err));
        at->container = NULL;
        return add_archive(inventory, archive, at->entry, at->entry + 1, err);
    }
    BLITREF_TRY(open_archive(at->file, &archive, err));
    return add_archive(inventory, archive, 0, archive->count, err);
}

static blitref_status survey_one(void *context, size_t index, int32_t thread, blitref_error *err) {
    (void)thread;
    const blitref_inventory *inventory = context;
    blitref_stock *stock = &inventory->stock[index];
    blitref_surveyed *surveyed = &inventory->surveyed[index];
    if (stock->problem)
        return BLITREF_OK;
    const blitref_status status = blitref_stock_survey(inventory, index, err);
    if (status == BLITREF_OK && stock->item.kind == BLITREF_ITEM_SPRITE)
        surveyed->sprite = &stock->item;
    if (surveyed->wrong_checksum)
        blitref_stock_assume(inventory, index,
                             blitref_assumption_named(stock->at.container->type->checksum_assumption));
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
    const blitref_container *archive = stock->at.container;
    const char *file = stock->at.file + inventory->root_length;
    stock->item.path = archive ? blitref_entry_path(archive, stock->at.entry) : strdup(stock->at.file);
    if (!stock->item.path)
        return blitref_fail_memory(err);
    const char *entry = stock->item.path + strlen(stock->at.file) + (archive != NULL);
    const char *extension = archive ? archive->type->extension : "";
    const size_t stem = strlen(file) - (blitref_path_has_extension(file, extension) ? strlen(extension) : 0);
    stock->item.named = archive && archive->names[stock->at.entry];
    if (stock->item.named && stock->problem)
        BLITREF_TRY(rename_problem(stock, err));
    stock->stored = !archive               ? strdup(file)
                    : inventory->in_folder ? blitref_format("%.*s/%s", (int)stem, file, entry)
                                           : strdup(entry);
    return stock->stored ? BLITREF_OK : blitref_fail_memory(err);
}

/* Lets each format recover the names in its own archives. */
static blitref_status name_entries(const blitref_inventory *inventory, blitref_error *err) {
    blitref_mention *mentions = calloc(inventory->count + 1, sizeof *mentions);
    blitref_container **own = calloc(inventory->archive_count + 1, sizeof(blitref_container *));
    blitref_status status = mentions && own ? BLITREF_OK : blitref_fail_memory(err);
    for (size_t i = 0; status == BLITREF_OK && i < inventory->count; i++) {
        const blitref_stock *stock = &inventory->stock[i];
        mentions[i] = (blitref_mention){stock->at.container, stock->at.entry, &stock->names};
    }
    for (size_t f = 0; status == BLITREF_OK && blitref_format_at(f); f++) {
        const blitref_container_type *type = blitref_format_at(f)->container;
        size_t count = 0;
        for (size_t i = 0; i < inventory->archive_count; i++)
            if (inventory->archives[i]->type == type)
                own[count++] = inventory->archives[i];
        if (count && type && type->name_all)
            status = type->name_all(own, count, inventory->options.names, mentions, inventory->count, err);
    }
    free(mentions);
    free(own);
    return status;
}

static blitref_status survey_all(blitref_inventory *inventory, blitref_error *err) {
    inventory->surveyed = calloc(inventory->count + 1, sizeof *inventory->surveyed);
    if (!inventory->surveyed)
        return blitref_fail_memory(err);
    BLITREF_TRY(blitref_parallel_for(inventory->count, inventory->options.engine.threads, survey_one,
                                     inventory, NULL, err));
    if (!inventory->single)
        BLITREF_TRY(name_entries(inventory, err));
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
    return status == BLITREF_OK ? survey_all(inventory, err) : status;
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
        inventory->archives[i]->type->free(inventory->archives[i]);
    free(inventory->archives);
    free(inventory->stock);
    free(inventory->surveyed);
    *inventory = (blitref_inventory){0};
}
