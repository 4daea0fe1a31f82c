/* What files hold, what a search of them found, and what an export wrote. */
#include "base/box.h"
#include "formats/format.h"
#include "formats/scene_file/names.h"
#include "report/text/say.h"
#include "report/text/text.h"
#include "report/words.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDEST_COLUMN = 40, LEAST_COLUMN = 7 };

static void say_count(blitref_buffer *text, const char *before, size_t count, const char *noun) {
    blitref_appendf(text, "%s%zu %s%s", before, count, noun, blitref_plural((int64_t)count));
}

static void say_counts(blitref_buffer *text, const blitref_counts *counts) {
    say_count(text, "", counts->elements, "element");
    say_count(text, ", ", counts->keys, "key");
    blitref_appendf(text, "; %zu additive, %zu rotated, %zu not drawable\n", counts->additive,
                    counts->rotated, counts->not_drawable);
}

static int32_t indent_of(const blitref_census_item *item, const blitref_census_element *element) {
    return element->parent ? 2 + indent_of(item, &item->elements[element->parent - 1]) : 0;
}

static void say_cell(blitref_buffer *text, int32_t indent, const char *name, int32_t width) {
    blitref_say(text, "  %*s%s%*s", indent, "", name,
                blitref_max(width - indent - blitref_text_columns(name), 0), "");
}

static const char *drawn_by(const blitref_census_element *element) {
    if (element->sprite)
        return element->sprite->name;
    if (element->recorded)
        return "(see -t)";
    return element->kind != BLITREF_ELEMENT_GROUP ? "(fill)" : element->missing ? "(none)" : "(group)";
}

static void say_notes(blitref_buffer *text, const blitref_census_item *item,
                      const blitref_census_element *element) {
    const blitref_color_key key = element->sprite ? element->sprite->key : (blitref_color_key){0};
    if (key.kind != BLITREF_KEY_NONE)
        blitref_appendf(text, key.kind == BLITREF_KEY_INDEX ? "  key index %u" : "  key #%06x", key.value);
    if (element->loop > 0)
        blitref_appendf(text, "  loop %.10g", element->loop);
    if (element->rotated)
        blitref_appendf(text, "  rotated");
    if (element->follows)
        blitref_say(text, "  follows %s", item->elements[element->follows - 1].name);
    if (element->missing)
        blitref_say(text, "  not drawable (%s)", element->missing);
    while (!text->failed && text->data[text->size - 1] == ' ')
        text->size--;
    blitref_appendf(text, "\n");
}

static void say_elements(blitref_buffer *text, const blitref_census_item *item) {
    const blitref_census_element *const end = item->elements + item->counts.elements;
    int32_t names = LEAST_COLUMN, sprites = LEAST_COLUMN;
    for (const blitref_census_element *e = item->elements; e < end; e++) {
        names = blitref_clamp(indent_of(item, e) + blitref_text_columns(e->name), names, WIDEST_COLUMN);
        sprites = blitref_clamp(blitref_text_columns(drawn_by(e)), sprites, WIDEST_COLUMN);
    }
    if (item->counts.elements)
        blitref_appendf(text, "  %-*s  %-*s  size       filter    keys  blend\n", names, "element", sprites,
                        "sprite");
    for (const blitref_census_element *e = item->elements; e < end; e++) {
        const bool group = e->kind == BLITREF_ELEMENT_GROUP;
        char size[48] = "";
        if (!group)
            snprintf(size, sizeof size, "%gx%g", e->width, e->height);
        say_cell(text, indent_of(item, e), e->name, names);
        say_cell(text, 0, drawn_by(e), sprites);
        blitref_appendf(text, "  %-9s  %-8s  %4zu  %-5s", size,
                        e->sprite ? blitref_filter_names[e->filter] : "", e->keys,
                        group ? "" : blitref_blend_label_of(&e->blend).text);
        say_notes(text, item, e);
    }
}

static void say_screen(blitref_buffer *text, const blitref_census_item *item) {
    const blitref_scene_desc *desc = &item->scene;
    blitref_appendf(text, ", %dx%d, %" PRId64 " frames at %g a second", desc->width, desc->height,
                    desc->length, desc->rate);
    if (desc->clock.end > 0)
        blitref_appendf(text, ", waits at %g", desc->rest);
    say_count(text, ", ", item->sprite_count, "sprite");
    blitref_appendf(text, ", %s arithmetic\n", blitref_arithmetic_names[desc->arithmetic]);
    say_elements(text, item);
    blitref_appendf(text, "  ");
    say_counts(text, &item->counts);
    const char *before = "  the readings of rest differ on: ";
    for (size_t i = 0; i < item->counts.elements; i++) {
        if (!item->elements[i].rest_disputed)
            continue;
        blitref_say(text, "%s%s", before, item->elements[i].name);
        before = ", ";
    }
    blitref_appendf(text, "%s", item->counts.rest_disputed ? "\n" : "");
}

static bool is_screen(const blitref_census_item *item) {
    return item->kind == BLITREF_ITEM_LAYOUT || item->kind == BLITREF_ITEM_SCENE;
}

