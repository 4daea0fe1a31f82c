/* Project Sylpheed's files, field by field (docs/sylpheed.md). Names are UTF-8. An error gives the byte
 * offset in the data that was passed. */
#ifndef BLITREF_FORMATS_SYLPHEED_FIELDS_H
#define BLITREF_FORMATS_SYLPHEED_FIELDS_H

#include "blitref/sylpheed.h"

/* A sprite (.t32) or a TBM bitmap. A field that its variant lacks is 0; the standard size, 640 x 480. */
typedef struct blitref_bitmap {
    char magic[5];
    uint32_t status, priority;
    int32_t x, y, width, height;
    uint32_t tiles, bits, placement;
    int32_t standard_width, standard_height;
    bool additive; /* bit 0x02 of `status` */
    bool widened;  /* it has channels of 5 or 6 bits */
    bool variant;  /* its layout is known from other tools alone */
} blitref_bitmap;

/* Reads the header and checks every tile. If `picture` is not NULL, decodes it too. `assume` may be NULL. */
blitref_status blitref_bitmap_read(const uint8_t *data, size_t size, const blitref_readings *assume,
                                   blitref_bitmap *bitmap, blitref_picture *picture, blitref_error *err);

/* A whole file inside the data of another, which it borrows. */
typedef struct blitref_embedded {
    const uint8_t *data;
    size_t offset, size;
} blitref_embedded;

typedef struct blitref_glyph {
    uint16_t character; /* UTF-16 */
    bool external;
    int32_t x, y;
    blitref_embedded file; /* of size 0 for a glyph with no picture */
    blitref_bitmap bitmap;
} blitref_glyph;

typedef struct blitref_font {
    blitref_glyph *glyphs;
    size_t count;
} blitref_font;

blitref_status blitref_font_read(const uint8_t *data, size_t size, blitref_font *font, blitref_error *err);
void blitref_font_free(blitref_font *font);

typedef struct blitref_table_pair {
    const char *key; /* NULL: the key is `number` */
    uint32_t number;
    const char *value;
} blitref_table_pair;

typedef struct blitref_table_section {
    const char *name;
    size_t first, end; /* its pairs */
} blitref_table_section;

typedef struct blitref_table {
    blitref_table_section *sections;
    blitref_table_pair *pairs;
    size_t section_count, pair_count;
    char *strings; /* holds every string above */
} blitref_table;

blitref_status blitref_table_read(const uint8_t *data, size_t size, blitref_table *table, blitref_error *err);
void blitref_table_free(blitref_table *table);

typedef struct blitref_layout_key {
    int32_t pos;
    uint32_t diffuse; /* 0xAARRGGBB */
    int32_t yaw, pitch, roll;
    int32_t stretch_x, stretch_y;
    int32_t sound;
    int32_t x, y;
} blitref_layout_key;

typedef struct blitref_layout_object {
    char *name;
    size_t offset; /* in the file */
    int32_t parent, master;
    uint32_t state;
    int32_t button;
    int32_t center_x, center_y, center_z;
    blitref_layout_key *keys;
    size_t key_count;
} blitref_layout_object;

typedef struct blitref_layout_resource {
    char *name;
    blitref_embedded file;
} blitref_layout_resource;

typedef struct blitref_layout {
    char magic[5];
    uint16_t rate, state;
    uint32_t frame;
    uint16_t wait_pos, end_pos;
    uint32_t priority;
    int32_t width, height;
    bool variant; /* RATB or RAT@ */
    blitref_layout_object *objects;
    blitref_layout_resource *resources; /* not looked into */
    size_t object_count, resource_count;
} blitref_layout;

blitref_status blitref_layout_read(const uint8_t *data, size_t size, blitref_layout *layout,
                                   blitref_error *err);
void blitref_layout_free(blitref_layout *layout);

#endif
