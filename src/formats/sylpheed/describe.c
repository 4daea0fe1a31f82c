/* The game's files field by field, for those who study them. */
#include "formats/sylpheed/format.h"
#include "formats/text/json_values.h"

#include <inttypes.h>

static json_t *whole(int64_t value) {
    return json_integer(value);
}

static json_t *bitmap_json(const blitref_bitmap *b) {
    return json_pack("{ss so so si si si si so so so si si}", "magic", b->magic, "status", whole(b->status),
                     "priority", whole(b->priority), "posX", b->x, "posY", b->y, "width", b->width, "height",
                     b->height, "tiles", whole(b->tiles), "colorBits", whole(b->bits), "placement",
                     whole(b->placement), "stdW", b->standard_width, "stdH", b->standard_height);
}

static json_t *object_json(const blitref_layout_object *o) {
    json_t *keys = json_array();
    for (const blitref_layout_key *k = o->keys; k && k < o->keys + o->key_count; k++)
        keys = blitref_json_push(keys, json_pack("{si so si si si si si si si si}", "pos", k->pos, "diffuse",
                                                 whole(k->diffuse), "yaw", k->yaw, "pitch", k->pitch, "roll",
                                                 k->roll, "stretchX", k->stretch_x, "stretchY", k->stretch_y,
                                                 "soundID", k->sound, "pt_x", k->x, "pt_y", k->y));
    return json_pack("{so si si so si si si si so}", "szFileName", blitref_text_json(o->name), "lParent",
                     o->parent, "lMaster", o->master, "state", whole(o->state), "buttonID", o->button,
                     "centerX", o->center_x, "centerY", o->center_y, "centerZ", o->center_z, "keys", keys);
}

static json_t *layout_json(const blitref_layout *l) {
    json_t *objects = json_array(), *resources = json_array();
    for (size_t i = 0; i < l->object_count; i++)
        objects = blitref_json_push(objects, object_json(&l->objects[i]));
    for (size_t i = 0; i < l->resource_count; i++)
        resources = blitref_json_push(resources,
                                      json_pack("{so so so}", "name", blitref_text_json(l->resources[i].name),
                                                "offset", whole((int64_t)l->resources[i].file.offset),
                                                "bytes", whole((int64_t)l->resources[i].file.size)));
    return json_pack("{ss si si so si si so si si so so}", "magic", l->magic, "rate", l->rate, "state",
                     l->state, "frame", whole(l->frame), "wait_pos", l->wait_pos, "end_pos", l->end_pos,
                     "priority", whole(l->priority), "screen_w", l->width, "screen_h", l->height, "objects",
                     objects, "resources", resources);
}

static json_t *font_json(const blitref_font *font) {
    json_t *glyphs = json_array();
    for (const blitref_glyph *g = font->glyphs; g < font->glyphs + font->count; g++)
        glyphs =
            blitref_json_push(glyphs, json_pack("{si si si si so}", "char_code", g->character, "is_external",
                                                g->external, "pos_x", g->x, "pos_y", g->y, "sprite",
                                                g->file.size ? bitmap_json(&g->bitmap) : json_null()));
    return json_pack("{so}", "glyphs", glyphs);
}

static json_t *table_json(const blitref_table *table) {
    json_t *sections = json_array(), *pairs = json_array();
    for (const blitref_table_section *s = table->sections; s < table->sections + table->section_count; s++)
        sections =
            blitref_json_push(sections, json_pack("{so so so}", "name", blitref_text_json(s->name), "first",
                                                  whole((int64_t)s->first), "end", whole((int64_t)s->end)));
    for (const blitref_table_pair *p = table->pairs; p < table->pairs + table->pair_count; p++)
        pairs =
            blitref_json_push(pairs, json_pack("[oo]", p->key ? blitref_text_json(p->key) : whole(p->number),
                                               blitref_text_json(p->value)));
    return json_pack("{so so}", "sections", sections, "pairs", pairs);
}

json_t *blitref_sylpheed_fields(const blitref_census_item *item) {
    const blitref_sylpheed_details *details = item->details;
    return item->kind == BLITREF_ITEM_SPRITE   ? bitmap_json(&details->bitmap)
           : item->kind == BLITREF_ITEM_LAYOUT ? layout_json(&details->layout)
           : item->kind == BLITREF_ITEM_FONT   ? font_json(&details->font)
                                               : table_json(&details->table);
}

static void describe_table(const blitref_table *table, blitref_buffer *lines) {
    for (size_t s = 0; s < table->section_count; s++) {
        const blitref_table_section *section = &table->sections[s];
        blitref_appendf(lines, "[%s]%c", section->name, 0);
        for (size_t i = section->first; i < section->end; i++) {
            const blitref_table_pair *pair = &table->pairs[i];
            if (pair->key)
                blitref_appendf(lines, "%s = %s%c", pair->key, pair->value, 0);
            else
                blitref_appendf(lines, "%" PRIu32 " = %s%c", pair->number, pair->value, 0);
        }
    }
}

void blitref_sylpheed_describe(const blitref_census_item *item, blitref_buffer *lines) {
    const blitref_sylpheed_details *details = item->details;
    const blitref_bitmap *bitmap = &details->bitmap;
    if (item->kind == BLITREF_ITEM_SPRITE)
        blitref_appendf(lines, ", priority %" PRIu32 ", at %d,%d, \"%s\"", bitmap->priority, bitmap->x,
                        bitmap->y, bitmap->magic);
    blitref_append(lines, "", 1);
    for (size_t i = 0; i < details->font.count; i++) {
        const blitref_glyph *glyph = &details->font.glyphs[i];
        blitref_appendf(lines, "U+%04X  %dx%d at %d,%d%s%c", glyph->character, glyph->bitmap.width,
                        glyph->bitmap.height, glyph->x, glyph->y, glyph->external ? ", external" : "", 0);
    }
    describe_table(&details->table, lines);
}
