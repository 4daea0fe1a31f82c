/* A sprite's texture under an API: whether the API has it, and what about it the rules ask. */
#ifndef BLITREF_SCENE_DIRECT3D_SPRITE_H
#define BLITREF_SCENE_DIRECT3D_SPRITE_H

#include "base/error.h"
#include "blitref/scene.h"

typedef struct blitref_d3d_facts {
    bool indexed, keyed;
    bool narrow_index;     /* of fewer than 8 bits */
    bool own_alpha;        /* the format has alpha bits */
    bool alpha_palette;    /* as declared, whichever reading is drawn */
    bool x_bits_decide;    /* some texel differs from the key in its X bits alone */
    bool widening_decides; /* some texel's colour depends on how its channels are widened */
} blitref_d3d_facts;

/* blitref_texture_create, by the scene's API and readings. */
blitref_status blitref_d3d_texture_create(const blitref_scene_desc *scene, const blitref_texture_desc *desc,
                                          blitref_texture **texture, blitref_d3d_facts *facts,
                                          blitref_error *err);

#endif
