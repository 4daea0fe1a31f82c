/* Counting what the screens under a path hold, and searching it. */
#include "formats/catalog/census.h"
#include "base/engine.h"
#include "formats/catalog/inventory.h"
#include "formats/files/path.h"
#include "scene/clock.h"
#include "scene/scene.h"

#include <stdlib.h>
#include <string.h>

static bool is_rotated(const blitref_element_desc *desc) {
    for (size_t i = 0; i < desc->key_count; i++)
        if (desc->keys[i].pose.rotate != 0)
            return true;
    return false;
}

static blitref_status describe_sprites(const blitref_built_screen *screen, blitref_census_item *item,
                                       blitref_error *err) {
    const uint32_t count = blitref_scene_sprite_count(screen->scene);
    item->sprites = calloc(count + 1, sizeof *item->sprites);
    if (!item->sprites)
        return blitref_fail_memory(err);
    for (uint32_t i = 0; i < count; i++) {
        const blitref_sprite_desc *desc = blitref_scene_sprite(screen->scene, i + 1);
        const blitref_picture *picture = desc->texture.picture;
        const blitref_box box = screen->scene->sprites[i].box;
        item->sprites[item->sprite_count++] =
            (blitref_census_sprite){strdup(desc->name),
                                    screen->origins ? screen->origins[i].width : box.width,
                                    screen->origins ? screen->origins[i].height : box.height,
                                    picture->indices != NULL,
                                    desc->texture.key,
                                    desc->blend};
        if (!item->sprites[i].name)
            return blitref_fail_memory(err);
    }
    return BLITREF_OK;
}

static blitref_status describe_element(const blitref_scene *scene, uint32_t id, const blitref_posed *at_rest,
                                       blitref_census_item *item, blitref_error *err) {
    const blitref_element_desc *desc = blitref_scene_element(scene, id);
    const blitref_census_sprite *sprite = desc->sprite ? &item->sprites[desc->sprite - 1] : NULL;
    blitref_census_element *element = &item->elements[item->counts.elements++];
    *element = (blitref_census_element){
        .name = strdup(desc->name),
        .sprite = sprite,
        .recorded = blitref_scene_is_recorded(scene),
        .kind = desc->kind,
        .parent = desc->parent,
        .follows = desc->follows,
        .blend = desc->state.blend,
        .keys = desc->key_count,
        .rotated = is_rotated(desc),
        .filter = desc->state.filter,
        .width = sprite ? sprite->width : desc->width,
        .height = sprite ? sprite->height : desc->height,
        .loop = desc->on_loop_clock ? blitref_clock_period(blitref_clock_around(scene, desc->parent))
                                    : desc->loop,
        .rest_disputed = blitref_scene_rest_disputed(scene, id, at_rest),
    };
    item->counts.keys += element->keys;
    item->counts.additive +=
        desc->kind != BLITREF_ELEMENT_GROUP && blitref_blend_classify(&element->blend) == BLITREF_BLEND_ADD;
    item->counts.rotated += element->rotated;
    item->counts.rest_disputed += element->rest_disputed;
    return element->name ? BLITREF_OK : blitref_fail_memory(err);
}

static blitref_status note_caveats(const blitref_inventory *inventory, size_t index,
                                   const blitref_scene *scene, blitref_error *err) {
    blitref_census_item *item = &inventory->stock[index].item;
    blitref_caveats caveats;
    BLITREF_TRY(blitref_scene_all_caveats(scene, &caveats, err));
    bool stored = true;
    for (const blitref_caveat *caveat = caveats.items; caveat < caveats.items + caveats.count; caveat++) {
        const blitref_assumption_id id = blitref_assumption_named(caveat->name);
        if (id != BLITREF_NO_ASSUMPTION && blitref_assumption_row_at(id)->in_census)
            blitref_stock_assume(inventory, index, id);
        if (caveat->kind != BLITREF_CAVEAT_UNKNOWN || !caveat->element ||
            item->elements[caveat->element - 1].missing)
            continue;
        stored &= (item->elements[caveat->element - 1].missing = strdup(caveat->name)) != NULL;
        item->counts.not_drawable++;
    }
    blitref_caveats_free(&caveats);
    return stored ? BLITREF_OK : blitref_fail_memory(err);
}

static blitref_status describe_screen(const blitref_inventory *inventory, size_t index,
                                      const blitref_scene *scene, blitref_error *err) {
    blitref_census_item *item = &inventory->stock[index].item;
    const uint32_t count = blitref_scene_element_count(scene);
    item->scene = blitref_scene_describe(scene);
    item->elements = calloc(count + 1, sizeof *item->elements);
    blitref_posed *at_rest = calloc(count + 1, sizeof *at_rest);
    blitref_status status = item->elements && at_rest
                                ? blitref_scene_pose(scene, item->scene.rest, at_rest, err)
                                : blitref_fail_memory(err);
    for (uint32_t id = 1; status == BLITREF_OK && id <= count; id++)
        status = describe_element(scene, id, &at_rest[id - 1], item, err);
    free(at_rest);
    return status == BLITREF_OK ? note_caveats(inventory, index, scene, err) : status;
}

