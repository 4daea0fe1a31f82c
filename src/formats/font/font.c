#include "formats/font/font.h"

#include "base/array.h"
#include "base/image.h"

#include <stdlib.h>

blitref_status blitref_font_add_cell(blitref_font_file *font, const blitref_font_cell *cell,
                                     blitref_error *err) {
    if (font->cell_count == BLITREF_MAX_GLYPHS)
        return blitref_fail(err, BLITREF_ERR_LIMIT, "more than the limit of %d glyphs", BLITREF_MAX_GLYPHS);
    BLITREF_TRY(BLITREF_RESERVE(font->cells, font->cell_capacity, font->cell_count + 1, err));
    font->cells[font->cell_count++] = *cell;
    return BLITREF_OK;
}

blitref_status blitref_font_add_kerning(blitref_font_file *font, blitref_kerning pair, blitref_error *err) {
    if (font->kerning_count == BLITREF_MAX_KERNING)
        return blitref_fail(err, BLITREF_ERR_LIMIT, "more than the limit of %d kerning pairs",
                            BLITREF_MAX_KERNING);
    BLITREF_TRY(BLITREF_RESERVE(font->kerning, font->kerning_capacity, font->kerning_count + 1, err));
    font->kerning[font->kerning_count++] = pair;
    return BLITREF_OK;
}

void blitref_font_file_free(blitref_font_file *font) {
    for (size_t i = 0; i < BLITREF_FONT_PAGES; i++)
        free(font->pages[i]);
    free(font->cells);
    free(font->kerning);
    blitref_picture_free(&font->picture);
    *font = (blitref_font_file){0};
}

static bool is_opaque_grey(const blitref_image *image) {
    for (int32_t y = 0; y < image->height; y++) {
        for (int32_t x = 0; x < image->width; x++) {
            const blitref_color texel = blitref_image_read(image, x, y);
            if (texel.a != 255 || texel.r != texel.g || texel.r != texel.b)
                return false;
        }
    }
    return true;
}

blitref_status blitref_font_page(const blitref_font_file *font, const blitref_picture *page,
                                 blitref_font_channel channel, blitref_picture *drawn, blitref_error *err) {
    *drawn = (blitref_picture){0};
    if (channel == BLITREF_FONT_COLOR && !(font->glyphs_in_alpha && is_opaque_grey(&page->image)))
        return BLITREF_OK;
    BLITREF_TRY(blitref_picture_create(page->image.width, page->image.height, false, drawn, err));
    for (int32_t y = 0; y < page->image.height; y++) {
        for (int32_t x = 0; x < page->image.width; x++) {
            const blitref_color texel = blitref_image_read(&page->image, x, y);
            const uint8_t alphas[BLITREF_FONT_CHANNELS] = {texel.r, texel.r, texel.g, texel.b, texel.a};
            blitref_pixel_write(blitref_image_at(&drawn->image, x, y), drawn->image.format,
                                (blitref_color){255, 255, 255, alphas[channel]});
        }
    }
    return BLITREF_OK;
}
