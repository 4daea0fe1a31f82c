/* LSTA fonts: a list of glyphs, each a whole sprite. */
#include "formats/sylpheed/magic.h"

#include <stdlib.h>

enum { GLYPH_BYTES = 15 };

static blitref_status read_glyph(blitref_reader *r, blitref_glyph *glyph, blitref_error *err) {
    glyph->character = blitref_read_u16(r);
    glyph->external = blitref_read_u8(r);
    glyph->x = blitref_read_i32(r);
    glyph->y = blitref_read_i32(r);
    glyph->file = blitref_read_embedded(r);
    BLITREF_TRY(blitref_reader_check(r, "a glyph", err));
    if (glyph->file.size == 0)
        return BLITREF_OK;
    const blitref_status status =
        blitref_bitmap_read(glyph->file.data, glyph->file.size, NULL, &glyph->bitmap, NULL, err);
    return blitref_locate(err, status, "U+%04X (from byte %zu)", glyph->character, glyph->file.offset);
}

blitref_status blitref_font_read(const uint8_t *data, size_t size, blitref_font *font, blitref_error *err) {
    *font = (blitref_font){0};
    if (!blitref_is_font(data, size))
        return blitref_fail_magic(err, "a font");
    blitref_reader r = {data, size, BLITREF_MAGIC_BYTES, .big_endian = true};
    BLITREF_TRY(blitref_read_count(&r, GLYPH_BYTES, BLITREF_MAX_GLYPHS, "glyphs", &font->count, err));
    font->glyphs = calloc(font->count + 1, sizeof *font->glyphs);
    blitref_status status = font->glyphs ? BLITREF_OK : blitref_fail_memory(err);
    for (size_t i = 0; status == BLITREF_OK && i < font->count; i++)
        status = read_glyph(&r, &font->glyphs[i], err);
    if (status != BLITREF_OK)
        blitref_font_free(font);
    return status;
}

void blitref_font_free(blitref_font *font) {
    if (!font)
        return;
    free(font->glyphs);
    *font = (blitref_font){0};
}
