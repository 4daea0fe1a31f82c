/* The "fonts" of a scene file: their glyphs, from a font's own file, a grid or a table. */
#include "base/image.h"
#include "formats/scene_file/font_reader.h"
#include "scene/scene.h"

#include <math.h>
#include <stdlib.h>

static const char *const font_fields[] = {"file",    "grid",        "characters", "first",       "glyphs",
                                          "kerning", "line_height", "blend",      "premultiply", "bleed",
                                          "mipmaps", "key",         NULL};
static const char *const glyph_fields[] = {"rect", "sprite", "offset", "advance", NULL};

static blitref_status read_file(blitref_font_reader *f, const blitref_entry *bytes, blitref_error *err) {
    blitref_scene *scene = f->reader->scene;
    blitref_readings assumed = {0};
    const blitref_content content = {bytes->data, bytes->size, NULL, &scene->desc.assume, &assumed};
    blitref_item_kind kind;
    const blitref_format_row *format = blitref_format_of(&content, &kind);
    if (!format)
        return blitref_fail(err, BLITREF_ERR_FORMAT,
                            "byte 0: neither a bitmap font nor a picture in a known format");
    f->is_picture = kind != BLITREF_ITEM_FONT;
    if (f->is_picture)
        return blitref_read_picture(f->reader, bytes, &f->font.picture, err);
    /* A small scene could otherwise ask for one large font over and over. */
    *f->bytes += bytes->size;
    if (*f->bytes > BLITREF_MAX_FILE_BYTES)
        return blitref_fail(err, BLITREF_ERR_LIMIT, "the fonts' files hold more than the limit of %d MiB",
                            BLITREF_MAX_FILE_BYTES >> 20);
    BLITREF_TRY(format->read_font(&content, &f->font, err));
    BLITREF_TRY(
        blitref_count_texels(scene, blitref_box_area(blitref_image_box(&f->font.picture.image)), err));
    return blitref_add_assumed(scene, &assumed, err);
}

static blitref_status load_file(blitref_font_reader *f, blitref_error *err) {
    const blitref_node node = blitref_node_field(f->node, "file");
    const char *written = NULL;
    BLITREF_TRY(blitref_node_string(&node, &written, err));
    if (!written)
        return blitref_node_has(f->node, "glyphs") ? BLITREF_OK : blitref_node_require(f->node, "file", err);
    blitref_entry content = {0};
    blitref_status status = blitref_read_source(f->reader, f->reader->path, written, &f->at, &content, err);
    if (status == BLITREF_OK)
        status = blitref_address_locate(&f->at, read_file(f, &content, err), err);
    blitref_entry_free(&content);
    return blitref_node_locate(&node, status, err);
}

/* The cells go in rows from the top left. In "characters" a line break goes on to the next row. */
static blitref_status fill_grid(blitref_font_reader *f, blitref_box cell, const char *characters,
                                uint32_t next, blitref_error *err) {
    const blitref_image *image = &f->font.picture.image;
    while (!characters || *characters) {
        const uint32_t character = characters ? blitref_utf8_next(&characters) : next++;
        const bool line_break = characters && character == '\n';
        if (line_break || cell.x + cell.width > image->width)
            cell = (blitref_box){0, cell.y + cell.height, cell.width, cell.height};
        if (cell.y + cell.height > image->height)
            return characters && (*characters || !line_break)
                       ? blitref_fail(err, BLITREF_ERR_FORMAT,
                                      "the picture, of %dx%d, has no cell left for character U+%04X",
                                      image->width, image->height, character)
                       : BLITREF_OK;
        if (!line_break && blitref_is_character(character))
            BLITREF_TRY(blitref_font_add_cell(
                &f->font, &(blitref_font_cell){{character, .advance = cell.width}, cell}, err));
        cell.x += line_break ? 0 : cell.width;
    }
    return BLITREF_OK;
}

