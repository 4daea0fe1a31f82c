/* The pictures under a path, as the "sprites" of a scene file. Their files are named by absolute paths. */
#ifndef BLITREF_FORMATS_SPRITE_LIST_SPRITE_LIST_H
#define BLITREF_FORMATS_SPRITE_LIST_SPRITE_LIST_H

#include "blitref/catalog.h"
#include "formats/text/json.h"

typedef struct blitref_sprite_list {
    json_t *sprites;     /* borrowed: the object that is added to */
    json_t *taken;       /* its names, as formats/files/unique.h keeps them */
    const char *besides; /* a file that is passed over in a folder, or NULL */
    int64_t most_pixels; /* of one picture */
    blitref_problems skipped;
    size_t skipped_capacity;
} blitref_sprite_list;

/* A picture, an atlas description, a scene file, an archive or a folder. An opaque picture that seems to have
 * a colour key is listed twice, once with it. Among many, what cannot be read is skipped and noted. */
blitref_status blitref_sprite_list_add(blitref_sprite_list *list, const char *path, blitref_error *err);

/* Takes over `entry`, which may be NULL for lack of memory, and names it after `wanted` less its extension.
 */
blitref_status blitref_sprite_list_put(blitref_sprite_list *list, const char *wanted, json_t *entry,
                                       blitref_error *err);

/* atlas.c: the JSON of TexturePacker and Aseprite, with its frames in an object or an array. */
bool blitref_is_atlas(const json_t *root);
blitref_status blitref_atlas_list(blitref_sprite_list *list, json_t *root, const char *path,
                                  blitref_error *err);

/* paths.c. Makes absolute the paths in a scene document that was read from `path`. */
blitref_status blitref_document_resolve_paths(json_t *document, const char *path, blitref_error *err);
/* Makes them relative to `path`, where the document is to be written. */
blitref_status blitref_document_relate_paths(json_t *document, const char *path, blitref_error *err);
/* One path that is written in the file `from`, as a new absolute one. */
blitref_status blitref_absolute_path_json(const char *from, const char *written, json_t **absolute,
                                          blitref_error *err);

#endif
