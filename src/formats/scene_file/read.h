/* Reading the JSON scene file that docs/scene.md describes. */
#ifndef BLITREF_FORMATS_SCENE_FILE_READ_H
#define BLITREF_FORMATS_SCENE_FILE_READ_H

#include "formats/address.h"
#include "formats/format.h"
#include "formats/text/json.h"

/* `path` is where the document came from: its pictures lie beside it. Errors do not name it. */
blitref_status blitref_scene_from_json(json_t *root, const char *path, const blitref_load_options *options,
                                       blitref_scene **scene, blitref_error *err);

/* The rest is shared by the files of this folder. */
typedef struct blitref_scene_reader {
    blitref_scene *scene;
    const char *path;
    const blitref_load_options *options;
    blitref_node sprites, fonts;
    json_t *sprite_ids, *font_ids;     /* by name */
    bool bleed, mipmaps, linear_light; /* where a sprite, a font or an element does not say */
} blitref_scene_reader;

/* Far past anything that can be seen, and past any 32-bit number that a game's file holds. */
#define BLITREF_MOST_AMOUNT 1e10

static inline blitref_status blitref_node_amount(const blitref_node *node, double *number,
                                                 blitref_error *err) {
    return blitref_node_number(node, -BLITREF_MOST_AMOUNT, BLITREF_MOST_AMOUNT, number, err);
}

static inline blitref_status blitref_node_amounts(const blitref_node *node, size_t count, double *numbers,
                                                  blitref_error *err) {
    return blitref_node_numbers(node, count, -BLITREF_MOST_AMOUNT, BLITREF_MOST_AMOUNT, numbers, err);
}

static inline bool blitref_node_has(const blitref_node *object, const char *field) {
    return json_object_get(object->value, field) != NULL;
}

/* The id that `ids` has for the name in the field `what`. It is left alone if there is no such field. */
blitref_status blitref_read_name(const blitref_node *owner, const char *what, json_t *ids, uint32_t *id,
                                 blitref_error *err);

static inline blitref_status blitref_read_sprite_name(const blitref_scene_reader *reader,
                                                      const blitref_node *owner, uint32_t *id,
                                                      blitref_error *err) {
    return blitref_read_name(owner, "sprite", reader->sprite_ids, id, err);
}

/* read_sprites.c */
blitref_status blitref_read_sprites(blitref_scene_reader *reader, blitref_error *err);
/* Reads the file that is `written` inside the file `from`, and records it as one of the scene's sources.
 * Release `at` and `content` after a failure too. */
blitref_status blitref_read_source(const blitref_scene_reader *reader, const char *from, const char *written,
                                   blitref_address *at, blitref_entry *content, blitref_error *err);
/* Counts a font's whole page against the limit, so that a small file cannot ask for one after another. */
blitref_status blitref_count_texels(blitref_scene *scene, int64_t texels, blitref_error *err);
/* Decodes a picture that is not a sprite's own, if the scene has room for it. */
blitref_status blitref_read_picture(const blitref_scene_reader *reader, const blitref_entry *content,
                                    blitref_picture *picture, blitref_error *err);
/* Adds a caveat of the whole scene for each reading that one of its files rests on. */
blitref_status blitref_add_assumed(blitref_scene *scene, const blitref_readings *assumed, blitref_error *err);
/* Leaves `rect` alone if the owner has none. */
blitref_status blitref_read_rect(const blitref_node *owner, blitref_box *rect, blitref_error *err);
/* The fields that a sprite and a font share, for a sprite of that picture. */
blitref_status blitref_read_look(const blitref_scene_reader *reader, const blitref_node *owner,
                                 const blitref_picture *picture, blitref_sprite_desc *desc,
                                 blitref_error *err);

/* `elements` tell which glyphs are needed. */
blitref_status blitref_read_fonts(blitref_scene_reader *reader, const json_t *elements, blitref_error *err);

/* `desc` then borrows `keys`, which the caller frees after a failure too. */
blitref_status blitref_read_keys(const blitref_scene_reader *reader, const blitref_node *element,
                                 blitref_element_desc *desc, blitref_key **keys, blitref_error *err);

/* read_shape.c. `desc` then borrows `vertices`, which the caller frees after a failure too. */
blitref_status blitref_read_shape(const blitref_node *element, blitref_element_desc *desc,
                                  blitref_vertex **vertices, blitref_error *err);
blitref_status blitref_read_sampler(const blitref_node *element, blitref_sampler_state *sampler,
                                    blitref_error *err);

blitref_status blitref_read_elements(blitref_scene_reader *reader, const blitref_node *array, uint32_t parent,
                                     blitref_error *err);

/* Applies the "blend" and "premultiply" of a sprite or an element to `blend`. */
blitref_status blitref_read_blend(const blitref_node *owner, blitref_blend *blend, blitref_error *err);

/* read_direct3d.c */
blitref_status blitref_read_api(const blitref_node *root, blitref_scene_desc *desc, blitref_error *err);

/* blitref_content_decode, except that indices without a palette are let through, with a palette size of 0. */
blitref_status blitref_sheet_decode(const blitref_content *content, blitref_picture *picture,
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

/* After the element's blend has been read. `declared` is its sprite or its font. `desc` then borrows
 * `states`. */
blitref_status blitref_read_states(const blitref_node *element, const blitref_node *declared,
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
