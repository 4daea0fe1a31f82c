/* The bounds of a layer under conventions. Engines follow one for some draws and not for others, so each
 * convention adds readings of a pixel and takes none away. */
#ifndef BLITREF_VERIFY_CHECK_CONVENTIONS_H
#define BLITREF_VERIFY_CHECK_CONVENTIONS_H

#include "blitref/verify.h"
#include "raster/bounds/bounds.h"
#include "verify/check/sampler.h"

/* What a layer has beyond its quad. */
typedef struct blitref_layer_extras {
    const blitref_texture *atlas;       /* NULL, or the picture that the quad's texture was cut from */
    int32_t atlas_x, atlas_y;           /* where */
    const blitref_texture *profiled[2]; /* the texture and the atlas under `color-profile`; else NULL */
    bool may_clamp;        /* the quad's source is a mistaken port's, whose filter may stay inside it */
    blitref_kernel kernel; /* a mistaken port's, in place of the declared filter */
    blitref_cause_set conventions; /* those that bear on this layer */
} blitref_layer_extras;

/* For a prepared layer: keeps the `conventions` that can change it, and grows its box by their reach. */
void blitref_conventions_prepare(blitref_layer *layer, blitref_layer_extras *extras,
                                 blitref_cause_set conventions, const blitref_draw_list *canvas);

/* In place of blitref_bounds_apply, for a layer with conventions or a kernel. Gives the work that it adds. */
int32_t blitref_conventions_apply(blitref_bounds *bounds, const blitref_surface_model *model,
                                  const blitref_layer *layer, const blitref_layer_extras *extras, int32_t x,
                                  int32_t y);

#endif