static blitref_status read_grid(blitref_font_reader *f, blitref_error *err) {
    const blitref_node *node = f->node;
    const blitref_image *image = &f->font.picture.image;
    int64_t size[2] = {0, 0}, first = ' ';
    const char *characters = NULL;
    BLITREF_TRY(BLITREF_FIELD(integers, node, "grid", 2, 1, BLITREF_MAX_SIDE, size, err));
    BLITREF_TRY(BLITREF_FIELD(integer, node, "first", 0, BLITREF_CHARACTER_END - 1, &first, err));
    BLITREF_TRY(BLITREF_FIELD(string, node, "characters", &characters, err));
    if (!size[0] && (characters || blitref_node_has(node, "first")))
        return blitref_node_fail(node, err, "\"characters\" and \"first\" have no effect without \"grid\"");
    if (!size[0] && f->is_picture && !blitref_node_has(node, "glyphs"))
        return blitref_node_fail(node, err,
                                 "the file is a picture, so the font needs a \"grid\" or \"glyphs\"");
    if (!size[0])
        return BLITREF_OK;
    if (!f->is_picture || (characters && blitref_node_has(node, "first")))
        return blitref_node_fail(node, err,
                                 "a grid needs a picture as its file, and at most one of \"characters\" and "
                                 "\"first\"");
    const blitref_box cell = {0, 0, (int32_t)size[0], (int32_t)size[1]};
    blitref_status status = blitref_box_check(cell, "cell", image->width, image->height, "picture", err);
    if (status == BLITREF_OK)
        status = fill_grid(f, cell, characters, (uint32_t)first, err);
    f->font.line_height = cell.height;
    return blitref_node_locate(node, status, err);
}

/* What the table says of a glyph replaces what the file or the grid gave. */
static blitref_status read_glyph(blitref_font_reader *f, const blitref_node *node, blitref_font_cell *cell,
                                 blitref_error *err) {
    blitref_font_glyph *glyph = &cell->glyph;
    const bool rect = blitref_node_has(node, "rect"), sprite = blitref_node_has(node, "sprite");
    BLITREF_TRY(blitref_node_object(node, glyph_fields, err));
    if (rect && (sprite || !f->is_picture))
        return blitref_node_fail(node, err,
                                 "a \"rect\" needs a picture as the font's file, and no \"sprite\"");
    BLITREF_TRY(blitref_read_rect(node, &cell->rect, err));
    BLITREF_TRY(blitref_read_sprite_name(f->reader, node, &glyph->sprite, err));
    const blitref_box box = sprite ? f->reader->scene->sprites[glyph->sprite - 1].box : cell->rect;
    cell->rect = sprite ? (blitref_box){0} : cell->rect;
    glyph->advance = rect || sprite ? box.width : glyph->advance;
    if (!blitref_node_has(f->node, "grid") && (f->is_picture || !f->at.file))
        f->font.line_height = fmax(f->font.line_height, box.height);
    double offset[2] = {glyph->x, glyph->y};
    BLITREF_TRY(BLITREF_FIELD(amounts, node, "offset", 2, offset, err));
    glyph->x = offset[0];
    glyph->y = offset[1];
    return BLITREF_FIELD(amount, node, "advance", &glyph->advance, err);
}

/* The name of a field as exactly `count` characters. */
static bool spell(const char *name, size_t count, uint32_t *characters) {
    for (size_t i = 0; i < count; i++)
        if (!blitref_is_character(characters[i] = blitref_utf8_next(&name)))
            return false;
    return *name == '\0';
}

/* `places` has, for each character that has a cell, 1 + the index of that cell. */
static blitref_status read_table(blitref_font_reader *f, const blitref_node *table, const uint32_t *places,
                                 blitref_error *err) {
    for (void *at = json_object_iter(table->value); at; at = json_object_iter_next(table->value, at)) {
        const blitref_node node = blitref_node_field(table, json_object_iter_key(at));
        uint32_t character = BLITREF_MISSING_CHARACTER;
        if (strcmp(node.field, "missing") != 0 && !spell(node.field, 1, &character))
            return blitref_node_fail(&node, err, "a glyph is named by one character, or as \"missing\"");
        size_t place = character < BLITREF_CHARACTER_END ? places[character] : 0;
        if (!place) {
            const blitref_status status =
                blitref_font_add_cell(&f->font, &(blitref_font_cell){{character}}, err);
            BLITREF_TRY(blitref_node_locate(&node, status, err));
            place = f->font.cell_count;
        }
        BLITREF_TRY(read_glyph(f, &node, &f->font.cells[place - 1], err));
    }
    return BLITREF_OK;
}

