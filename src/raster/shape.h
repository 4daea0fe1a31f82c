/* A quad's geometry on the canvas, in real numbers: its rectangle, triangles, lines or points. Drawing and
 * bounds both start from here. */
#ifndef BLITREF_RASTER_SHAPE_H
#define BLITREF_RASTER_SHAPE_H

#include "base/error.h"
#include "blitref/draw.h"
#include "raster/texture.h"

typedef struct blitref_size {
    double width, height;
} blitref_size;

typedef struct blitref_corner {
    double x, y; /* on the canvas */
    double u, v; /* in texels */
    double w;
    blitref_color color; /* the vertex's own, without the quad's */
    uint32_t vertex;     /* its index in the mesh, or in the quad's `corners` */
} blitref_corner;

/* A triangle; or a parallelogram, whose fourth corner lies opposite the first. */
typedef struct blitref_shape {
    blitref_corner corners[3];
    bool parallelogram;
} blitref_shape;

static inline bool blitref_quad_has_source(const blitref_quad *quad) {
    return quad->texture && (quad->source.width != 0 || quad->source.height != 0);
}

/* Before the transform. */
static inline blitref_size blitref_quad_size(const blitref_quad *quad) {
    if (!quad->texture || blitref_quad_has_source(quad))
        return (blitref_size){quad->width, quad->height};
    return (blitref_size){quad->texture->plain.plane.width, quad->texture->plain.plane.height};
}

/* It is one parallelogram in one colour, and is not cut into triangles. */
static inline bool blitref_quad_is_rectangle(const blitref_quad *quad) {
    return !quad->mesh.vertices && !quad->shaded && !quad->shader && quad->tilt_x == 0 && quad->tilt_y == 0;
}

/* A rectangle with no `source`, whose sampler has nothing set but its filter. It may be clipped. */
bool blitref_quad_is_simple(const blitref_quad *quad);

static inline uint32_t blitref_primitive_vertices(blitref_primitive primitive) {
    return primitive == BLITREF_TRIANGLES ? 3 : primitive == BLITREF_LINES ? 2 : 1;
}

blitref_status blitref_mesh_check(const blitref_mesh *mesh, blitref_error *err);

/* Of its mesh; or else a corner, in the order of `corners`. */
blitref_vertex blitref_quad_vertex(const blitref_quad *quad, uint32_t index);

/* For a quad whose mesh is sound. */
uint32_t blitref_shape_count(const blitref_quad *quad);
void blitref_shape_at(const blitref_quad *quad, uint32_t index, blitref_shape *shape);

/* The part of the canvas that the quad's clip leaves it. */
blitref_box blitref_quad_window(const blitref_draw_list *list, const blitref_quad *quad);

#endif
