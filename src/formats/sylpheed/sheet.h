/* A font as one picture, and as a scene that says where each glyph is. */
#ifndef BLITREF_FORMATS_SYLPHEED_SHEET_H
#define BLITREF_FORMATS_SYLPHEED_SHEET_H

#include "base/error.h"
#include "blitref/sylpheed.h"
#include "formats/font/font.h"

#include <jansson.h>

typedef struct blitref_font_sheet {
    blitref_picture picture;
    blitref_box *cells; /* one for each glyph; empty for one with no picture */
} blitref_font_sheet;

/* Sets the glyphs in rows, in the font's order, a pixel apart. Release the sheet after a failure too. */
blitref_status blitref_font_sheet_create(const blitref_font *font, const blitref_readings *assume,
                                         blitref_font_sheet *sheet, blitref_error *err);
void blitref_font_sheet_free(blitref_font_sheet *sheet);

/* The font for setting text, by the assumption "glyphs". Release `file` after a failure too. */
blitref_status blitref_font_file_read(const uint8_t *data, size_t size, const blitref_readings *assume,
                                      blitref_font_file *file, blitref_error *err);

/* A scene file with a sprite "U+0041" for each glyph, drawn at its cell plus its offset. NULL without memory.
 */
json_t *blitref_font_sheet_document(const blitref_font *font, const blitref_font_sheet *sheet,
                                    const char *file);

#endif
