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

/* Each kind takes in those before it. */
typedef enum blitref_run_kind {
    BLITREF_RUN_OPAQUE,
    BLITREF_RUN_CUTOUT, /* every alpha is 0 or 255 */
    BLITREF_RUN_MIXED,
} blitref_run_kind;

/* Texels [start, end) of one row: whole vectors, but for the row's last. */
typedef struct blitref_run {
    uint16_t start, end;
    blitref_run_kind kind;
} blitref_run;

/* A plane, and where in it there is something to draw. This changes speed only. */
typedef struct blitref_surface {
    blitref_plane plane;
    blitref_run *runs;   /* every texel with alpha above 0 lies in one */
    uint32_t *first_run; /* of each row, and one past the last row */
    /* The least and the greatest x, y, x + y and x - y of the texels with alpha above 0, border included. */
    int32_t hull_low[4], hull_high[4];
    bool opaque; /* every texel has alpha 255 */
    void *allocation;
} blitref_surface;

/* Allocates the plane, for the caller to fill through the returned image. */
blitref_status blitref_surface_create(int32_t width, int32_t height, blitref_surface *surface,
                                      blitref_image *texels, blitref_error *err);
/* Once the texels are in: fills the border and finds the runs and the hull. */
blitref_status blitref_surface_finish(blitref_surface *surface, const blitref_image *texels,
                                      blitref_border border, blitref_error *err);
void blitref_surface_free(blitref_surface *surface);

#endif
