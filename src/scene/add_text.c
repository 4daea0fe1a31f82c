/* Setting a text in a bitmap font. */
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
static double step(const blitref_scene_font *font, const blitref_text_desc *text, uint32_t character,
                   const char *rest) {
    const uint32_t next = next_character(&rest);
    const double between = ends_line(next) ? 0 : text->spacing + blitref_font_kerning(font, character, next);
    return blitref_font_find(font, character)->advance + between;
}

/* Centring keeps the glyphs on whole pixels. */
static double line_start(const blitref_scene_font *font, const blitref_text_desc *text, const char *line) {
    if (text->align == BLITREF_ALIGN_LEFT)
        return 0;
    double width = 0;
    for (uint32_t character; !ends_line(character = next_character(&line));)
        width += step(font, text, character, line);
    return text->align == BLITREF_ALIGN_RIGHT ? -width : -floor(width / 2);
}

static void add_glyphs(blitref_parts *parts, const blitref_text_desc *text) {
    const blitref_scene_font *font = &parts->scene->fonts[text->font - 1];
    double x = line_start(font, text, text->text), y = 0;
    size_t index = 0;
    for (const char *at = text->text; *at && parts->status == BLITREF_OK; index++) {
        const uint32_t character = next_character(&at);
        if (ends_line(character)) {
            x = line_start(font, text, at);
            y += text->line_height != 0 ? text->line_height : font->desc.line_height;
            continue;
        }
        const blitref_font_glyph *glyph = blitref_font_find(font, character);
        char suffix[40];
        snprintf(suffix, sizeof suffix, "[%zu] '%s'", index, blitref_utf8_of(character).bytes);
        if (glyph->sprite)
            blitref_parts_add(parts, suffix, glyph->sprite, x + glyph->x, y + glyph->y);
        x += step(font, text, character, at);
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
