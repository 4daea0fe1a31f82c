/* Writing what is under a path as PNGs and scene files. */
#include "formats/catalog/export.h"
#include "base/engine.h"
#include "formats/catalog/font_sheet.h"
#include "formats/catalog/inventory.h"
#include "formats/files/path.h"
#include "formats/files/unique.h"
#include "formats/files/walk.h"
#include "formats/picture/picture.h"
#include "formats/scene_file/write.h"

#include <stdlib.h>
#include <string.h>

/* Where one of the stock goes, and what came of it. */
typedef struct target {
    char *picture, *scene; /* NULL for one that it does not have */
    size_t pictures;
    blitref_buffer missing; /* lines, each ended by a NUL */
} target;

typedef struct exporter {
    blitref_inventory inventory;
    target *targets;
    json_t *inputs, *picture_names, *scene_names;
    bool named;            /* the user has named the one file, where otherwise the names are chosen here */
    blitref_put_mode mode; /* of this pass */
} exporter;

static blitref_put_mode target_mode(const exporter *e) {
    return e->named && e->mode == BLITREF_PUT_COMPARE ? BLITREF_PUT_NOTHING : e->mode;
}

static bool has_picture(blitref_item_kind kind) {
    return kind == BLITREF_ITEM_SPRITE || kind == BLITREF_ITEM_FONT || kind == BLITREF_ITEM_PICTURE;
}

/* The scene files of a folder are exports already. */
static bool has_scene(blitref_item_kind kind, bool single) {
    return kind == BLITREF_ITEM_LAYOUT || kind == BLITREF_ITEM_FONT || (kind == BLITREF_ITEM_SCENE && single);
}

static blitref_status name_target(const char *folder, json_t *taken, const char *stored,
                                  const char *extension, char **path, blitref_error *err) {
    char *stem = blitref_unique_stem(taken, stored, true);
    *path = stem ? blitref_format("%s%s%s%s", folder, *blitref_path_name(folder) ? "/" : "", stem, extension)
                 : NULL;
    free(stem);
    return *path ? BLITREF_OK : blitref_fail_memory(err);
}

static blitref_status aim_at_file(exporter *e, const char *output, bool picture, blitref_error *err) {
    const blitref_census_item *item = &e->inventory.stock->item;
    if (!e->inventory.single || (picture ? !has_picture(item->kind) : has_picture(item->kind)))
        return blitref_fail(
            err, BLITREF_ERR_ARGUMENT, "%s: only one %s can go to such a file; name a folder%s", output,
            picture ? "sprite or font" : "screen", picture ? ", or use `render` for a frame" : "");
    e->named = true;
    return (*(picture ? &e->targets->picture : &e->targets->scene) = strdup(output))
               ? BLITREF_OK
               : blitref_fail_memory(err);
}

static blitref_status aim(exporter *e, const char *path, const char *output, blitref_error *err) {
    const blitref_inventory *inventory = &e->inventory;
    e->targets = calloc(inventory->count + 1, sizeof *e->targets);
    if (!e->targets)
        return blitref_fail_memory(err);
    bool any = false;
    for (const blitref_stock *stock = inventory->stock; stock < inventory->stock + inventory->count; stock++)
        any |=
            stock->problem || has_picture(stock->item.kind) || has_scene(stock->item.kind, inventory->single);
    if (!any)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "%s: it holds no sprite, font or layout to export",
                            path);
    if (!*output)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "the output's name is empty");
    const bool picture = blitref_path_has_extension(output, ".png");
    if ((picture || blitref_path_has_extension(output, ".json")) && !blitref_is_folder(output))
        return aim_at_file(e, output, picture, err);
    for (size_t i = 0; i < inventory->count; i++) {
        const blitref_stock *stock = &inventory->stock[i];
        const char *stored = stock->stored;
        if (inventory->single)
            stored = blitref_path_name(stored);
        if (has_picture(stock->item.kind))
            BLITREF_TRY(name_target(output, e->picture_names, stored, ".png", &e->targets[i].picture, err));
        if (has_scene(stock->item.kind, inventory->single))
            BLITREF_TRY(name_target(output, e->scene_names, stored, ".json", &e->targets[i].scene, err));
    }
    return BLITREF_OK;
}

