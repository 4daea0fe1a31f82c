/* Setting a text in a bitmap font. */
#include "scene/text.h"

#include "scene/parts.h"

#include <math.h>
#include <stdio.h>

static bool ends_line(uint32_t character) {
    return character == 0 || character == '\n';
}

/* Windows' line ends count as one. */
static uint32_t next_character(const char **text) {
    *text += (*text)[0] == '\r' && (*text)[1] == '\n';
    return blitref_utf8_next(text);
}

static blitref_status check_text(const blitref_scene *scene, const blitref_element_desc *desc,
                                 const blitref_text_desc *text, blitref_error *err) {
    if (!text->text || !blitref_scene_font_at(scene, text->font) || desc->sprite ||
        (uint32_t)text->align > BLITREF_ALIGN_RIGHT || !isfinite(text->spacing + text->line_height))
        return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                            "a text needs a string, one of the scene's fonts, finite spacings and no sprite");
    const blitref_scene_font *font = &scene->fonts[text->font - 1];
    size_t index = 0;
    for (const char *at = text->text; *at; index++) {
        const uint32_t character = next_character(&at);
        if (!blitref_is_character(character))
            return blitref_fail(err, BLITREF_ERR_ARGUMENT, "character %zu of the text is not UTF-8", index);
        if (!ends_line(character) && !blitref_font_find(font, character))
            return blitref_fail(
                err, BLITREF_ERR_ARGUMENT,
                "the font \"%.100s\" has no glyph for '%s' (U+%04X), character %zu of the text",
                font->desc.name, blitref_utf8_of(character).bytes, character, index);
    }
    return BLITREF_OK;
}

/* How far the pen moves from one character to the next, which may end the line. */
static double step(const blitref_typesetter *setter, uint32_t character, const char *rest) {
    const uint32_t next = next_character(&rest);
    const double advance = blitref_font_find(setter->font, character)->advance;
    if (ends_line(next))
        return advance;
    return advance + (setter->text->spacing +
                      (setter->kerns ? blitref_font_kerning(setter->font, character, next) : 0));
}

/* Centring keeps the glyphs on whole pixels. */
static double line_start(const blitref_typesetter *setter) {
    if (setter->text->align == BLITREF_ALIGN_LEFT)
        return 0;
    const char *line = setter->rest;
    double width = 0;
    for (uint32_t character; !ends_line(character = next_character(&line));)
        width += step(setter, character, line);
    return setter->text->align == BLITREF_ALIGN_RIGHT ? -width : -floor(width / 2);
}

blitref_typesetter blitref_typesetter_start(const blitref_scene *scene, const blitref_text_desc *text,
                                            bool kerns) {
    blitref_typesetter setter = {&scene->fonts[text->font - 1], text, kerns, text->text};
    setter.x = line_start(&setter);
    return setter;
}

bool blitref_next_glyph(blitref_typesetter *setter, blitref_glyph_place *place) {
    while (*setter->rest) {
        const size_t index = setter->index++;
        const uint32_t character = next_character(&setter->rest);
        if (ends_line(character)) {
            setter->x = line_start(setter);
            setter->y +=
                setter->text->line_height != 0 ? setter->text->line_height : setter->font->desc.line_height;
            continue;
        }
        const blitref_font_glyph *glyph = blitref_font_find(setter->font, character);
        *place = (blitref_glyph_place){index, character, glyph->sprite, setter->x + glyph->x,
                                       setter->y + glyph->y};
        setter->x += step(setter, character, setter->rest);
        if (glyph->sprite)
            return true;
    }
    return false;
}

bool blitref_text_is_kerned(const blitref_scene *scene, const blitref_text_desc *text) {
    const char *rest = text->text;
    for (uint32_t last = 0, next; *rest; last = next) {
        next = next_character(&rest);
        if (!ends_line(last) && blitref_font_kerning(&scene->fonts[text->font - 1], last, next) != 0)
            return true;
    }
    return false;
}

static void add_glyphs(blitref_parts *parts, const blitref_text_desc *text) {
    blitref_typesetter setter = blitref_typesetter_start(parts->scene, text, true);
    for (blitref_glyph_place place; parts->status == BLITREF_OK && blitref_next_glyph(&setter, &place);) {
        char suffix[40];
        snprintf(suffix, sizeof suffix, "[%zu] '%s'", place.index, blitref_utf8_of(place.character).bytes);
        blitref_parts_add(parts, suffix, place.sprite, place.x, place.y);
    }
}

blitref_status blitref_scene_add_text(blitref_scene *scene, const blitref_element_desc *desc,
                                      const blitref_text_desc *text, uint32_t *id, blitref_error *err) {
    BLITREF_TRY(check_text(scene, desc, text, err));
    blitref_parts parts = blitref_parts_begin(scene, desc, NULL, err);
    if (parts.status == BLITREF_OK) {
        blitref_text_desc *own = &scene->elements[parts.group - 1].text;
        *own = *text;
        own->text = strdup(text->text);
        parts.status = own->text ? BLITREF_OK : blitref_fail_memory(err);
    }
    add_glyphs(&parts, text);
    return blitref_parts_end(&parts, id);
}
