/* A census for people. */
#include "base/box.h"
#include "formats/scene_file/names.h"
#include "report/census.h"
#include "report/scene.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { WIDEST_COLUMN = 40, LEAST_COLUMN = 7 };

static void append_count(blitref_buffer *text, const char *before, size_t count, const char *noun) {
    blitref_appendf(text, "%s%zu %s%s", before, count, noun, count == 1 ? "" : "s");
}

static void append_counts(blitref_buffer *text, const blitref_counts *counts) {
    append_count(text, "", counts->elements, "element");
    append_count(text, ", ", counts->keys, "key");
    blitref_appendf(text, "; %zu additive, %zu rotated, %zu not drawable\n", counts->additive,
                    counts->rotated, counts->not_drawable);
}

static int32_t indent_of(const blitref_census_item *item, const blitref_census_element *element) {
    return element->parent ? 2 + indent_of(item, &item->elements[element->parent - 1]) : 0;
}

/* In UTF-8, the characters from U+3000 on take two columns, but for the half-width kana. */
static int32_t columns_of(const char *name) {
    int32_t columns = 0;
    for (const char *c = name; *c; c++) {
        const bool half_width = strncmp(c, "\uFF61", 3) >= 0 && strncmp(c, "\uFF9F", 3) <= 0;
        columns += (*c & 0xC0) == 0x80 ? 0 : strncmp(c, "\u3000", 3) >= 0 && !half_width ? 2 : 1;
    }
    return columns;
}

static void append_cell(blitref_buffer *text, int32_t indent, const char *name, int32_t width) {
    blitref_append_shown(text, "  %*s%s%*s", indent, "", name,
                         blitref_max(width - indent - columns_of(name), 0), "");
}

static const char *drawn_by(const blitref_census_element *element) {
    if (element->sprite)
        return element->sprite->name;
    return element->kind != BLITREF_ELEMENT_GROUP ? "(fill)" : element->missing ? "(none)" : "(group)";
}

static void append_notes(blitref_buffer *text, const blitref_census_item *item,
                         const blitref_census_element *element) {
    const blitref_color_key key = element->sprite ? element->sprite->key : (blitref_color_key){0};
    if (key.kind != BLITREF_KEY_NONE)
        blitref_appendf(text, key.kind == BLITREF_KEY_INDEX ? "  key index %u" : "  key #%06x", key.value);
    if (element->loop > 0)
        blitref_appendf(text, "  loop %.10g", element->loop);
    if (element->rotated)
        blitref_appendf(text, "  rotated");
    if (element->follows)
        blitref_append_shown(text, "  follows %s", item->elements[element->follows - 1].name);
    if (element->missing)
        blitref_append_shown(text, "  not drawable (%s)", element->missing);
    while (!text->failed && text->data[text->size - 1] == ' ')
        text->size--;
    blitref_appendf(text, "\n");
}

static void append_elements(blitref_buffer *text, const blitref_census_item *item) {
    const blitref_census_element *const end = item->elements + item->counts.elements;
    int32_t names = LEAST_COLUMN, sprites = LEAST_COLUMN;
    for (const blitref_census_element *e = item->elements; e < end; e++) {
        names = blitref_clamp(indent_of(item, e) + columns_of(e->name), names, WIDEST_COLUMN);
        sprites = blitref_clamp(columns_of(drawn_by(e)), sprites, WIDEST_COLUMN);
    }
    if (item->counts.elements)
        blitref_appendf(text, "  %-*s  %-*s  size       filter    keys  blend\n", names, "element", sprites,
                        "sprite");
    for (const blitref_census_element *e = item->elements; e < end; e++) {
        const bool group = e->kind == BLITREF_ELEMENT_GROUP;
        char size[48] = "";
        if (!group)
            snprintf(size, sizeof size, "%gx%g", e->width, e->height);
        append_cell(text, indent_of(item, e), e->name, names);
        append_cell(text, 0, drawn_by(e), sprites);
        blitref_appendf(text, "  %-9s  %-8s  %4zu  %-5s", size,
                        e->sprite ? blitref_filter_names[e->filter] : "", e->keys,
                        group ? "" : blitref_blend_label_of(&e->blend).text);
        append_notes(text, item, e);
    }
}

static void append_screen(blitref_buffer *text, const blitref_census_item *item) {
    const blitref_scene_desc *desc = &item->scene;
    blitref_appendf(text, ", %dx%d, %" PRId64 " frames at %g a second", desc->width, desc->height,
                    desc->length, desc->rate);
    if (desc->clock.end > 0)
        blitref_appendf(text, ", waits at %g", desc->rest);
    append_count(text, ", ", item->sprite_count, "sprite");
    blitref_appendf(text, ", %s arithmetic\n", blitref_arithmetic_names[desc->arithmetic]);
    append_elements(text, item);
    blitref_appendf(text, "  ");
    append_counts(text, &item->counts);
    const char *before = "  the readings of rest differ on: ";
    for (size_t i = 0; i < item->counts.elements; i++) {
        if (!item->elements[i].rest_disputed)
            continue;
        blitref_append_shown(text, "%s%s", before, item->elements[i].name);
        before = ", ";
    }
    blitref_appendf(text, "%s", item->counts.rest_disputed ? "\n" : "");
}

