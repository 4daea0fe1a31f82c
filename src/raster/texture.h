/* What is inside a texture. */
#ifndef BLITREF_RASTER_TEXTURE_H
#define BLITREF_RASTER_TEXTURE_H

#include "raster/surface.h"

struct blitref_texture {
    blitref_picture picture; /* its image is a view of `plain` */
    blitref_color_key key;
    blitref_border border;
    blitref_surface plain;
    uint8_t *members;      /* NULL without a key; else 1 for each texel that matches it, in packed rows */
    blitref_surface keyed; /* with a key: `plain` with the members' alpha at 0, for the vector path */
    /* With a key: differs from `keyed` just at the members. That is `plain`, unless a member has alpha 0
     * there. */
    const blitref_surface *unkeyed;
    blitref_surface marked; /* in that case: `plain` with the members' alpha at 255 */
    /* What a GPU may hold in place of `plain`; not allocated if it holds just that. */
    blitref_surface low, high;
    blitref_surface high_in_light; /* of a generated level: `high` for sRGB, which a GPU averages as light */
    blitref_texture *mipmaps;      /* from level 1; they have only `border` and surfaces */
    blitref_image *given_mipmaps;  /* views of those that were not generated */
    int32_t mipmap_count, given_count;
};

static inline const blitref_texture *blitref_texture_level(const blitref_texture *texture, int32_t level) {
    return level ? &texture->mipmaps[level - 1] : texture;
}

/* The last step of making a texture. */
blitref_status blitref_texture_add_mipmaps(blitref_texture *texture, const blitref_texture_desc *desc,
                                           blitref_error *err);

#endif
