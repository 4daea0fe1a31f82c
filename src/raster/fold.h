/* Finding where Direct3D's states come to something simpler, which the tuned kernels can draw. Stages that
 * only multiply the texel by a constant, as its defaults and most legacy modes do, are "texel times vertex
 * colour" with another vertex colour. A depth test that cannot fail is none. */
#ifndef BLITREF_RASTER_FOLD_H
#define BLITREF_RASTER_FOLD_H

#include "blitref/draw.h"

/* Respells a quad with a resolved state so that it modulates, where that draws the same. */
void blitref_quad_fold_stages(blitref_quad *quad);

/* False if every depth test in the list is sure to pass, as when all quads share one z. */
bool blitref_depth_may_reject(const blitref_draw_list *list);

#endif
