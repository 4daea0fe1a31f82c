/* A layout, with all that it names, as an ordinary scene. */
#ifndef BLITREF_FORMATS_SYLPHEED_SCREEN_H
#define BLITREF_FORMATS_SYLPHEED_SCREEN_H

#include "blitref/files.h"
#include "formats/sylpheed/archive.h"

#define BLITREF_NO_ENTRY SIZE_MAX

/* What a census has already learnt of an entry. */
typedef struct blitref_surveyed {
    const blitref_bitmap *bitmap; /* NULL unless the entry is a sound sprite */
    bool wrong_checksum;
} blitref_surveyed;

/* A sprite that is `surveyed`, and every sprite of an `outline`, gets one blank texel for its pixels. */
typedef struct blitref_screen_source {
    const blitref_archive *archive; /* NULL: a loose file */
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
    blitref_origin *origins; /* one for each sprite */
} blitref_built_screen;

/* Errors name the file and the entry. The caller frees both fields of `built`. */
blitref_status blitref_screen_build(const blitref_screen_source *source, const blitref_load_options *options,
                                    blitref_built_screen *built, blitref_error *err);

/* Records the index and its parts as files that the scene was read from. */
blitref_status blitref_archive_add_sources(const blitref_archive *archive, blitref_scene *scene,
                                           blitref_error *err);

/* Adds the assumptions that a bitmap's pixels rest on, as caveats of `element`. */
blitref_status blitref_bitmap_add_caveats(const blitref_bitmap *bitmap, blitref_scene *scene,
                                          uint32_t element, blitref_error *err);

#endif
