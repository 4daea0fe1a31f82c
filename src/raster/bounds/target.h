/* What the target does to a blend's range: its alpha, its few bits, and the write mask. */
#ifndef BLITREF_RASTER_BOUNDS_TARGET_H
#define BLITREF_RASTER_BOUNDS_TARGET_H

#include "raster/bounds/layer.h"

/* An equation for alpha that blitref_blend_alpha takes. */
bool blitref_alpha_is_usual(blitref_equation equation);

/* Sets the alpha of `blended` from that of the source and the canvas. */
blitref_range blitref_blend_alpha(blitref_equation equation, blitref_range source, blitref_range canvas,
                                  blitref_range blended);

/* What is stored of `result`. A GPU may dither, and so take the step on either side. */
blitref_range blitref_store_range(const blitref_draw_list *list, uint8_t unwritten, blitref_range result,
                                  blitref_range before);

#endif
