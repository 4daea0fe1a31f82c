/* Many files at once: the screens, the census and the export of an archive or a folder.
 * A `path` here is a folder, an archive, an entry ("GP_TITLE.pak+12") or any one file. Among many, a bad file
 * or entry is no failure: the rest is done, and it is listed in `problems`. */
#ifndef BLITREF_CATALOG_H
#define BLITREF_CATALOG_H

#include "files.h"

typedef struct blitref_problems {
    char **lines; /* each names the file, the entry, the place and the cause */
    size_t count;
} blitref_problems;

typedef struct blitref_screen {
    char *path; /* as blitref_scene_load takes it: "dat/GP_TITLE.pak+eng/ptscr00.prt" */
    char *name; /* "GP_TITLE/eng/ptscr00", or "GP_TITLE/12" with no name; with no "GP_TITLE/" if the archive
                 * itself was listed. No two are alike in any letter case, and as a path it stays inside its
                 * folder. */
} blitref_screen;

typedef struct blitref_screens {
    blitref_screen *items;
    size_t count;
    blitref_problems problems;
} blitref_screens;

/* Whether `path` is a folder or a whole archive, and so may hold many screens. */
BLITREF_API bool blitref_is_collection(const char *path);

/* Lists the layouts and the scene files in and below `path`. */
BLITREF_API blitref_status blitref_screens_list(const char *path, const blitref_load_options *options,
                                                blitref_screens *screens, blitref_error *err);
BLITREF_API void blitref_screens_free(blitref_screens *screens);

/* Where one of many screens is rendered to: `pattern` with the screen's name for its last %s. With no %s it
 * is a folder, of .mkv files or, if it ends with the extension of a video or a PNG, of those. The caller
 * frees it; NULL without memory. */
BLITREF_API char *blitref_screen_output(const char *pattern, const char *name);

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

/* "other", "bad", "layout" and so on. */
BLITREF_API const char *blitref_item_kind_name(blitref_item_kind kind);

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

typedef struct blitref_hit {
    const blitref_census_item *item;
    const blitref_census_element *element; /* the end of a chain; NULL where the item's own name matched */
} blitref_hit;

typedef struct blitref_hits {
    blitref_hit *items;
    size_t count;
} blitref_hits;

/* Finds `text`, in any letter case, in the names of files, entries, elements and sprites. A group that
 * matches gives every element that it ends in. The hits borrow from the census. */
BLITREF_API blitref_status blitref_census_find(const blitref_census *census, const char *text,
                                               blitref_hits *hits, blitref_error *err);
BLITREF_API void blitref_hits_free(blitref_hits *hits);

typedef struct blitref_export_options {
    blitref_load_options load;
    blitref_progress progress;
    bool force; /* replace files that exist with other content */
} blitref_export_options;

typedef struct blitref_export_result {
    size_t scenes, pictures, fonts; /* written; `pictures` counts every PNG */
    size_t skipped;                 /* tables and entries of other kinds */
    blitref_readings assumed;       /* chosen for each assumption that a picture's pixels rest on */
    blitref_problems missing;       /* what the scenes mark as not drawn */
    blitref_problems problems;
} blitref_export_result;

/* Writes sprites as PNGs, fonts as sheets and screens as scene files, into the folder `output`, which is
 * made. For one sprite or font `output` may be a ".png", and for one screen a ".json". A scene renders the
 * same bytes as its source. No stored name leads outside the folder, and no input is replaced. Where a file
 * whose name is chosen here exists with other content, it fails before it has written anything. */
BLITREF_API blitref_status blitref_export(const char *path, const char *output,
                                          const blitref_export_options *options,
                                          blitref_export_result *result, blitref_error *err);
BLITREF_API void blitref_export_result_free(blitref_export_result *result);

#endif
