/* Leaving out the pixels that can sample only clear texels, or that opaque ones hide. Each answer errs
 * on the side of drawing, so floating point here cannot change a byte. */
#ifndef BLITREF_RASTER_VISIBLE_H
#define BLITREF_RASTER_VISIBLE_H

#include "raster/plan.h"

/* The item's box, without its clear margins. */
blitref_box blitref_visible_box(const blitref_item *item);

/* For a tuned AFFINE item: in row y, each pair of the hull's sides keeps x from `from` to `to`, moved by
 * y * per_row. Sides that run along the rows, or outside the quad, are left out. */
typedef struct blitref_hull_sides {
    size_t count;
    double from[4], to[4], per_row[4];
} blitref_hull_sides;

blitref_hull_sides blitref_visible_sides(const blitref_item *item);
blitref_span blitref_visible_span(const blitref_hull_sides *sides, int32_t y, blitref_span span);

/* For a tuned UPRIGHT item: the columns of `box`, taking all its rows together. */
blitref_span blitref_visible_columns(const blitref_item *item, blitref_box box);

/* Nothing that lies under the item shows anywhere in `box`, a part of its own. */
bool blitref_hides(const blitref_item *item, blitref_box box);

#endif
