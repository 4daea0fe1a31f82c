/* One shape of a quad made ready to draw: its pixels, and what is interpolated over them. */
#ifndef BLITREF_RASTER_PIECE_H
#define BLITREF_RASTER_PIECE_H

#include "raster/perspective.h"

/* For a shader: a corner's weight is its share over `total`. */
typedef struct blitref_shares {
    blitref_slope second, third, total;
} blitref_shares;

/* Pieces are compared as bytes. */
typedef struct blitref_piece {
    blitref_placement placement; /* its ramps leave perspective out */
    blitref_color color;         /* of all of it, if `flat` */
    bool flat;
    bool tilted;     /* its corners differ in w, and it has no shader */
    bool fits_lanes; /* each position is within BLITREF_LANE_TEXELS of the texture's origin */
    bool on_centres; /* of texels: at the full size, the bilinear filter gives what the nearest does */
    int32_t lod;     /* without perspective; see raster/sample.h */
    uint32_t primitive, vertices[3];
    union {
        blitref_gradient gradients[4];   /* of the colour, with a half added; unless it is flat or tilted */
        blitref_perspective perspective; /* if it is tilted */
        blitref_shares shares;           /* under a shader */
    };
} blitref_piece;

enum { BLITREF_LANE_TEXELS = 30000 };

/* The quad's state is resolved. If the piece's box is empty, the rest is not set. */
blitref_status blitref_piece_make(const blitref_draw_list *list, const blitref_quad *quad, uint32_t index,
                                  blitref_piece *piece, blitref_error *err);

/* What a covered pixel takes from the corners. */
typedef struct blitref_interpolated {
    int64_t u, v; /* with BLITREF_TEXEL_BITS */
    int32_t lod;
    blitref_color color;
} blitref_interpolated;

/* All that changes across a piece that is flat and not tilted. */
static inline blitref_interpolated blitref_interpolate_position(const blitref_piece *piece, int32_t x,
                                                                int32_t y) {
    return (blitref_interpolated){blitref_ramp_at(&piece->placement.u, x, y),
                                  blitref_ramp_at(&piece->placement.v, x, y), piece->lod, piece->color};
}

blitref_interpolated blitref_interpolate_varying(const blitref_quad *quad, const blitref_piece *piece,
                                                 int32_t x, int32_t y);

static inline blitref_interpolated blitref_interpolate(const blitref_quad *quad, const blitref_piece *piece,
                                                       int32_t x, int32_t y) {
    return piece->flat && !piece->tilted ? blitref_interpolate_position(piece, x, y)
                                         : blitref_interpolate_varying(quad, piece, x, y);
}

#endif