static bool is_screen(const blitref_census_item *item) {
    return item->kind == BLITREF_ITEM_LAYOUT || item->kind == BLITREF_ITEM_SCENE;
}

static void append_title(blitref_buffer *text, const blitref_census_item *item) {
    blitref_append_shown(text, item->named ? "%s (entry %" PRId64 ")" : "%s", item->path, item->entry);
    blitref_appendf(text, ": %s", blitref_item_kind_name(item->kind));
}

/* All but a screen's. */
static void append_summary(blitref_buffer *text, const blitref_census_item *item) {
    const blitref_bitmap *bitmap = &item->bitmap;
    if (item->kind == BLITREF_ITEM_SPRITE)
        blitref_append_shown(text, ", %dx%d, %s, priority %" PRIu32 ", at %d,%d, \"%s\"", bitmap->width,
                             bitmap->height, blitref_blend_names[bitmap->additive], bitmap->priority,
                             bitmap->x, bitmap->y, bitmap->magic);
    if (item->kind == BLITREF_ITEM_PICTURE)
        blitref_appendf(text, item->palette_size ? ", %dx%d, indexed, %d colours" : ", %dx%d, true colour",
                        bitmap->width, bitmap->height, item->palette_size);
    if (item->kind == BLITREF_ITEM_FONT || item->kind == BLITREF_ITEM_TABLE)
        append_count(text, ", ", item->rows, item->kind == BLITREF_ITEM_FONT ? "glyph" : "pair");
    if (item->kind == BLITREF_ITEM_OTHER)
        append_count(text, ", ", item->size, "byte");
    blitref_appendf(text, "\n");
}

static void append_rows(blitref_buffer *text, const blitref_font *font, const blitref_table *table) {
    for (size_t i = 0; i < font->count; i++) {
        const blitref_glyph *glyph = &font->glyphs[i];
        blitref_appendf(text, "  U+%04X  %dx%d at %d,%d%s\n", glyph->character, glyph->bitmap.width,
                        glyph->bitmap.height, glyph->x, glyph->y, glyph->external ? ", external" : "");
    }
    for (size_t s = 0; s < table->section_count; s++) {
        const blitref_table_section *section = &table->sections[s];
        blitref_append_shown(text, "  [%s]", section->name);
        blitref_appendf(text, "\n");
        for (size_t i = section->first; i < section->end; i++) {
            const blitref_table_pair *pair = &table->pairs[i];
            if (pair->key)
                blitref_append_shown(text, "  %s = %s", pair->key, pair->value);
            else
                blitref_append_shown(text, "  %" PRIu32 " = %s", pair->number, pair->value);
            blitref_appendf(text, "\n");
        }
    }
}

void blitref_census_text(const blitref_census *census, blitref_buffer *text) {
    const blitref_census_item *const end = census->items + census->count;
    for (const blitref_census_item *item = census->items; item < end; item++) {
        if (is_screen(item))
            continue;
        append_title(text, item);
        append_summary(text, item);
    }
    for (const blitref_census_item *item = census->items; item < end; item++) {
        if (!is_screen(item))
            continue;
        blitref_appendf(text, "%s", text->size ? "\n" : "");
        append_title(text, item);
        append_screen(text, item);
    }
    append_rows(text, &census->font, &census->table);
    if (census->count == 1 && !census->archives)
        return;
    const size_t *kinds = census->kinds;
    append_count(text, text->size ? "\nIn all: " : "In all: ", census->archives, "archive");
    append_count(text, ", ", kinds[BLITREF_ITEM_LAYOUT] + kinds[BLITREF_ITEM_SCENE], "screen");
    append_count(text, ", ", kinds[BLITREF_ITEM_SPRITE], "sprite");
    append_count(text, ", ", kinds[BLITREF_ITEM_FONT], "font");
    append_count(text, ", ", kinds[BLITREF_ITEM_TABLE], "table");
    blitref_appendf(text, ", %zu other, %zu bad\n        ", kinds[BLITREF_ITEM_OTHER],
                    kinds[BLITREF_ITEM_BAD]);
    append_counts(text, &census->totals);
}

static void append_chain(blitref_buffer *text, const blitref_census_item *item,
                         const blitref_census_element *element) {
    if (element->parent)
        append_chain(text, item, &item->elements[element->parent - 1]);
    blitref_append_shown(text, "%s%s", element->parent ? " > " : "", element->name);
}

void blitref_hits_text(const blitref_hits *hits, blitref_buffer *text) {
    for (const blitref_hit *hit = hits->items; hit < hits->items + hits->count; hit++) {
        const blitref_census_element *element = hit->element;
        if (!element) {
            append_title(text, hit->item);
            append_summary(text, hit->item);
            continue;
        }
        blitref_append_shown(text, "%s: ", hit->item->path);
        append_chain(text, hit->item, element);
        if (element->sprite && strcmp(element->sprite->name, element->name) != 0)
            blitref_append_shown(text, " > %s", element->sprite->name);
        if (element->kind != BLITREF_ELEMENT_GROUP)
            blitref_appendf(text, "  %s", blitref_blend_label_of(&element->blend).text);
        append_notes(text, hit->item, element);
    }
}
