/* The sprites of a font's glyphs. One page is held at a time. */
#include "base/array.h"
#include "base/image.h"
#include "formats/scene_file/font_reader.h"
#include "scene/scene.h"

#include <stdlib.h>

/* A font may have thousands of glyphs, so only those in use get sprites. Latin-1 is kept too: a diagnosis
 * tries the scene's other sprites to tell which glyph a port drew by mistake. */
static bool is_wanted(const blitref_font_reader *f, const blitref_font_cell *cell) {
    const uint32_t character = cell->glyph.character;
    return character == BLITREF_MISSING_CHARACTER ||
           (blitref_is_character(character) && (character < 0x100 || f->used[character]));
}

static bool is_cut_from(const blitref_font_reader *f, const blitref_font_cell *cell, size_t page) {
    return cell->page == page && !blitref_box_empty(cell->rect) && is_wanted(f, cell);
}

static bool is_clear(const blitref_image *image, blitref_box box) {
    for (int32_t y = box.y; y < box.y + box.height; y++)
        for (int32_t x = box.x; x < box.x + box.width; x++)
            if (blitref_image_read(image, x, y).a)
                return false;
    return true;
}

static blitref_status cut_glyph(const blitref_font_reader *f, blitref_sprite_desc desc,
                                blitref_font_cell *cell, blitref_error *err) {
    const blitref_image *image = &desc.texture.picture->image;
    const uint32_t character = cell->glyph.character;
    char *name = character < BLITREF_CHARACTER_END
                     ? blitref_format("%s '%s'", f->node->field, blitref_utf8_of(character).bytes)
                     : blitref_format("%s missing", f->node->field);
    if (!name)
        return blitref_fail_memory(err);
    const bool own_blend = blitref_node_has(f->node, "blend") || blitref_node_has(f->node, "premultiply");
    desc.name = name;
    desc.texture.rect = cell->rect;
    desc.blend = cell->additive && !own_blend ? blitref_blend_add() : desc.blend;
    blitref_status status = blitref_box_check(cell->rect, "glyph", image->width, image->height, "page", err);
    if (status == BLITREF_OK && (own_blend || !is_clear(image, cell->rect)))
        status = blitref_scene_add_sprite(f->reader->scene, &desc, &cell->glyph.sprite, err);
    status = blitref_locate(err, status, "%s", name);
    free(name);
    return blitref_node_locate(f->node, status, err);
}

static blitref_status cut_channel(blitref_font_reader *f, const blitref_picture *picture, size_t page,
                                  blitref_font_channel channel, blitref_error *err) {
    blitref_picture drawn = {0};
    blitref_sprite_desc desc = {0};
    blitref_status status = BLITREF_OK;
    for (size_t i = 0; status == BLITREF_OK && i < f->font.cell_count; i++) {
        blitref_font_cell *cell = &f->font.cells[i];
        if (!is_cut_from(f, cell, page) || cell->channel != channel)
            continue;
        if (!desc.texture.picture &&
            (status = blitref_font_page(&f->font, picture, channel, &drawn, err)) == BLITREF_OK)
            status = blitref_read_look(f->reader, f->node, drawn.image.pixels ? &drawn : picture, &desc, err);
        /* Glyphs that a font's file holds one by one have no neighbours. */
        desc.bleed &= f->is_picture || f->font.pages[page];
        if (status == BLITREF_OK)
            status = cut_glyph(f, desc, cell, err);
        if (desc.bleed && !desc.same_texture_as)
            desc.same_texture_as = cell->glyph.sprite;
    }
    blitref_picture_free(&drawn);
    return status;
}

static blitref_status load_page(const blitref_font_reader *f, size_t page, blitref_picture *picture,
                                blitref_error *err) {
    blitref_address at = {0};
    blitref_entry content = {0};
    blitref_status status =
        blitref_read_source(f->reader, f->at.file, f->font.pages[page], &at, &content, err);
    if (status == BLITREF_OK)
        status = blitref_address_locate(&at, blitref_read_picture(f->reader, &content, picture, err), err);
    blitref_entry_free(&content);
    blitref_address_free(&at);
    status = blitref_locate(err, status, "page %zu", page);
    return blitref_node_locate(f->node, status, err);
}

static blitref_status cut_page(blitref_font_reader *f, size_t page, blitref_error *err) {
    blitref_picture loaded = {0};
    blitref_status status = f->font.pages[page] ? load_page(f, page, &loaded, err) : BLITREF_OK;
    /* A colour key says what is clear, whatever the font's file says. */
    f->font.glyphs_in_alpha &= !blitref_node_has(f->node, "key");
    for (blitref_font_channel channel = 0; status == BLITREF_OK && channel < BLITREF_FONT_CHANNELS; channel++)
        status = cut_channel(f, f->font.pages[page] ? &loaded : &f->font.picture, page, channel, err);
    blitref_picture_free(&loaded);
    return status;
}

blitref_status blitref_add_glyphs(blitref_font_reader *f, blitref_error *err) {
    const blitref_font_file *font = &f->font;
    bool needed[BLITREF_FONT_PAGES] = {0};
    for (size_t i = 0; i < font->cell_count; i++)
        needed[font->cells[i].page] |= is_cut_from(f, &font->cells[i], font->cells[i].page);
    for (size_t page = 0; page < BLITREF_FONT_PAGES; page++)
        if (needed[page])
            BLITREF_TRY(cut_page(f, page, err));
    blitref_font_glyph *glyphs = malloc((font->cell_count + 1) * sizeof *glyphs);
    if (!glyphs)
        return blitref_fail_memory(err);
    blitref_font_desc desc = {f->node->field,     font->line_height, glyphs, font->kerning, 0,
                              font->kerning_count};
    for (size_t i = 0; i < font->cell_count; i++)
        if (font->cells[i].glyph.sprite || is_wanted(f, &font->cells[i]))
            glyphs[desc.glyph_count++] = font->cells[i].glyph;
    uint32_t id = 0;
    blitref_status status = blitref_scene_add_font(f->reader->scene, &desc, &id, err);
    free(glyphs);
    if (status == BLITREF_OK && json_object_set_new(f->reader->font_ids, desc.name, json_integer(id)) != 0)
        return blitref_fail_memory(err);
    return blitref_node_locate(f->node, status, err);
}