static blitref_status describe_one(void *context, size_t index, int32_t thread, blitref_error *err) {
    (void)thread;
    const blitref_inventory *inventory = context;
    const blitref_census_item *item = &inventory->stock[index].item;
    if (item->kind != BLITREF_ITEM_LAYOUT && item->kind != BLITREF_ITEM_SCENE)
        return BLITREF_OK;
    blitref_built_screen screen;
    blitref_status status = blitref_stock_screen(inventory, index, true, &screen, err);
    if (status == BLITREF_OK)
        status = describe_sprites(&screen, &inventory->stock[index].item, err);
    if (status == BLITREF_OK)
        status = describe_screen(inventory, index, screen.scene, err);
    blitref_scene_free(screen.scene);
    free(screen.origins);
    return blitref_stock_settle(inventory, index, status, err);
}

static blitref_status take(blitref_inventory *inventory, blitref_census *census, blitref_error *err) {
    BLITREF_TRY(blitref_parallel_for(inventory->count, inventory->options.engine.threads, describe_one,
                                     inventory, NULL, err));
    census->archives = inventory->single ? 0 : inventory->archive_count;
    census->items = calloc(inventory->count + 1, sizeof *census->items);
    if (!census->items)
        return blitref_fail_memory(err);
    for (; census->count < inventory->count; census->count++) {
        const blitref_census_item item = census->items[census->count] = inventory->stock[census->count].item;
        inventory->stock[census->count].item = (blitref_census_item){0};
        census->kinds[item.kind]++;
        census->totals.elements += item.counts.elements;
        census->totals.keys += item.counts.keys;
        census->totals.additive += item.counts.additive;
        census->totals.rotated += item.counts.rotated;
        census->totals.not_drawable += item.counts.not_drawable;
        census->totals.rest_disputed += item.counts.rest_disputed;
    }
    return blitref_inventory_close(inventory, &census->problems, &census->assumed, err);
}

blitref_status blitref_census_take(const char *path, const blitref_load_options *options,
                                   blitref_census *census, blitref_error *err) {
    *census = (blitref_census){0};
    blitref_inventory inventory;
    blitref_status status = blitref_inventory_take(path, options, &inventory, err);
    if (status == BLITREF_OK)
        status = take(&inventory, census, err);
    blitref_inventory_free(&inventory);
    if (status != BLITREF_OK)
        blitref_census_free(census);
    return status;
}

void blitref_census_free(blitref_census *census) {
    if (!census)
        return;
    for (size_t i = 0; i < census->count; i++)
        blitref_census_item_free(&census->items[i]);
    free(census->items);
    blitref_problems_free(&census->problems);
    *census = (blitref_census){0};
}

static bool chain_holds(const blitref_census_item *item, const blitref_census_element *element,
                        const char *text) {
    return strcasestr(element->name, text) || (element->sprite && strcasestr(element->sprite->name, text)) ||
           (element->parent && chain_holds(item, &item->elements[element->parent - 1], text));
}

/* The archive's own name does not count, or a search for "title" would give all of GP_TITLE.pak. */
static bool name_holds(const blitref_census_item *item, const char *text) {
    const char *name = blitref_path_name(item->path), *plus = item->entry >= 0 ? strchr(name, '+') : NULL;
    return strcasestr(plus ? plus + 1 : name, text) != NULL;
}

blitref_status blitref_census_find(const blitref_census *census, const char *text, blitref_hits *hits,
                                   blitref_error *err) {
    *hits = (blitref_hits){calloc(census->count + census->totals.elements + 1, sizeof *hits->items)};
    if (!hits->items)
        return blitref_fail_memory(err);
    for (const blitref_census_item *item = census->items; item < census->items + census->count; item++) {
        if (name_holds(item, text))
            hits->items[hits->count++] = (blitref_hit){item, NULL};
        for (size_t i = 0; i < item->counts.elements; i++) {
            const bool has_children = i + 1 < item->counts.elements && item->elements[i + 1].parent == i + 1;
            if (!has_children && chain_holds(item, &item->elements[i], text))
                hits->items[hits->count++] = (blitref_hit){item, &item->elements[i]};
        }
    }
    return BLITREF_OK;
}

void blitref_hits_free(blitref_hits *hits) {
    if (!hits)
        return;
    free(hits->items);
    *hits = (blitref_hits){0};
}
