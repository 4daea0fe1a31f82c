/* The bounds of a whole list, as two images. */
#ifndef BLITREF_RASTER_BOUNDS_IMAGE_H
#define BLITREF_RASTER_BOUNDS_IMAGE_H

#include "blitref/draw.h"

/* The list is one that can be drawn, and the images have its size. `engine` may be NULL. */
blitref_status blitref_list_bounds(const blitref_draw_list *list, const blitref_engine *engine,
                                   const blitref_image *low, const blitref_image *high, blitref_error *err);

#endif
