/* Many files at once: the census of an archive or a folder.
 * A `path` here is a folder, an archive, an entry ("GP_TITLE.pak+12") or any one file. Among many, a bad file
 * or entry is no failure: the rest is done, and it is listed in `problems`. */
#ifndef BLITREF_CATALOG_H
#define BLITREF_CATALOG_H

#include "files.h"

typedef struct blitref_problems {
    char **lines; /* each names the file, the entry, the place and the cause */
    size_t count;
} blitref_problems;

typedef enum blitref_item_kind {
    BLITREF_ITEM_OTHER,
    BLITREF_ITEM_BAD, /* its line is in `problems` */
    BLITREF_ITEM_LAYOUT,
    BLITREF_ITEM_SCENE,
    BLITREF_ITEM_SPRITE,
    BLITREF_ITEM_FONT,
    BLITREF_ITEM_TABLE,
    BLITREF_ITEM_PICTURE, /* a PNG or the like, where `path` is that one file */
    BLITREF_ITEM_KINDS,
} blitref_item_kind;

typedef struct blitref_census_sprite {
    char *name;
    int32_t width, height;
    bool indexed;
    blitref_color_key key;
    blitref_blend blend;
} blitref_census_sprite;

typedef struct blitref_census_element {
    char *name;
    const blitref_census_sprite *sprite; /* what it resolves to; NULL for any other kind of element */
    char *missing;                       /* NULL, or the name of the caveat that keeps it from being drawn */
    blitref_element_kind kind;
    uint32_t parent, follows; /* numbered from 1, as in the scene; 0: none */
    blitref_blend blend;      /* not of a group */
    blitref_filter filter;    /* of a sprite */
    double width, height;
    double loop; /* the period of its own loop, or of the loop clock that it is on; or 0 */
    size_t keys;
    bool rotated;
    bool rest_disputed; /* the readings of "rest" differ on it */
    bool recorded;      /* a trace's draw, whose texture may change from frame to frame */
} blitref_census_element;

typedef struct blitref_counts {
    size_t elements, keys, additive, rotated, not_drawable, rest_disputed;
} blitref_counts;

typedef struct blitref_census_item {
    blitref_item_kind kind;
    char *path;
    int64_t entry; /* its number in its archive, or -1 */
    uint32_t hash;
    bool named; /* an entry whose name was recovered */
    size_t size;
    int32_t width, height; /* of a sprite or a picture */
    bool additive;         /* of a sprite */
    int32_t palette_size;  /* of a picture, as are the next two */
    int64_t transparent_pixels, opaque_pixels;
    size_t rows; /* a font's glyphs; a table's pairs */
    blitref_scene_desc scene;
    blitref_census_sprite *sprites;
    size_t sprite_count;
    blitref_census_element *elements; /* in paint order; counts.elements of them */
    blitref_counts counts;
    const struct blitref_format_row *format; /* these two are the library's own */
    void *details;
} blitref_census_item;

typedef struct blitref_census {
    blitref_census_item *items; /* files by name, and an archive's entries by number */
    size_t count;
    size_t archives, kinds[BLITREF_ITEM_KINDS];
    blitref_counts totals;
    blitref_readings assumed; /* chosen for each assumption that the census rests on */
    blitref_problems problems;
} blitref_census;

BLITREF_API blitref_status blitref_census_take(const char *path, const blitref_load_options *options,
                                               blitref_census *census, blitref_error *err);
BLITREF_API void blitref_census_free(blitref_census *census);

#endif
