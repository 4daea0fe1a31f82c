/* An exported font: its one page, and a scene that says where each glyph is. */
#ifndef BLITREF_FORMATS_CATALOG_FONT_SHEET_H
#define BLITREF_FORMATS_CATALOG_FONT_SHEET_H

#include "formats/font/font.h"

#include <jansson.h>

/* A scene file with a sprite "U+0041" for each glyph, drawn at its cell of the picture `file` plus its
 * offset, and a caveat for each of the readings `assumed`. NULL without memory. */
json_t *blitref_font_sheet_document(const blitref_font_file *font, const char *file,
                                    const blitref_readings *assumed);

#endif
