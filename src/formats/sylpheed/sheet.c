/* An LSTA font, whose glyphs are sprites of their own, as a font with one page. */
#include "base/image.h"
#include "formats/sylpheed/assumptions.h"

#include <math.h>

enum { GAP = 1, LEAST_ROW = 256 };

static blitref_status set_rows(const blitref_font *font, blitref_font_file *file, blitref_error *err) {
    double area = 0;
    for (size_t i = 0; i < font->count; i++)
        area += (double)(font->glyphs[i].bitmap.width + GAP) * (font->glyphs[i].bitmap.height + GAP);
    const int64_t row = (int64_t)fmax(LEAST_ROW, ceil(sqrt(area)));
    int32_t x = 0, y = 0, width = 1, height = 1;
    for (size_t i = 0; i < font->count && height <= BLITREF_MAX_SIDE && width <= BLITREF_MAX_SIDE; i++) {
        const blitref_glyph *glyph = &font->glyphs[i];
        const blitref_bitmap *bitmap = &glyph->bitmap;
        blitref_font_cell cell = {{glyph->character, 0, glyph->x, glyph->y, bitmap->width},
                                  .additive = bitmap->additive};
        if (glyph->file.size) {
            if (x > 0 && x + bitmap->width > row) {
                x = 0;
                y = height + GAP;
            }
            cell.rect = (blitref_box){x, y, bitmap->width, bitmap->height};
            width = blitref_max(width, x + bitmap->width);
            height = blitref_max(height, y + bitmap->height);
            x += bitmap->width + GAP;
        }
        file->line_height = fmax(file->line_height, bitmap->height);
        BLITREF_TRY(blitref_font_add_cell(file, &cell, err));
    }
    return blitref_picture_create(width, height, false, &file->picture, err);
}

static blitref_status draw_glyphs(const blitref_content *content, const blitref_font *font,
                                  const blitref_font_file *file, blitref_error *err) {
    for (size_t i = 0; i < font->count; i++) {
        const blitref_embedded *sprite = &font->glyphs[i].file;
        if (sprite->size == 0)
            continue;
        blitref_bitmap bitmap;
        blitref_picture glyph;
        BLITREF_TRY(blitref_bitmap_read(sprite->data, sprite->size, content->assume, &bitmap, &glyph, err));
        blitref_bitmap_assumes(content, &bitmap);
        const blitref_image cell = blitref_image_part(&file->picture.image, file->cells[i].rect);
        blitref_image_convert(&cell, &glyph.image);
        blitref_picture_free(&glyph);
    }
    return BLITREF_OK;
}

blitref_status blitref_sylpheed_font(const blitref_content *content, blitref_font_file *file,
                                     blitref_error *err) {
    blitref_font font;
    BLITREF_TRY(blitref_font_read(content->data, content->size, &font, err));
    blitref_status status = set_rows(&font, file, err);
    if (status == BLITREF_OK)
        status = draw_glyphs(content, &font, file, err);
    blitref_content_assumes(content, blitref_sylpheed_id(BLITREF_SYLPHEED_GLYPHS));
    blitref_font_free(&font);
    return status;
}
