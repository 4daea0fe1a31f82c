/* Mistakes in a draw's vertices. */
#include "base/array.h"
#include "verify/diagnose/declared.h"
#include "verify/diagnose/edits.h"

/* Gives the quad vertices that may be changed; a rectangle becomes its two triangles. They are not those that
 * an undo would bring back. NULL if memory ran out. */
static blitref_vertex *own_vertices(const blitref_drawing *drawing) {
    blitref_quad *quad = drawing->quad;
    const blitref_trial_scene *trial_scene = drawing->trial_scene;
    blitref_edited_mesh *pair = &trial_scene->meshes[2 * (size_t)quad->element];
    const blitref_vertex *saved = trial_scene->saved[quad->element].layer.quad.mesh.vertices;
    blitref_edited_mesh *mesh = &pair[saved && saved == pair->vertices];
    if (mesh->vertices && mesh->vertices == quad->mesh.vertices)
        return mesh->vertices;
    const uint32_t count = quad->mesh.vertices ? quad->mesh.count : 6;
    if (BLITREF_RESERVE(mesh->vertices, mesh->capacity, count + 1, NULL) != BLITREF_OK) {
        trial_scene->texture_cache->failed = true;
        return NULL;
    }
    for (uint32_t i = 0; i < count; i++)
        mesh->vertices[i] = blitref_quad_vertex(quad, quad->mesh.vertices || i < 3 ? i : i - 2);
    quad->mesh =
        (blitref_mesh){mesh->vertices, count, quad->mesh.vertices ? quad->mesh.primitive : BLITREF_TRIANGLES,
                       quad->mesh.size};
    return mesh->vertices;
}

void blitref_edit_no_corners(const blitref_mistake *mistake, const blitref_drawing *drawing) {
    (void)mistake;
    drawing->quad->shaded = false;
}

void blitref_edit_no_mesh(const blitref_mistake *mistake, const blitref_drawing *drawing) {
    (void)mistake;
    drawing->quad->mesh = (blitref_mesh){0};
}

void blitref_edit_no_vertex_colors(const blitref_mistake *mistake, const blitref_drawing *drawing) {
    (void)mistake;
    blitref_vertex *vertices =
        drawing->quad->mesh.vertices && !drawing->quad->shader ? own_vertices(drawing) : NULL;
    for (uint32_t i = 0; vertices && i < drawing->quad->mesh.count; i++)
        vertices[i].color = (blitref_color){255, 255, 255, 255};
}

/* Each w undoes the quad's tilt, so the corners stay where they are. */
void blitref_edit_no_perspective(const blitref_mistake *mistake, const blitref_drawing *drawing) {
    (void)mistake;
    const blitref_quad *quad = drawing->quad;
    blitref_vertex *vertices =
        blitref_has_perspective(drawing->trial_scene, quad->element) ? own_vertices(drawing) : NULL;
    for (uint32_t i = 0; vertices && i < quad->mesh.count; i++)
        vertices[i].w = (float)(1 / (1 + quad->tilt_x * vertices[i].x + quad->tilt_y * vertices[i].y));
}
