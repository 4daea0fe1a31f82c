/* Project Sylpheed's row in the table of formats, and the parts that fill it. */
#ifndef BLITREF_FORMATS_SYLPHEED_FORMAT_H
#define BLITREF_FORMATS_SYLPHEED_FORMAT_H

#include "blitref/sylpheed.h"
#include "formats/format.h"
#include "formats/sylpheed/fields.h"

extern const blitref_format_row blitref_sylpheed_format;
extern const blitref_container_type blitref_sylpheed_container;

/* A census item's `details`. What a layout or a font embeds is not kept. */
typedef struct blitref_sylpheed_details {
    blitref_bitmap bitmap;
    blitref_layout layout;
    blitref_font font;
    blitref_table table;
} blitref_sylpheed_details;

json_t *blitref_sylpheed_fields(const blitref_census_item *item);
void blitref_sylpheed_describe(const blitref_census_item *item, blitref_buffer *lines);

/* Notes the assumptions that a bitmap's pixels rest on. */
void blitref_bitmap_assumes(const blitref_content *content, const blitref_bitmap *bitmap);

/* Sets the glyphs in rows on one page, in the font's order, a pixel apart. */
blitref_status blitref_sylpheed_font(const blitref_content *content, blitref_font_file *file,
                                     blitref_error *err);

#endif
