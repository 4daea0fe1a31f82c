/* Fonts and texts. */
#include "formats/files/unique.h"
#include "formats/scene_file/author.h"
#include "formats/scene_file/names.h"

#include <stdio.h>

static json_t *glyph_table(author *a, const blitref_font_desc *font) {
    json_t *table = json_object();
    for (const blitref_font_glyph *glyph = font->glyphs; glyph < font->glyphs + font->glyph_count; glyph++) {
        json_t *entry = json_object();
        if (glyph->sprite)
            put(a, entry, "sprite", json_string(a->sprite_names[glyph->sprite - 1]));
        if (glyph->x != 0 || glyph->y != 0)
            put(a, entry, "offset", pair(glyph->x, glyph->y));
        put(a, entry, "advance", blitref_number_json(glyph->advance));
        const bool missing = glyph->character == BLITREF_MISSING_CHARACTER;
        const blitref_utf8 name = blitref_utf8_of(missing ? 0 : glyph->character);
        put(a, table, missing ? "missing" : name.bytes, entry);
    }
    return table;
}

static json_t *kerning_table(author *a, const blitref_font_desc *font) {
    json_t *table = json_object();
    for (const blitref_kerning *k = font->kerning; k < font->kerning + font->kerning_count; k++) {
        char name[2 * sizeof(blitref_utf8)];
        snprintf(name, sizeof name, "%s%s", blitref_utf8_of(k->first).bytes,
                 blitref_utf8_of(k->second).bytes);
        put(a, table, name, blitref_number_json(k->amount));
    }
    return table;
}

void blitref_write_fonts(author *a, json_t *root) {
    if (!a->scene->font_count)
        return;
    json_t *fonts = json_object(), *taken = json_object();
    for (size_t i = 0; i < a->scene->font_count; i++) {
        const blitref_font_desc *font = &a->scene->fonts[i].desc;
        json_t *entry = json_pack("{so so}", "line_height", blitref_number_json(font->line_height), "glyphs",
                                  glyph_table(a, font));
        if (font->kerning_count)
            put(a, entry, "kerning", kerning_table(a, font));
        a->font_names[i] = blitref_unique_name(taken, font->name);
        put(a, fonts, a->font_names[i], entry);
    }
    json_decref(taken);
    put(a, root, "fonts", fonts);
}

void blitref_write_text(author *a, json_t *entry, const blitref_text_desc *text) {
    put(a, entry, "text", json_string(text->text));
    put(a, entry, "font", json_string(a->font_names[text->font - 1]));
    if (text->align)
        put(a, entry, "align", json_string(blitref_align_names[text->align]));
    put_changed(a, entry, "spacing", text->spacing, 0);
    put_changed(a, entry, "line_height", text->line_height, 0);
}