static void say_title(blitref_buffer *text, const blitref_census_item *item) {
    blitref_say(text, item->named ? "%s (entry %" PRId64 ")" : "%s", item->path, item->entry);
    blitref_appendf(text, ": %s", blitref_item_kind_name(item->kind));
}

/* Ends the item's line with what its format has to say. */
static void say_details(blitref_buffer *text, const blitref_census_item *item) {
    blitref_buffer lines = {0};
    if (item->details && item->kind != BLITREF_ITEM_BAD)
        item->format->describe(item, &lines);
    text->failed |= lines.failed;
    for (size_t at = 0; !lines.failed && at < lines.size; at += strlen(lines.data + at) + 1)
        blitref_say(text, at ? "\n  %s" : "%s", lines.data + at);
    blitref_appendf(text, "\n");
    free(lines.data);
}

/* All but a screen's. */
static void say_summary(blitref_buffer *text, const blitref_census_item *item) {
    if (item->kind == BLITREF_ITEM_SPRITE)
        blitref_appendf(text, ", %dx%d, %s", item->width, item->height, blitref_blend_names[item->additive]);
    if (item->kind == BLITREF_ITEM_PICTURE)
        blitref_appendf(text, item->palette_size ? ", %dx%d, indexed, %d colours" : ", %dx%d, true colour",
                        item->width, item->height, item->palette_size);
    if (item->kind == BLITREF_ITEM_FONT || item->kind == BLITREF_ITEM_TABLE)
        say_count(text, ", ", item->rows, item->kind == BLITREF_ITEM_FONT ? "glyph" : "pair");
    if (item->kind == BLITREF_ITEM_OTHER)
        say_count(text, ", ", item->size, "byte");
    say_details(text, item);
}

void blitref_say_census(blitref_buffer *text, const blitref_census *census) {
    const blitref_census_item *const end = census->items + census->count;
    for (const blitref_census_item *item = census->items; item < end; item++) {
        if (is_screen(item))
            continue;
        say_title(text, item);
        say_summary(text, item);
    }
    for (const blitref_census_item *item = census->items; item < end; item++) {
        if (!is_screen(item))
            continue;
        blitref_appendf(text, "%s", text->size ? "\n" : "");
        say_title(text, item);
        say_screen(text, item);
    }
    if (census->count == 1 && !census->archives)
        return;
    const size_t *kinds = census->kinds;
    say_count(text, text->size ? "\nIn all: " : "In all: ", census->archives, "archive");
    say_count(text, ", ", kinds[BLITREF_ITEM_LAYOUT] + kinds[BLITREF_ITEM_SCENE], "screen");
    say_count(text, ", ", kinds[BLITREF_ITEM_SPRITE], "sprite");
    say_count(text, ", ", kinds[BLITREF_ITEM_FONT], "font");
    say_count(text, ", ", kinds[BLITREF_ITEM_TABLE], "table");
    blitref_appendf(text, ", %zu other, %zu bad\n        ", kinds[BLITREF_ITEM_OTHER],
                    kinds[BLITREF_ITEM_BAD]);
    say_counts(text, &census->totals);
}

static void say_chain(blitref_buffer *text, const blitref_census_item *item,
                      const blitref_census_element *element) {
    if (element->parent)
        say_chain(text, item, &item->elements[element->parent - 1]);
    blitref_say(text, "%s%s", element->parent ? " > " : "", element->name);
}

void blitref_say_hits(blitref_buffer *text, const char *path, const blitref_hits *hits) {
    if (!hits->count)
        blitref_say(text, "%s: no entry, element or sprite has that in its name\n", path);
    for (const blitref_hit *hit = hits->items; hit < hits->items + hits->count; hit++) {
        const blitref_census_element *element = hit->element;
        if (!element) {
            say_title(text, hit->item);
            say_summary(text, hit->item);
            continue;
        }
        blitref_say(text, "%s: ", hit->item->path);
        say_chain(text, hit->item, element);
        if (element->sprite && strcmp(element->sprite->name, element->name) != 0)
            blitref_say(text, " > %s", element->sprite->name);
        if (element->kind != BLITREF_ELEMENT_GROUP)
            blitref_appendf(text, "  %s", blitref_blend_label_of(&element->blend).text);
        say_notes(text, hit->item, element);
    }
}

void blitref_say_export(blitref_buffer *text, const char *output, const blitref_export_result *result) {
    blitref_say(text, "%s: %zu scene%s and %zu picture%s", output, result->scenes,
                blitref_plural((int64_t)result->scenes), result->pictures,
                blitref_plural((int64_t)result->pictures));
    if (result->fonts)
        blitref_appendf(text, ", %zu of them for %s", result->fonts, result->fonts == 1 ? "a font" : "fonts");
    if (result->skipped)
        blitref_appendf(text, "; %zu of other kinds left out", result->skipped);
    blitref_appendf(text, "\n");
}

void blitref_say_export_remarks(blitref_buffer *text, const blitref_export_result *result) {
    for (size_t i = 0; i < result->missing.count; i++)
        blitref_say(text, "not drawable, and marked so in its scene: %s\n", result->missing.lines[i]);
    blitref_say_assumed(text, &result->assumed);
}
