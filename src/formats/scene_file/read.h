/* Reading the JSON scene file that docs/scene.md describes. */
#ifndef BLITREF_FORMATS_SCENE_FILE_READ_H
#define BLITREF_FORMATS_SCENE_FILE_READ_H

#include "blitref/files.h"
#include "formats/text/json.h"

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

/* read_direct3d.c */
blitref_status blitref_read_api(const blitref_node *root, blitref_scene_desc *desc, blitref_error *err);

/* blitref_picture_decode, except that indices without a palette are let through, with a palette size of 0. */
blitref_status blitref_sheet_decode(const uint8_t *data, size_t size, blitref_picture *picture,
                                    blitref_error *err);

/* A file's picture under a sprite's palette and format. It starts zeroed and is kept from one sprite of the
 * file to the next, which is likely to want the same. Its owner frees `variant` and `own`. */
typedef struct blitref_sprite_texels {
    const blitref_picture *picture; /* the file's, or `own` */
    char *variant;                  /* the same text for the same texels */
    blitref_picture own;
} blitref_sprite_texels;

blitref_status blitref_read_texels(const blitref_scene_reader *reader, const blitref_node *sprite,
                                   const blitref_picture *file, blitref_sprite_texels *texels,
                                   blitref_error *err);

/* Leaves `key` alone unless the node gives a raw value. */
blitref_status blitref_read_raw_key(const blitref_node *node, const blitref_picture *picture,
                                    blitref_color_key *key, blitref_error *err);

/* After the element's blend has been read. `desc` then borrows `states`. */
blitref_status blitref_read_states(const blitref_scene_reader *reader, const blitref_node *element,
                                   blitref_d3d_states *states, blitref_element_desc *desc,
                                   blitref_error *err);

/* read_layout.c: the fields that a game's layout needs. `options` override the file. */
blitref_status blitref_read_timeline(const blitref_node *root, const blitref_load_options *options,
                                     blitref_scene_desc *desc, blitref_error *err);
blitref_status blitref_read_readings(const blitref_node *owner, blitref_readings *readings,
                                     blitref_error *err);
blitref_status blitref_read_clock(const blitref_node *owner, blitref_clock *clock, blitref_error *err);
blitref_status blitref_read_caveats(blitref_scene *scene, const blitref_node *owner, uint32_t element,
                                    blitref_error *err);
/* Once the elements of `array` are in the scene. */
blitref_status blitref_read_followers(blitref_scene *scene, const blitref_node *array, uint32_t parent,
                                      blitref_error *err);

#endif
