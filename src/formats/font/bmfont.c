/* What the forms of a BMFont file share, and the binary one. */
#include "formats/font/bmfont.h"

#include "base/box.h"
#include "base/reader.h"
#include "base/utf8.h"

#include <math.h>
#include <string.h>

enum { BINARY_VERSION = 3, BLOCK_COMMON = 2, BLOCK_PAGES, BLOCK_CHARS, BLOCK_KERNING };

static bool is_whole(double value, double most) {
    return value >= 0 && value <= most && value == floor(value);
}

/* Fonts list codes that no text can hold, such as 0. */
static bool is_character(double id) {
    return is_whole(id, BLITREF_CHARACTER_END) && blitref_is_character((uint32_t)id);
}

blitref_status blitref_bmfont_add_char(blitref_font_file *font, const double fields[BLITREF_BMFONT_FIELDS],
                                       blitref_error *err) {
    const double id = fields[BLITREF_BMFONT_ID], channel = fields[BLITREF_BMFONT_CHANNEL];
    const bool missing = id == -1 || id == BLITREF_MISSING_CHARACTER;
    if (!missing && !is_character(id))
        return BLITREF_OK;
    int32_t rect[4];
    for (size_t i = 0; i < 4; i++) {
        if (!is_whole(fields[BLITREF_BMFONT_X + i], BLITREF_MAX_SIDE))
            return blitref_fail(err, BLITREF_ERR_FORMAT,
                                "character %.0f: x, y, width and height must be whole numbers from 0 to %d",
                                id, BLITREF_MAX_SIDE);
        rect[i] = (int32_t)fields[BLITREF_BMFONT_X + i];
    }
    if (!is_whole(fields[BLITREF_BMFONT_PAGE], BLITREF_FONT_PAGES - 1))
        return blitref_fail(err, BLITREF_ERR_FORMAT, "character %.0f: the page must be from 0 to %d", id,
                            BLITREF_FONT_PAGES - 1);
    const blitref_font_cell cell = {
        .glyph = {missing ? BLITREF_MISSING_CHARACTER : (uint32_t)id, 0, fields[BLITREF_BMFONT_X_OFFSET],
                  fields[BLITREF_BMFONT_Y_OFFSET], fields[BLITREF_BMFONT_ADVANCE]},
        .rect = {rect[0], rect[1], rect[2], rect[3]},
        .page = (uint8_t)fields[BLITREF_BMFONT_PAGE],
        .channel = channel == 1   ? BLITREF_FONT_BLUE
                   : channel == 2 ? BLITREF_FONT_GREEN
                   : channel == 4 ? BLITREF_FONT_RED
                   : channel == 8 ? BLITREF_FONT_ALPHA
                                  : BLITREF_FONT_COLOR};
    return blitref_font_add_cell(font, &cell, err);
}

blitref_status blitref_bmfont_add_pair(blitref_font_file *font, double first, double second, double amount,
                                       blitref_error *err) {
    if (!is_character(first) || !is_character(second))
        return BLITREF_OK;
    return blitref_font_add_kerning(font, (blitref_kerning){(uint32_t)first, (uint32_t)second, amount}, err);
}

/* 0 is the glyph, 1 its outline, and 2 both. */
void blitref_bmfont_set_common(blitref_font_file *font, double line_height, double alpha) {
    font->line_height = line_height;
    font->glyphs_in_alpha = alpha >= 0 && alpha <= 2;
}

static void read_common(blitref_reader *r, blitref_font_file *font) {
    const uint16_t line_height = blitref_read_u16(r);
    blitref_take(r, 9); /* the base, the pages' size and count, and flags */
    blitref_bmfont_set_common(font, line_height, blitref_read_u8(r));
}

static blitref_status read_pages(blitref_reader *r, blitref_font_file *font, blitref_error *err) {
    for (size_t page = 0; blitref_remaining(r) && page < BLITREF_FONT_PAGES; page++) {
        const size_t length = strnlen((const char *)r->data + r->pos, blitref_remaining(r));
        const char *name = (const char *)blitref_take(r, length + 1);
        if (name && !font->pages[page] && !(font->pages[page] = strdup(name)))
            return blitref_fail_memory(err);
    }
    return BLITREF_OK;
}

