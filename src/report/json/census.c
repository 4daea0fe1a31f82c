#include "base/image.h"
#include "formats/format.h"
#include "formats/scene_file/names.h"
#include "report/json/json.h"
#include "report/words.h"
#include "scene/assumptions.h"

static json_t *count_json(size_t count) {
    return json_integer((json_int_t)count);
}

static json_t *counts_json(const blitref_counts *counts) {
    return json_pack("{so so so so so so}", "elements", count_json(counts->elements), "keys",
                     count_json(counts->keys), "additive", count_json(counts->additive), "rotated",
                     count_json(counts->rotated), "not_drawable", count_json(counts->not_drawable),
                     "rest_disputed", count_json(counts->rest_disputed));
}

static json_t *key_json(blitref_color_key key) {
    if (key.kind == BLITREF_KEY_COLOR)
        return blitref_rgb_json(blitref_color_from_argb(key.value));
    return key.kind == BLITREF_KEY_NONE ? json_null() : json_integer(key.value);
}

static json_t *sprite_json(const blitref_census_sprite *sprite) {
    return json_pack("{so s[ii] sb ss so}", "name", blitref_text_json(sprite->name), "size", sprite->width,
                     sprite->height, "indexed", sprite->indexed, "blend",
                     blitref_blend_label_of(&sprite->blend).text, "key", key_json(sprite->key));
}

static json_t *name_json(const blitref_census_item *item, uint32_t id) {
    return blitref_text_json(id ? item->elements[id - 1].name : NULL);
}

static json_t *element_json(const blitref_census_item *item, const blitref_census_element *element) {
    static const char *const kinds[] = {"sprite", "fill", "group"};
    const blitref_blend_label blend = blitref_blend_label_of(&element->blend);
    return json_pack("{so ss so so so ss? ss? so so sb so sb}", "name", blitref_text_json(element->name),
                     "kind", kinds[element->kind], "parent", name_json(item, element->parent), "follows",
                     name_json(item, element->follows), "sprite",
                     blitref_text_json(element->sprite ? element->sprite->name : NULL), "blend",
                     element->kind == BLITREF_ELEMENT_GROUP ? NULL : blend.text, "filter",
                     element->sprite ? blitref_filter_names[element->filter] : NULL, "keys",
                     count_json(element->keys), "loop",
                     element->loop > 0 ? blitref_number_json(element->loop) : json_null(), "rotated",
                     element->rotated, "not_drawable", blitref_text_json(element->missing), "rest_disputed",
                     element->rest_disputed);
}

static json_t *screen_json(const blitref_census_item *item) {
    const blitref_scene_desc *desc = &item->scene;
    json_t *sprites = json_array(), *elements = json_array();
    for (size_t i = 0; i < item->sprite_count; i++)
        sprites = blitref_json_push(sprites, sprite_json(&item->sprites[i]));
    for (size_t i = 0; i < item->counts.elements; i++)
        elements = blitref_json_push(elements, element_json(item, &item->elements[i]));
    return json_pack("{s[ii] so sI so so ss so so so}", "size", desc->width, desc->height, "rate",
                     blitref_number_json(desc->rate), "length", (json_int_t)desc->length, "rest",
                     desc->clock.end > 0 ? blitref_number_json(desc->rest) : json_null(), "background",
                     blitref_rgb_json(desc->background), "arithmetic",
                     blitref_arithmetic_names[desc->arithmetic], "counts", counts_json(&item->counts),
                     "sprites", sprites, "elements", elements);
}

static json_t *content_json(const blitref_census_item *item) {
    switch (item->kind) {
    case BLITREF_ITEM_LAYOUT:
    case BLITREF_ITEM_SCENE:
        return screen_json(item);
    case BLITREF_ITEM_SPRITE:
        return json_pack("{s[ii] ss}", "size", item->width, item->height, "blend",
                         blitref_blend_names[item->additive]);
    case BLITREF_ITEM_PICTURE:
        return json_pack("{s[ii] sb si sI sI}", "size", item->width, item->height, "indexed",
                         item->palette_size > 0, "palette_size", item->palette_size, "transparent_pixels",
                         (json_int_t)item->transparent_pixels, "opaque_pixels",
                         (json_int_t)item->opaque_pixels);
    case BLITREF_ITEM_FONT:
    case BLITREF_ITEM_TABLE:
        return json_pack("{so}", item->kind == BLITREF_ITEM_FONT ? "glyphs" : "pairs",
                         count_json(item->rows));
    default:
        return json_object();
    }
}

