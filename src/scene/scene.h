/* What is inside a scene. */
#ifndef BLITREF_SCENE_SCENE_H
#define BLITREF_SCENE_SCENE_H

#include "base/error.h"
#include "base/utf8.h"
#include "blitref/scene.h"
#include "scene/direct3d/sprite.h"
#include "scene/font.h"
#include "scene/game.h"
#include "scene/recorded.h"
#include "scene/tracks.h"

#include <string.h>

typedef struct blitref_sprite {
    blitref_sprite_desc desc;
    blitref_texture *texture; /* owned, unless desc.same_texture_as */
    blitref_d3d_facts direct3d;
    blitref_box box;     /* its texels in `texture` */
    bool is_part;        /* they are not all of it */
    bool is_slice;       /* it was cut for a panel */
    uint32_t last_panel; /* the latest element that is a panel of it, or 0 */
    /* NULL, or the whole picture that `texture` was cut from, and where. A port may read past the cut. */
    blitref_texture *atlas;
    int32_t atlas_x, atlas_y;
    bool owns_atlas;
    uintptr_t atlas_address; /* of the pixels that it was copied from, to know them again */
} blitref_sprite;

typedef struct blitref_element {
    blitref_element_desc desc;  /* owns its name, keys and vertices; its state is resolved */
    int32_t depth;              /* 1 for an element with no parent */
    blitref_d3d_states *states; /* owned; desc.states shows it */
    uint8_t rules[BLITREF_D3D_STEP_COUNT];
    bool withheld;                 /* it reaches an unknown rule, so its quad draws nothing */
    blitref_d3d_step unknown_step; /* the first step that does */
    bool leads;                    /* some element follows it */
    bool tilts;                    /* a key has yaw or pitch */
    blitref_tracks tracks;
    double size[2];         /* where no key gives it a size or a sprite */
    bool has_parts;         /* it is a text or a panel, and its children were made for it */
    blitref_text_desc text; /* of a text, which owns the string */
    uint32_t panel_sprite;  /* of a panel, with its margins */
    int32_t margins[4];
    int32_t slice; /* of a panel's child: 1 to 9, in rows */
} blitref_element;

struct blitref_scene {
    blitref_scene_desc desc;        /* as given: `length` may be 0 */
    const blitref_game_rules *game; /* NULL only in libblitref-core, whose scenes have no clock */
    blitref_sprite *sprites;
    blitref_element *elements;
    blitref_scene_font *fonts;
    blitref_caveat *caveats;
    char **sources;
    size_t sprite_count, element_count, font_count, caveat_count, source_count;
    size_t sprite_capacity, element_capacity, font_capacity, caveat_capacity, source_capacity;
    size_t quad_count, key_count, kerning_count;
    int64_t texel_count, atlas_texel_count;
    double last_key;
    blitref_recorder recorder;          /* zeros, unless the draw lists were recorded */
    bool is_picture, lossy_picture;     /* it stands for a screenshot or a recording, with no layers */
    struct blitref_frame_store *frames; /* if it stands for a recording; the recorder owns them */
    const blitref_scene *original;      /* of a view at another size, which borrows all that it holds */
};

static inline bool blitref_sprite_has_mipmaps(const blitref_sprite *sprite) {
    return sprite->desc.texture.mipmap_count || sprite->desc.texture.generate_mipmaps;
}

static inline blitref_game_motion blitref_scene_motion(const blitref_scene *scene) {
    return scene->game ? scene->game->motion(&scene->desc) : (blitref_game_motion){0};
}

/* Frees memory that the scene owns and shows through a const pointer. */
void blitref_scene_release(const void *owned);
void blitref_element_release(const blitref_element *element);

/* From the scene's units to the pixels of its canvas, which differ in a view at another size. */
blitref_transform blitref_scene_root(const blitref_scene *scene);

/* An error for such a view. */
blitref_status blitref_scene_check_editable(const blitref_scene *scene, blitref_error *err);

/* Takes out the sprites, elements and caveats that were added since `before` was copied from the scene. */
void blitref_scene_truncate(blitref_scene *scene, const blitref_scene *before);

/* The size of the element's sprite or fill. */
void blitref_natural_size(const blitref_scene *scene, const blitref_element_desc *desc, double size[2]);

/* blitref_scene_add_element. With a `size`, a group has that one where its keys set none. */
blitref_status blitref_scene_add_sized(blitref_scene *scene, const blitref_element_desc *desc,
                                       const double *size, uint32_t *id, blitref_error *err);

/* Records a file that the scene was read from, so that no output replaces it. */
blitref_status blitref_scene_add_source(blitref_scene *scene, const char *path, blitref_error *err);

/* `frames`, or the whole timeline for a count of 0. */
blitref_frames blitref_frames_resolve(const blitref_scene *scene, blitref_frames frames);

#endif
