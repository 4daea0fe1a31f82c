/* What blitref asks of a file format. Each format is one row of the table in table.c, and nothing outside its
 * own folder knows it in any other way. */
#ifndef BLITREF_FORMATS_FORMAT_H
#define BLITREF_FORMATS_FORMAT_H

#include "base/array.h"
#include "blitref/catalog.h"
#include "formats/container.h"
#include "formats/font/font.h"
#include "scene/assumptions.h"
#include "scene/game.h"

#include <jansson.h>

enum { BLITREF_HEAD_BYTES = 32 };

/* The bytes of a file or of an archive's entry. */
typedef struct blitref_content {
    const uint8_t *data;
    size_t size;
    const char *path;               /* NULL unless it is a file of its own */
    const blitref_readings *assume; /* may be NULL */
    blitref_readings *assumed;      /* NULL, or receives each reading that the result rests on */
} blitref_content;

#define BLITREF_NO_ENTRY SIZE_MAX

/* What a census has already learnt of an entry. */
typedef struct blitref_surveyed {
    const blitref_census_item *sprite; /* NULL unless the entry is a sound sprite */
    bool wrong_checksum;
} blitref_surveyed;

/* A format may save time by giving a sprite that is `surveyed`, and every sprite of an `outline`, one blank
 * texel for its pixels. It then gives `origins`. */
typedef struct blitref_screen_source {
    const blitref_container *container; /* NULL: a loose file */
    size_t entry;
    const char *path;                 /* of the loose file; NULL if `content` came from none */
    const blitref_entry *content;     /* the screen's own bytes, if they are in memory */
    const blitref_surveyed *surveyed; /* NULL, or one for each entry of the archive */
    bool outline;
} blitref_screen_source;

typedef struct blitref_origin {
    size_t entry; /* of the archive, or BLITREF_NO_ENTRY */
    int32_t width, height;
} blitref_origin;

typedef struct blitref_built_screen {
    blitref_scene *scene;
    blitref_origin *origins; /* NULL, or one for each sprite */
} blitref_built_screen;

/* A format fills in the calls for the kinds that it recognises. Their errors name the place in the content.
 */
typedef struct blitref_format_row {
    /* BLITREF_ITEM_OTHER for what is not its own. It may be shown only the first BLITREF_HEAD_BYTES. */
    blitref_item_kind (*recognise)(const blitref_content *content);

    /* For a SPRITE or a PICTURE. `pixels` goes by the header alone, and gives 0 for a bad one. */
    int64_t (*pixels)(const uint8_t *data, size_t size);
    blitref_status (*decode)(const blitref_content *content, blitref_picture *picture, blitref_error *err);

    /* For a FONT. It fills a zeroed `font`, which the caller releases after a failure too. */
    blitref_status (*read_font)(const blitref_content *content, blitref_font_file *font, blitref_error *err);

    /* For a LAYOUT or a SCENE. These errors name the file too. The caller frees both fields of `built`. */
    blitref_status (*open)(const blitref_screen_source *source, const blitref_load_options *options,
                           blitref_built_screen *built, blitref_error *err);

    /* With these four, `info` and `export` find the format's files in folders and archives. `survey` checks
     * the content and fills in `item`; it keeps all the fields in its `details` only if it is `alone`. To
     * `names` it appends those of the files that it uses, each ended by a NUL. */
    blitref_status (*survey)(const blitref_content *content, bool alone, blitref_census_item *item,
                             blitref_buffer *names, blitref_error *err);
    void (*free_details)(void *details);
    /* For an item with details: its "fields" for `info --json`; and for `info` what follows its size, then
     * each further line, all ended by NULs. */
    json_t *(*fields)(const blitref_census_item *item);
    void (*describe)(const blitref_census_item *item, blitref_buffer *lines);

    const blitref_container_type *container; /* its archives, if it has any */
    /* NULL, or how it plays a screen. A scene starts with the first in the table, whose clock a scene file
     * declares; a later game's `open` sets its own as the scene's `game`. */
    const blitref_game_rules *rules;
    const blitref_assumption_row *assumptions;
    size_t assumption_count;
} blitref_format_row;

/* Every format: NULL once `index` is past the last. */
const blitref_format_row *blitref_format_at(size_t index);

/* The first format that recognises the content, or NULL. `kind` may be NULL. */
const blitref_format_row *blitref_format_of(const blitref_content *content, blitref_item_kind *kind);

/* The same for a plain file, by its first bytes. */
const blitref_format_row *blitref_format_of_file(const char *path, blitref_item_kind *kind);

/* The id of the format's own assumption number `index`. */
blitref_assumption_id blitref_format_assumption(const blitref_format_row *format, size_t index);

/* Notes that what is made of the content rests on the reading of `id` that is in force. */
void blitref_content_assumes(const blitref_content *content, blitref_assumption_id id);

/* A sprite or a picture of any format. */
blitref_status blitref_content_decode(const blitref_content *content, blitref_picture *picture,
                                      blitref_error *err);

#endif
