#include "raster/shape.h"

#include "base/box.h"
#include "raster/placement.h"

#include <inttypes.h>
#include <math.h>

bool blitref_quad_is_simple(const blitref_quad *quad) {
    const blitref_sampler_state *sampler = &quad->state.sampler;
    return blitref_quad_is_rectangle(quad) && !blitref_quad_has_source(quad) &&
           (!quad->texture ||
            (!sampler->wrap_u && !sampler->wrap_v && !sampler->min_filter && !sampler->mip_filter));
}

blitref_status blitref_mesh_check(const blitref_mesh *mesh, blitref_error *err) {
    if (!mesh->vertices)
        return BLITREF_OK;
    if ((uint32_t)mesh->primitive > BLITREF_POINTS)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "unknown primitive %u", mesh->primitive);
    if (mesh->count > BLITREF_MESH_VERTICES)
        return blitref_fail(err, BLITREF_ERR_LIMIT, "the mesh has %" PRIu32 " vertices; the limit is %d",
                            mesh->count, BLITREF_MESH_VERTICES);
    if (mesh->count % blitref_primitive_vertices(mesh->primitive))
        return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                            "the mesh has %" PRIu32 " vertices, which is not a multiple of %" PRIu32,
                            mesh->count, blitref_primitive_vertices(mesh->primitive));
    if (!(mesh->size >= 0))
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "the mesh's size is %g; it must be 0 or more",
                            (double)mesh->size);
    return BLITREF_OK;
}

uint32_t blitref_shape_count(const blitref_quad *quad) {
    if (quad->mesh.vertices)
        return quad->mesh.count / blitref_primitive_vertices(quad->mesh.primitive);
    return blitref_quad_is_rectangle(quad) ? 1 : 2;
}

static inline blitref_vertex vertex_at(const blitref_quad *quad, uint32_t index) {
    if (quad->mesh.vertices)
        return quad->mesh.vertices[index];
    const blitref_size size = blitref_quad_size(quad);
    const double u = index & 1, v = index >> 1;
    return (blitref_vertex){u * size.width,
                            v * size.height,
                            u,
                            v,
                            1,
                            quad->shaded ? quad->corners[index] : (blitref_color){255, 255, 255, 255}};
}

blitref_vertex blitref_quad_vertex(const blitref_quad *quad, uint32_t index) {
    return vertex_at(quad, index);
}

static inline blitref_corner corner_at(const blitref_quad *quad, uint32_t index) {
    const blitref_vertex vertex = vertex_at(quad, index);
    const blitref_transform *m = &quad->transform;
    blitref_corner corner = {m->xx * vertex.x + m->xy * vertex.y, m->yx * vertex.x + m->yy * vertex.y,
                             .w = vertex.w == 0 ? 1 : (double)vertex.w, .color = vertex.color,
                             .vertex = index};
    if (quad->tilt_x != 0 || quad->tilt_y != 0) {
        const double w = 1 + quad->tilt_x * vertex.x + quad->tilt_y * vertex.y;
        corner.x /= w;
        corner.y /= w;
        corner.w *= w;
    }
    corner.x += m->x;
    corner.y += m->y;
    if (blitref_quad_has_source(quad)) {
        corner.u = quad->source.x + vertex.u * quad->source.width;
        corner.v = quad->source.y + vertex.v * quad->source.height;
    } else if (quad->texture) {
        corner.u = vertex.u * quad->texture->plain.plane.width;
        corner.v = vertex.v * quad->texture->plain.plane.height;
    }
    return corner;
}

static blitref_corner moved(blitref_corner corner, double x, double y) {
    corner.x += x;
    corner.y += y;
    return corner;
}

/* As in OpenGL, the width is measured along the axis that the line runs less along. A line that runs up or
 * left is moved back by a subpixel, so that it too has its first pixel and not its last. */
static blitref_shape line_between(blitref_corner from, blitref_corner to, double width) {
    const bool level = fabs(to.x - from.x) >= fabs(to.y - from.y);
    const double back = (level ? to.x < from.x : to.y < from.y) ? 1.0 / BLITREF_SUBPIXELS : 0;
    const double x = level ? back : -width / 2, y = level ? -width / 2 : back;
    return (blitref_shape){{moved(from, x, y), moved(to, x, y), moved(from, level ? x : -x, level ? -y : y)},
                           true};
}

void blitref_shape_at(const blitref_quad *quad, uint32_t index, blitref_shape *shape) {
    const blitref_mesh *mesh = &quad->mesh;
    const double size = mesh->size == 0 ? 1 : (double)mesh->size, half = size / 2;
    if (mesh->vertices && mesh->primitive == BLITREF_LINES) {
        *shape = line_between(corner_at(quad, 2 * index), corner_at(quad, 2 * index + 1), size);
    } else if (mesh->vertices && mesh->primitive == BLITREF_POINTS) {
        const blitref_corner centre = corner_at(quad, index);
        *shape = (blitref_shape){
            {moved(centre, -half, -half), moved(centre, half, -half), moved(centre, -half, half)}, true};
    } else {
        for (uint32_t i = 0; i < 3; i++)
            shape->corners[i] = corner_at(quad, (mesh->vertices ? 3 * index : index) + i);
        shape->parallelogram = blitref_quad_is_rectangle(quad);
    }
}

blitref_box blitref_quad_window(const blitref_draw_list *list, const blitref_quad *quad) {
    const blitref_box clip = quad->clip;
    if (!quad->clipped)
        return (blitref_box){0, 0, list->width, list->height};
    return blitref_box_between(blitref_clamp(clip.x, 0, list->width), blitref_clamp(clip.y, 0, list->height),
                               blitref_clamp((int64_t)clip.x + clip.width, 0, list->width),
                               blitref_clamp((int64_t)clip.y + clip.height, 0, list->height));
}