static blitref_status guard(const exporter *e, blitref_error *err) {
    const blitref_inventory *inventory = &e->inventory;
    BLITREF_TRY(blitref_guard_add(e->inputs, inventory->options.names, err));
    for (size_t i = 0; i < inventory->archive_count; i++) {
        BLITREF_TRY(blitref_guard_add(e->inputs, inventory->archives[i]->path, err));
        for (size_t part = 0; part < inventory->archives[i]->part_count; part++)
            BLITREF_TRY(blitref_guard_add(e->inputs, inventory->archives[i]->parts[part], err));
    }
    for (const blitref_stock *stock = inventory->stock; stock < inventory->stock + inventory->count; stock++)
        if (!stock->at.container && stock->item.kind != BLITREF_ITEM_SCENE &&
            stock->item.kind != BLITREF_ITEM_OTHER)
            BLITREF_TRY(blitref_guard_add(e->inputs, stock->at.file, err));
    for (size_t i = 0; i < inventory->count; i++) {
        BLITREF_TRY(blitref_guard_check(e->inputs, e->targets[i].picture, err));
        BLITREF_TRY(blitref_guard_check(e->inputs, e->targets[i].scene, err));
    }
    return BLITREF_OK;
}

static blitref_status write_picture(const exporter *e, size_t index, const blitref_font_file *font,
                                    blitref_error *err) {
    const target *to = &e->targets[index];
    BLITREF_TRY(blitref_picture_put(to->picture, &font->picture, target_mode(e), err));
    if (!to->scene)
        return BLITREF_OK;
    char *file = blitref_path_between(to->scene, to->picture);
    json_t *document =
        file ? blitref_font_sheet_document(font, file, &e->inventory.stock[index].assumed) : NULL;
    free(file);
    return blitref_document_put(to->scene, document, e->mode, err);
}

/* A sprite is read as a font with no glyphs. */
static blitref_status decode(const exporter *e, size_t index, blitref_font_file *font, blitref_error *err) {
    const blitref_stock *stock = &e->inventory.stock[index];
    blitref_entry bytes;
    BLITREF_TRY(blitref_address_read(&stock->at, &bytes, err));
    const blitref_content content = blitref_stock_content(&e->inventory, index, &bytes);
    const blitref_status status = stock->item.kind == BLITREF_ITEM_FONT
                                      ? stock->item.format->read_font(&content, font, err)
                                      : blitref_content_decode(&content, &font->picture, err);
    blitref_entry_free(&bytes);
    return blitref_address_locate(&stock->at, status, err);
}

/* In this and the next, a failure to read is one of the problems, and a failure to write ends the export. */
static blitref_status export_picture(const exporter *e, size_t index, blitref_error *err) {
    blitref_font_file font = {0};
    blitref_status status = decode(e, index, &font, err);
    e->targets[index].pictures = status == BLITREF_OK;
    status = status == BLITREF_OK ? write_picture(e, index, &font, err)
                                  : blitref_stock_settle(&e->inventory, index, status, err);
    blitref_font_file_free(&font);
    return status;
}

static blitref_status note_caveats(const exporter *e, size_t index, const blitref_scene *scene,
                                   blitref_error *err) {
    blitref_buffer *missing = &e->targets[index].missing;
    blitref_caveats caveats;
    BLITREF_TRY(blitref_scene_all_caveats(scene, &caveats, err));
    for (const blitref_caveat *caveat = caveats.items; caveat < caveats.items + caveats.count; caveat++) {
        const blitref_assumption_id id = blitref_assumption_named(caveat->name);
        const blitref_element_desc *element = blitref_scene_element(scene, caveat->element);
        if (id != BLITREF_NO_ASSUMPTION && blitref_assumption_row_at(id)->in_export)
            blitref_stock_assume(&e->inventory, index, id);
        if (caveat->kind == BLITREF_CAVEAT_UNKNOWN)
            blitref_appendf(missing, "%s: %s (%s)%c", e->inventory.stock[index].item.path,
                            element ? element->name : "the scene", caveat->name, '\0');
    }
    blitref_caveats_free(&caveats);
    return missing->failed ? blitref_fail_memory(err) : BLITREF_OK;
}

/* A sprite that is an entry of an exported archive is written once, for all the screens that show it. */
static blitref_status write_screen(const exporter *e, size_t index, const blitref_built_screen *screen,
                                   char **files, blitref_error *err) {
    const blitref_inventory *inventory = &e->inventory;
    target *to = &e->targets[index];
    const target *entries = to - inventory->stock[index].at.entry * !inventory->single;
    for (uint32_t i = 0;
         !inventory->single && screen->origins && i < blitref_scene_sprite_count(screen->scene); i++)
        if (screen->origins[i].entry != BLITREF_NO_ENTRY &&
            !(files[i] = blitref_path_between(to->scene, entries[screen->origins[i].entry].picture)))
            return blitref_fail_memory(err);
    if (inventory->single)
        BLITREF_TRY(blitref_guard_add_sources(e->inputs, screen->scene, err));
    if (e->mode == BLITREF_PUT_WRITE)
        BLITREF_TRY(note_caveats(e, index, screen->scene, err));
    const blitref_scene_output output = {to->scene, (const char *const *)files,
                                         e->inputs, inventory->single ? inventory->options.engine.threads : 1,
                                         e->mode,   target_mode(e)};
    return blitref_scene_write(screen->scene, &output, &to->pictures, err);
}

