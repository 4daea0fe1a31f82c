/* AngelCode's BMFont files, in their text, XML and binary forms. */
#ifndef BLITREF_FORMATS_FONT_BMFONT_H
#define BLITREF_FORMATS_FONT_BMFONT_H

#include "formats/format.h"

extern const blitref_format_row blitref_bmfont_format;

bool blitref_is_bmfont(const uint8_t *data, size_t size);

/* Fills a zeroed `font`. Release it after a failure too. */
blitref_status blitref_bmfont_read(const uint8_t *data, size_t size, blitref_font_file *font,
                                   blitref_error *err);

/* The rest is shared by the forms. */

/* A character's fields, in the order of the binary form. */
enum {
    BLITREF_BMFONT_ID,
    BLITREF_BMFONT_X,
    BLITREF_BMFONT_Y,
    BLITREF_BMFONT_WIDTH,
    BLITREF_BMFONT_HEIGHT,
    BLITREF_BMFONT_X_OFFSET,
    BLITREF_BMFONT_Y_OFFSET,
    BLITREF_BMFONT_ADVANCE,
    BLITREF_BMFONT_PAGE,
    BLITREF_BMFONT_CHANNEL,
    BLITREF_BMFONT_FIELDS,
};

blitref_status blitref_bmfont_add_char(blitref_font_file *font, const double fields[BLITREF_BMFONT_FIELDS],
                                       blitref_error *err);
blitref_status blitref_bmfont_add_pair(blitref_font_file *font, double first, double second, double amount,
                                       blitref_error *err);

/* `alpha` is the file's alphaChnl. */
void blitref_bmfont_set_common(blitref_font_file *font, double line_height, double alpha);

bool blitref_is_bmfont_text(const char *text, size_t size);
blitref_status blitref_bmfont_read_text(const char *text, size_t size, blitref_font_file *font,
                                        blitref_error *err);

#endif
