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
};

#endif
