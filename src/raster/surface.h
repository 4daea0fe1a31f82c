/* Texels laid out for the vector path. */
#ifndef BLITREF_RASTER_SURFACE_H
#define BLITREF_RASTER_SURFACE_H

#include "blitref/picture.h"

/* Texels with a border of one all round, so that x and y run from -1 to the width and the height.
 * A vector load that starts anywhere in that range stays inside the allocation. */
typedef struct blitref_plane {
    const blitref_color *origin; /* texel 0,0 */
    int32_t width, height;
    int32_t stride; /* in texels */
} blitref_plane;

enum { BLITREF_MARK_TEXELS = 4 }; /* that share a bit of a map */

/* Texels [start, end) of one row. */
typedef struct blitref_extent {
    uint16_t start, end;
} blitref_extent;

/* A plane, and where in it there is something to draw. This changes speed only. */
typedef struct blitref_surface {
    blitref_plane plane;
    /* Maps, lowest bit first: some texel has alpha above 0; some has alpha below 255. Eight bytes can be read
     * from anywhere in a row. */
    uint8_t *shown, *sheer;
    size_t map_stride;
    blitref_extent *extents; /* for each row, around the texels with alpha above 0 */
    /* The least and the greatest x, y, x + y and x - y of the texels with alpha above 0, border included. */
    int32_t hull_low[4], hull_high[4];
    bool opaque;        /* every texel has alpha 255 */
    bool cutout;        /* every alpha is 0 or 255 */
    bool sparse, solid; /* inside the extents, enough is clear, or opaque, to be worth reading the maps */
    void *allocation;
} blitref_surface;

/* Allocates the plane, for the caller to fill through the returned image. */
blitref_status blitref_surface_create(int32_t width, int32_t height, blitref_surface *surface,
                                      blitref_image *texels, blitref_error *err);
/* Once the texels are in: fills the border and finds the maps and the hull. */
blitref_status blitref_surface_finish(blitref_surface *surface, const blitref_image *texels,
                                      blitref_border border, blitref_error *err);
/* Both steps, for texels that are at hand. `view` gets the copy. */
blitref_status blitref_surface_copy(const blitref_image *from, blitref_border border,
                                    blitref_surface *surface, blitref_image *view, blitref_error *err);
void blitref_surface_free(blitref_surface *surface);

/* Texels [start, end) of row y all have alpha 255. */
bool blitref_row_opaque(const blitref_surface *surface, int32_t y, int32_t start, int32_t end);

#endif