static blitref_status read_glyphs(blitref_font_reader *f, blitref_error *err) {
    const blitref_node table = blitref_node_field(f->node, "glyphs");
    if (!json_is_object(table.value))
        return table.value ? blitref_node_expected(&table, "an object with a field for each character", err)
                           : BLITREF_OK;
    uint32_t *places = calloc(BLITREF_CHARACTER_END, sizeof *places);
    if (!places)
        return blitref_fail_memory(err);
    for (uint32_t i = 0; i < f->font.cell_count; i++)
        if (f->font.cells[i].glyph.character < BLITREF_CHARACTER_END)
            places[f->font.cells[i].glyph.character] = i + 1;
    const blitref_status status = read_table(f, &table, places, err);
    free(places);
    return status;
}

static blitref_status read_kerning(blitref_font_reader *f, blitref_error *err) {
    const blitref_node table = blitref_node_field(f->node, "kerning");
    if (table.value && !json_is_object(table.value))
        return blitref_node_expected(&table, "an object such as {\"AV\": -1}", err);
    for (void *at = json_object_iter(table.value); at; at = json_object_iter_next(table.value, at)) {
        const blitref_node node = blitref_node_field(&table, json_object_iter_key(at));
        uint32_t pair[2];
        double amount = 0;
        if (!spell(node.field, 2, pair))
            return blitref_node_fail(&node, err, "a kerning pair is named by its two characters");
        BLITREF_TRY(blitref_node_amount(&node, &amount, err));
        const blitref_status status =
            blitref_font_add_kerning(&f->font, (blitref_kerning){pair[0], pair[1], amount}, err);
        BLITREF_TRY(blitref_node_locate(&node, status, err));
    }
    return BLITREF_OK;
}

static blitref_status read_font(blitref_font_reader *f, blitref_error *err) {
    BLITREF_TRY(blitref_node_object(f->node, font_fields, err));
    BLITREF_TRY(load_file(f, err));
    BLITREF_TRY(read_grid(f, err));
    BLITREF_TRY(read_glyphs(f, err));
    BLITREF_TRY(read_kerning(f, err));
    BLITREF_TRY(BLITREF_FIELD(amount, f->node, "line_height", &f->font.line_height, err));
    return blitref_add_glyphs(f, err);
}

static void note_characters(const json_t *elements, uint8_t *used) {
    for (size_t i = 0; i < json_array_size(elements); i++) {
        const json_t *element = json_array_get(elements, i);
        for (const char *at = json_string_value(json_object_get(element, "text")); at && *at;)
            used[blitref_utf8_next(&at)] = true;
        note_characters(json_object_get(element, "children"), used);
    }
}

blitref_status blitref_read_fonts(blitref_scene_reader *reader, const json_t *elements, blitref_error *err) {
    const blitref_node *fonts = &reader->fonts;
    if (!json_is_object(fonts->value))
        return fonts->value ? blitref_node_expected(fonts, "an object with a field for each font", err)
                            : BLITREF_OK;
    uint8_t *used = calloc(BLITREF_CHARACTER_END + 1, 1);
    if (!used)
        return blitref_fail_memory(err);
    note_characters(elements, used);
    size_t bytes = 0;
    blitref_status status = BLITREF_OK;
    for (void *at = json_object_iter(fonts->value); at && status == BLITREF_OK;
         at = json_object_iter_next(fonts->value, at)) {
        const blitref_node node = blitref_node_field(fonts, json_object_iter_key(at));
        blitref_font_reader font = {reader, &node, used, &bytes};
        status = read_font(&font, err);
        blitref_font_file_free(&font.font);
        blitref_address_free(&font.at);
    }
    free(used);
    return status;
}
