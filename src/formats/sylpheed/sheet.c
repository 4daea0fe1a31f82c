#include "formats/sylpheed/sheet.h"

#include "base/image.h"
#include "base/utf8.h"
#include "formats/files/unique.h"
#include "scene/assumptions.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { GAP = 1, LEAST_ROW = 256 };

static blitref_status set_rows(const blitref_font *font, blitref_font_sheet *sheet, blitref_error *err) {
    double area = 0;
    for (size_t i = 0; i < font->count; i++)
        area += (double)(font->glyphs[i].bitmap.width + GAP) * (font->glyphs[i].bitmap.height + GAP);
    const int64_t row = (int64_t)fmax(LEAST_ROW, ceil(sqrt(area)));
    int32_t x = 0, y = 0, width = 1, height = 1;
    for (size_t i = 0; i < font->count && height <= BLITREF_MAX_SIDE && width <= BLITREF_MAX_SIDE; i++) {
        const blitref_bitmap *bitmap = &font->glyphs[i].bitmap;
        if (font->glyphs[i].file.size == 0)
            continue;
        if (x > 0 && x + bitmap->width > row) {
            x = 0;
            y = height + GAP;
        }
        sheet->cells[i] = (blitref_box){x, y, bitmap->width, bitmap->height};
        width = blitref_max(width, x + bitmap->width);
        height = blitref_max(height, y + bitmap->height);
        x += bitmap->width + GAP;
    }
    return blitref_picture_create(width, height, false, &sheet->picture, err);
}

blitref_status blitref_font_sheet_create(const blitref_font *font, const blitref_readings *assume,
                                         blitref_font_sheet *sheet, blitref_error *err) {
    *sheet = (blitref_font_sheet){.cells = calloc(font->count + 1, sizeof *sheet->cells)};
    if (!sheet->cells)
        return blitref_fail_memory(err);
    BLITREF_TRY(set_rows(font, sheet, err));
    for (size_t i = 0; i < font->count; i++) {
        const blitref_embedded *file = &font->glyphs[i].file;
        if (file->size == 0)
            continue;
        blitref_bitmap bitmap;
        blitref_picture glyph;
        BLITREF_TRY(blitref_bitmap_read(file->data, file->size, assume, &bitmap, &glyph, err));
        const blitref_image cell = blitref_image_part(&sheet->picture.image, sheet->cells[i]);
        blitref_image_convert(&cell, &glyph.image);
        blitref_picture_free(&glyph);
    }
    return BLITREF_OK;
}

void blitref_font_sheet_free(blitref_font_sheet *sheet) {
    blitref_picture_free(&sheet->picture);
    free(sheet->cells);
    sheet->cells = NULL;
}

blitref_status blitref_font_file_read(const uint8_t *data, size_t size, const blitref_readings *assume,
                                      blitref_font_file *file, blitref_error *err) {
    blitref_font font;
    blitref_font_sheet sheet;
    BLITREF_TRY(blitref_font_read(data, size, &font, err));
    blitref_status status = blitref_font_sheet_create(&font, assume, &sheet, err);
    file->picture = sheet.picture;
    for (size_t i = 0; status == BLITREF_OK && i < font.count; i++) {
        const blitref_glyph *glyph = &font.glyphs[i];
        const blitref_font_cell cell = {{glyph->character, 0, glyph->x, glyph->y, glyph->bitmap.width},
                                        sheet.cells[i],
                                        .additive = glyph->bitmap.additive};
        file->line_height = fmax(file->line_height, glyph->bitmap.height);
        if (blitref_is_character(glyph->character))
            status = blitref_font_add_cell(file, &cell, err);
    }
    free(sheet.cells);
    blitref_font_free(&font);
    return status;
}

static bool add_glyph(json_t *document, json_t *taken, const blitref_glyph *glyph, blitref_box cell,
                      const char *file) {
    char code[sizeof "U+0000"];
    snprintf(code, sizeof code, "U+%04X", glyph->character);
    char *name = blitref_unique_name(taken, code);
    const bool added =
        name &&
        json_object_set_new(json_object_get(document, "sprites"), name,
                            json_pack("{ss s[iiii] ss}", "file", file, "rect", cell.x, cell.y, cell.width,
                                      cell.height, "blend", glyph->bitmap.additive ? "add" : "over")) == 0 &&
        json_array_append_new(json_object_get(document, "elements"),
                              json_pack("{ss ss s[{si sI sI}]}", "name", name, "sprite", name, "keys", "t", 0,
                                        "x", (json_int_t)cell.x + glyph->x, "y",
                                        (json_int_t)cell.y + glyph->y)) == 0;
    free(name);
    return added;
}

json_t *blitref_font_sheet_document(const blitref_font *font, const blitref_font_sheet *sheet,
                                    const char *file) {
    const blitref_assumption *glyphs = blitref_assumption_at(BLITREF_ASSUME_GLYPHS);
    json_t *taken = json_object();
    json_t *document = json_pack("{si s[ii] s[{ss ss}] s{} s[]}", "blitref", 1, "size",
                                 sheet->picture.image.width, sheet->picture.image.height, "caveats", "name",
                                 glyphs->name, "value", glyphs->readings[0], "sprites", "elements");
    for (size_t i = 0; document && i < font->count; i++) {
        if (font->glyphs[i].file.size &&
            !add_glyph(document, taken, &font->glyphs[i], sheet->cells[i], file)) {
            json_decref(document);
            document = NULL;
        }
    }
    json_decref(taken);
    return document;
}
