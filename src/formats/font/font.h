/* A bitmap font as its file describes it: where each glyph is on which page. */
#ifndef BLITREF_FORMATS_FONT_FONT_H
#define BLITREF_FORMATS_FONT_FONT_H

#include "base/error.h"
#include "blitref/scene.h"

enum { BLITREF_FONT_PAGES = 256 };

/* Which part of a page's texels is the glyph. From RED to ALPHA it is white, with that channel as alpha. */
typedef enum blitref_font_channel {
    BLITREF_FONT_COLOR,
    BLITREF_FONT_RED,
    BLITREF_FONT_GREEN,
    BLITREF_FONT_BLUE,
    BLITREF_FONT_ALPHA,
    BLITREF_FONT_CHANNELS,
} blitref_font_channel;

typedef struct blitref_font_cell {
    blitref_font_glyph glyph;
    blitref_box rect; /* empty: there is nothing to cut */
    uint8_t page;
    blitref_font_channel channel;
    bool additive;
} blitref_font_cell;

typedef struct blitref_font_file {
    double line_height;
    blitref_font_cell *cells;
    blitref_kerning *kerning;
    size_t cell_count, kerning_count, cell_capacity, kerning_capacity;
    char *pages[BLITREF_FONT_PAGES]; /* their files, from the font's folder */
    blitref_picture picture;         /* page 0, where the font's own file holds it */
    bool glyphs_in_alpha;            /* so a grey page with no alpha is that channel, saved alone */
} blitref_font_file;

blitref_status blitref_font_add_cell(blitref_font_file *font, const blitref_font_cell *cell,
                                     blitref_error *err);
blitref_status blitref_font_add_kerning(blitref_font_file *font, blitref_kerning pair, blitref_error *err);
void blitref_font_file_free(blitref_font_file *font);

/* The page as it is drawn for cells of that channel. `drawn` stays zeroed if that is the page itself. */
blitref_status blitref_font_page(const blitref_font_file *font, const blitref_picture *page,
                                 blitref_font_channel channel, blitref_picture *drawn, blitref_error *err);

#endif