static blitref_status read_char(blitref_reader *r, blitref_font_file *font, blitref_error *err) {
    double fields[BLITREF_BMFONT_FIELDS] = {blitref_read_u32(r)};
    for (size_t i = BLITREF_BMFONT_X; i < BLITREF_BMFONT_FIELDS; i++)
        fields[i] = i <= BLITREF_BMFONT_HEIGHT    ? blitref_read_u16(r)
                    : i <= BLITREF_BMFONT_ADVANCE ? (int16_t)blitref_read_u16(r)
                                                  : blitref_read_u8(r);
    return blitref_bmfont_add_char(font, fields, err);
}

static blitref_status read_pair(blitref_reader *r, blitref_font_file *font, blitref_error *err) {
    const uint32_t first = blitref_read_u32(r), second = blitref_read_u32(r);
    return blitref_bmfont_add_pair(font, first, second, (int16_t)blitref_read_u16(r), err);
}

static blitref_status read_block(blitref_reader *r, uint8_t type, blitref_font_file *font,
                                 blitref_error *err) {
    if (type == BLOCK_COMMON)
        read_common(r, font);
    if (type == BLOCK_PAGES)
        BLITREF_TRY(read_pages(r, font, err));
    while ((type == BLOCK_CHARS || type == BLOCK_KERNING) && blitref_remaining(r)) {
        const size_t at = r->pos;
        const blitref_status status = (type == BLOCK_CHARS ? read_char : read_pair)(r, font, err);
        BLITREF_TRY(blitref_locate(err, status, "byte %zu", at));
    }
    return blitref_reader_check(r, "the block's last item", err);
}

static blitref_status read_binary(const uint8_t *data, size_t size, blitref_font_file *font,
                                  blitref_error *err) {
    if (data[3] != BINARY_VERSION)
        return blitref_fail(err, BLITREF_ERR_FORMAT,
                            "byte 3: a binary BMFont file of version %d; only version %d is read", data[3],
                            BINARY_VERSION);
    for (blitref_reader r = {data, size, 4}; blitref_remaining(&r);) {
        const uint8_t type = blitref_read_u8(&r);
        const size_t bytes = blitref_read_u32(&r), start = r.pos;
        blitref_take(&r, bytes);
        BLITREF_TRY(blitref_reader_check(&r, "a block", err));
        BLITREF_TRY(read_block(&(blitref_reader){data, r.pos, start}, type, font, err));
    }
    return BLITREF_OK;
}

static bool is_binary(const uint8_t *data, size_t size) {
    return size >= 4 && memcmp(data, "BMF", 3) == 0 && data[3] >= 1 && data[3] <= BINARY_VERSION &&
           (size < 5 || data[4] != 0); /* a BMP of 838 bytes starts with "BMF\3\0" */
}

bool blitref_is_bmfont(const uint8_t *data, size_t size) {
    return is_binary(data, size) || blitref_is_bmfont_text((const char *)data, size);
}

blitref_status blitref_bmfont_read(const uint8_t *data, size_t size, blitref_font_file *font,
                                   blitref_error *err) {
    BLITREF_TRY(is_binary(data, size) ? read_binary(data, size, font, err)
                                      : blitref_bmfont_read_text((const char *)data, size, font, err));
    if (font->cell_count == 0)
        return blitref_fail(err, BLITREF_ERR_FORMAT, "the font lists no character");
    for (const blitref_font_cell *cell = font->cells; cell < font->cells + font->cell_count; cell++)
        if (!blitref_box_empty(cell->rect) && !font->pages[cell->page])
            return blitref_fail(err, BLITREF_ERR_FORMAT,
                                "character %d is on page %d, for which the font names no file",
                                (int32_t)cell->glyph.character, cell->page);
    return BLITREF_OK;
}

static blitref_item_kind recognise(const blitref_content *content) {
    return blitref_is_bmfont(content->data, content->size) ? BLITREF_ITEM_FONT : BLITREF_ITEM_OTHER;
}

static blitref_status read_font(const blitref_content *content, blitref_font_file *font, blitref_error *err) {
    return blitref_bmfont_read(content->data, content->size, font, err);
}

const blitref_format_row blitref_bmfont_format = {recognise, .read_font = read_font};
