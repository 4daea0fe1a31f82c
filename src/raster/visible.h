/* Leaving out the pixels that can sample only clear texels, where those change nothing. Each answer errs
 * on the side of drawing, so floating point here cannot change a byte. */
#ifndef BLITREF_RASTER_VISIBLE_H
#define BLITREF_RASTER_VISIBLE_H

#include "raster/plan.h"

/* The item's box, without its clear margins if it is upright. */
blitref_box blitref_visible_box(const blitref_item *item);

/* For a tuned AFFINE item: the part of `span` in row `y`. */
blitref_span blitref_visible_span(const blitref_item *item, int32_t y, blitref_span span);

/* For a tuned UPRIGHT item: the columns of `box`, taking all its rows together. */
blitref_span blitref_visible_columns(const blitref_item *item, blitref_box box);

#endif