static blitref_status export_screen(const exporter *e, size_t index, blitref_error *err) {
    blitref_built_screen screen;
    blitref_status status = blitref_stock_screen(&e->inventory, index, false, &screen, err);
    if (status != BLITREF_OK)
        return blitref_stock_settle(&e->inventory, index, status, err);
    const size_t sprites = blitref_scene_sprite_count(screen.scene);
    char **files = calloc(sprites + 1, sizeof *files);
    status = files ? write_screen(e, index, &screen, files, err) : blitref_fail_memory(err);
    for (size_t i = 0; files && i < sprites; i++)
        free(files[i]);
    free(files);
    free(screen.origins);
    blitref_scene_free(screen.scene);
    return status;
}

static blitref_status export_one(void *context, size_t index, int32_t thread, blitref_error *err) {
    (void)thread;
    const exporter *e = context;
    const target *to = &e->targets[index];
    if (e->inventory.stock[index].problem)
        return BLITREF_OK;
    return to->picture ? export_picture(e, index, err)
           : to->scene ? export_screen(e, index, err)
                       : BLITREF_OK;
}

static blitref_status sum_up(exporter *e, blitref_export_result *result, blitref_error *err) {
    size_t capacity = 0;
    for (size_t i = 0; i < e->inventory.count; i++) {
        const target *to = &e->targets[i];
        const blitref_item_kind kind = e->inventory.stock[i].item.kind;
        result->pictures += to->pictures;
        result->fonts += kind == BLITREF_ITEM_FONT;
        result->scenes += to->scene && kind != BLITREF_ITEM_FONT && kind != BLITREF_ITEM_BAD;
        result->skipped += !to->scene && !to->picture && kind != BLITREF_ITEM_BAD;
        for (size_t at = 0; at < to->missing.size; at += strlen(to->missing.data + at) + 1) {
            BLITREF_TRY(BLITREF_RESERVE(result->missing.lines, capacity, result->missing.count + 1, err));
            if (!(result->missing.lines[result->missing.count++] = strdup(to->missing.data + at)))
                return blitref_fail_memory(err);
        }
    }
    return blitref_inventory_close(&e->inventory, &result->problems, &result->assumed, err);
}

static blitref_status run_pass(exporter *e, blitref_put_mode mode, const blitref_progress *progress,
                               blitref_error *err) {
    e->mode = mode;
    if (e->inventory.single)
        return export_one(e, 0, 0, err);
    return blitref_parallel_for(e->inventory.count, e->inventory.options.engine.threads, export_one, e,
                                progress, err);
}

static blitref_status check_present_files(exporter *e, const char *output, const blitref_progress *progress,
                                          blitref_error *err) {
    if (e->named)
        BLITREF_TRY(blitref_output_check_kind(
            output, e->targets->picture ? BLITREF_OUTPUT_PICTURE : BLITREF_OUTPUT_SCENE, err));
    else if (!blitref_is_filled_folder(output))
        return BLITREF_OK;
    return run_pass(e, BLITREF_PUT_COMPARE, progress, err);
}

static blitref_status export_all(exporter *e, const char *path, const char *output,
                                 const blitref_export_options *options, blitref_error *err) {
    BLITREF_TRY(blitref_inventory_take(path, options ? &options->load : NULL, &e->inventory, err));
    BLITREF_TRY(aim(e, path, output, err));
    BLITREF_TRY(guard(e, err));
    const blitref_progress *progress = options ? &options->progress : NULL;
    if (!options || !options->force)
        BLITREF_TRY(check_present_files(e, output, progress, err));
    return run_pass(e, BLITREF_PUT_WRITE, progress, err);
}

blitref_status blitref_export(const char *path, const char *output, const blitref_export_options *options,
                              blitref_export_result *result, blitref_error *err) {
    *result = (blitref_export_result){0};
    exporter e = {.inputs = json_object(), .picture_names = json_object(), .scene_names = json_object()};
    blitref_status status = export_all(&e, path, output, options, err);
    if (status == BLITREF_OK)
        status = sum_up(&e, result, err);
    for (size_t i = 0; e.targets && i < e.inventory.count; i++) {
        free(e.targets[i].picture);
        free(e.targets[i].scene);
        free(e.targets[i].missing.data);
    }
    free(e.targets);
    json_decref(e.inputs);
    json_decref(e.picture_names);
    json_decref(e.scene_names);
    blitref_inventory_free(&e.inventory);
    if (status != BLITREF_OK)
        blitref_export_result_free(result);
    return status;
}

void blitref_export_result_free(blitref_export_result *result) {
    if (!result)
        return;
    blitref_problems_free(&result->missing);
    blitref_problems_free(&result->problems);
    *result = (blitref_export_result){0};
}