static json_t *item_json(const blitref_census_item *item) {
    json_t *json = json_pack("{so ss so}", "file", blitref_text_json(item->path), "kind",
                             blitref_item_kind_name(item->kind), "bytes", count_json(item->size));
    if (item->entry >= 0)
        json = blitref_json_merge(json, json_pack("{sI so}", "entry", (json_int_t)item->entry, "hash",
                                                  json_sprintf("%08X", item->hash)));
    json = blitref_json_merge(json, content_json(item));
    return item->details && item->kind != BLITREF_ITEM_BAD
               ? blitref_json_set(json, "fields", item->format->fields(item))
               : json;
}

static json_t *chain_json(const blitref_census_item *item, const blitref_census_element *element) {
    return blitref_json_push(element->parent ? chain_json(item, &item->elements[element->parent - 1])
                                             : json_array(),
                             blitref_text_json(element->name));
}

static json_t *hit_json(const blitref_hit *hit) {
    const blitref_census_item *item = hit->item;
    return json_pack("{so ss so so}", "file", blitref_text_json(item->path), "kind",
                     blitref_item_kind_name(item->kind), "chain",
                     hit->element ? chain_json(item, hit->element) : json_array(), "element",
                     hit->element ? element_json(item, hit->element) : json_null());
}

static json_t *append_lines(json_t *array, const blitref_problems *problems) {
    for (size_t i = 0; i < problems->count; i++)
        array = blitref_json_push(array, blitref_text_json(problems->lines[i]));
    return array;
}

static json_t *totals_json(const blitref_census *census, json_t *earlier) {
    const size_t *kinds = census->kinds;
    json_t *totals =
        json_pack("{so so so so so so so}", "archives", count_json(census->archives), "screens",
                  count_json(kinds[BLITREF_ITEM_LAYOUT] + kinds[BLITREF_ITEM_SCENE]), "sprites",
                  count_json(kinds[BLITREF_ITEM_SPRITE] + kinds[BLITREF_ITEM_PICTURE]), "fonts",
                  count_json(kinds[BLITREF_ITEM_FONT]), "tables", count_json(kinds[BLITREF_ITEM_TABLE]),
                  "other", count_json(kinds[BLITREF_ITEM_OTHER]), "bad", count_json(kinds[BLITREF_ITEM_BAD]));
    totals = blitref_json_merge(totals, counts_json(&census->totals));
    for (void *at = json_object_iter(totals); at; at = json_object_iter_next(totals, at)) {
        json_t *sum = json_object_iter_value(at);
        json_integer_set(sum, json_integer_value(sum) +
                                  json_integer_value(json_object_get(earlier, json_object_iter_key(at))));
    }
    return totals;
}

static json_t *array_of(json_t *earlier, const char *field) {
    return earlier ? json_incref(json_object_get(earlier, field)) : json_array();
}

json_t *blitref_census_json(json_t *into, const blitref_census *census, const blitref_hits *hits) {
    const char *field = hits ? "found" : "files";
    json_t *rows = array_of(into, field), *assumed = blitref_assumptions_json(&census->assumed);
    for (size_t i = 0; i < (hits ? hits->count : census->count); i++)
        rows = blitref_json_push(rows, hits ? hit_json(&hits->items[i]) : item_json(&census->items[i]));
    const bool merged = !into || json_object_update(assumed, json_object_get(into, "assumptions")) == 0;
    json_t *result = json_pack("{so so sO so}", field, rows, "totals",
                               totals_json(census, json_object_get(into, "totals")), "assumptions",
                               merged ? assumed : NULL, "problems",
                               append_lines(array_of(into, "problems"), &census->problems));
    json_decref(assumed);
    json_decref(into);
    return result;
}

json_t *blitref_export_json(const blitref_export_result *result) {
    return json_pack("{so so so so so so so}", "scenes", count_json(result->scenes), "pictures",
                     count_json(result->pictures), "fonts", count_json(result->fonts), "skipped",
                     count_json(result->skipped), "not_drawable",
                     append_lines(json_array(), &result->missing), "assumptions",
                     blitref_assumptions_json(&result->assumed), "problems",
                     append_lines(json_array(), &result->problems));
}

json_t *blitref_assumptions_json(const blitref_readings *readings) {
    json_t *all = json_object();
    for (blitref_assumption_id id = 0; all && blitref_assumption_at(id); id++) {
        const blitref_assumption *assumption = blitref_assumption_at(id);
        if (readings && !readings->chosen[id])
            continue;
        json_t *values = json_array();
        for (size_t i = 0; i < BLITREF_MAX_READINGS && assumption->readings[i]; i++)
            values = blitref_json_push(values, json_string(assumption->readings[i]));
        all = blitref_json_set(all, assumption->name,
                               json_pack("{ss so ss}", "value",
                                         readings ? blitref_reading(readings, id) : assumption->readings[0],
                                         "readings", values, "text", assumption->text));
    }
    return all;
}
