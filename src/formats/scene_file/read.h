/* Reading the JSON scene file that docs/scene.md describes. */
#ifndef BLITREF_FORMATS_SCENE_FILE_READ_H
#define BLITREF_FORMATS_SCENE_FILE_READ_H

#include "blitref/files.h"
#include "formats/json.h"

/* `path` is where the document came from: its pictures lie beside it. Errors do not name it. */
blitref_status blitref_scene_from_json(json_t *root, const char *path, const blitref_load_options *options,
                                       blitref_scene **scene, blitref_error *err);

/* The rest is shared by the files of this folder. */
typedef struct blitref_scene_reader {
    blitref_scene *scene;
    const char *path;
    const blitref_load_options *options;
    blitref_node sprites;
    json_t *sprite_ids; /* by name */
} blitref_scene_reader;

blitref_status blitref_read_sprites(blitref_scene_reader *reader, blitref_error *err);
blitref_status blitref_read_elements(blitref_scene_reader *reader, const blitref_node *array, uint32_t parent,
                                     blitref_error *err);

/* Applies the "blend" and "premultiply" of a sprite or an element to `blend`. */
blitref_status blitref_read_blend(const blitref_node *owner, blitref_blend *blend, blitref_error *err);

#endif
