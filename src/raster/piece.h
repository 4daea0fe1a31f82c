/* One shape of a quad made ready to draw: its pixels, and what is interpolated over them. */
#ifndef BLITREF_RASTER_PIECE_H
#define BLITREF_RASTER_PIECE_H

#include "raster/placement.h"

/* One channel of the vertex colour, with 16 fraction bits and a half added. It wraps as a ramp does. */
typedef struct blitref_gradient {
    uint32_t at_origin, per_x, per_y;
} blitref_gradient;

/* A value at the first corner, and how much more it is at the second and the third. */
typedef struct blitref_attribute {
    float first, to_second, to_third;
} blitref_attribute;

/* Pieces are compared as bytes. */
typedef struct blitref_piece {
    blitref_placement placement; /* under perspective, its ramps give the first corner's position */
    blitref_color color;         /* of all of it, if `flat` */
    bool flat, perspective;
    bool fits_lanes; /* each position is within BLITREF_LANE_TEXELS of the texture's origin */
    bool on_centres; /* of texels: at the full size, the bilinear filter gives what the nearest does */
    int32_t lod;     /* without perspective; see raster/sample.h */
    uint32_t primitive, vertices[3];
    blitref_gradient gradients[4]; /* neither flat nor under perspective */
    /* The rest is set under perspective or a shader. A corner's weight is its share over `total`. */
    blitref_slope second, third, total;
    blitref_attribute u, v, colors[4];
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

blitref_interpolated blitref_interpolate(const blitref_quad *quad, const blitref_piece *piece, int32_t x,
                                         int32_t y);

/* A slope at the left side of its piece's box. Along the row, perspective goes on in single precision. */
static inline float blitref_row_start(const blitref_piece *piece, const blitref_slope *slope, int32_t y) {
    return (float)(slope->at_box + (y - piece->placement.box.y) * slope->per_y);
}

#endif
