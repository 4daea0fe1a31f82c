#include "scene/caveats/moment.h"

#include "base/box.h"
#include "raster/state.h"
#include "raster/visible.h"
#include "scene/pose.h"
#include "scene/scene.h"

#include <stdlib.h>
#include <string.h>

blitref_box blitref_moment_box(const blitref_moment *m, const blitref_quad *quad) {
    const blitref_quad declared = blitref_quad_as_declared(m->scene, quad);
    if (blitref_quad_invisible(&declared))
        return (blitref_box){0};
    const blitref_box box = blitref_quad_box(&m->list, quad);
    return blitref_box_empty(m->scope.box) ? box : blitref_box_intersect(box, m->scope.box);
}

/* Keeps the largest, so that the time stays in step with the number of quads. */
static void offer_cover(blitref_moment *m, size_t index) {
    const blitref_box *boxes = m->plan.boxes;
    size_t at = m->cover_count;
    m->cover_count += at < BLITREF_MAX_COVERS;
    for (; at > 0 && blitref_box_area(boxes[m->covers[at - 1]]) < blitref_box_area(boxes[index]); at--)
        if (at < BLITREF_MAX_COVERS)
            m->covers[at] = m->covers[at - 1];
    if (at < BLITREF_MAX_COVERS)
        m->covers[at] = index;
}

/* A narrower result tells of covered draws too, and under Direct3D's rules they can leave depth behind. */
static blitref_status find_covers(blitref_moment *m, blitref_error *err) {
    m->cover_count = 0;
    if (m->scope.poses || !blitref_box_empty(m->scope.box) || m->scene->desc.api)
        return BLITREF_OK;
    const blitref_box canvas = {0, 0, m->list.width, m->list.height};
    BLITREF_TRY(blitref_plan_fill(&m->plan, &m->list, canvas, false, err));
    for (size_t i = 0; i < m->plan.count && !m->plan.uses_depth; i++)
        if (!blitref_box_empty(m->plan.boxes[i]) && m->plan.items[i].kind == BLITREF_BLEND_OVER &&
            m->plan.items[i].quad.color.a == 255)
            offer_cover(m, i);
    return BLITREF_OK;
}

bool blitref_moment_shows(const blitref_moment *m, size_t index, const blitref_quad *quad) {
    if (m->scope.poses)
        return m->marks[quad->element];
    const blitref_box box = blitref_moment_box(m, quad);
    if (blitref_box_empty(box))
        return false;
    for (const size_t *cover = m->covers; cover < m->covers + m->cover_count; cover++)
        if (*cover > index && blitref_box_contains(m->plan.boxes[*cover], box) &&
            blitref_hides(&m->plan.items[*cover], box))
            return false;
    return true;
}

static void mark(blitref_moment *m, uint32_t id) {
    for (; id && !(m->marks[id] & BLITREF_MARK_SHOWS); id = m->scene->elements[id - 1].desc.parent) {
        m->marks[id] |= BLITREF_MARK_SHOWS;
        m->marks[m->scene->elements[id - 1].desc.follows] |= BLITREF_MARK_LEADS;
    }
}

bool blitref_moment_is_missing(const blitref_moment *m, uint32_t id) {
    const blitref_scene *scene = m->scene;
    if (scene->elements[id - 1].desc.kind == BLITREF_ELEMENT_GROUP)
        return id == scene->element_count || scene->elements[id].desc.parent != id;
    return m->posed[id - 1].tilted && blitref_scene_motion(scene).tilt == BLITREF_TILT_HIDDEN;
}

blitref_status blitref_moment_set(blitref_moment *m, double t, blitref_error *err) {
    const size_t count = m->scene->element_count;
    m->posed = m->posed ? m->posed : calloc(count + 1, sizeof *m->posed);
    m->marks = m->marks ? m->marks : malloc(count + 1);
    if (!m->posed || !m->marks)
        return blitref_fail_memory(err);
    m->t = t;
    BLITREF_TRY(blitref_scene_pose(m->scene, t, m->posed, err));
    const blitref_draw_list spare = m->before;
    m->before = m->list;
    m->list = spare;
    BLITREF_TRY(blitref_scene_draw_list(m->scene, t, &m->list, err));
    m->frozen = m->before.count == m->list.count;
    for (size_t i = 0; m->frozen && i < m->list.count; i++)
        m->frozen = blitref_quad_equal(&m->before.quads[i], &m->list.quads[i]);
    if (!m->frozen)
        BLITREF_TRY(find_covers(m, err));
    memset(m->marks, 0, count + 1);
    m->marks[0] = BLITREF_MARK_SHOWS;
    for (uint32_t id = 1; id <= count; id++) {
        const uint32_t parent = m->scene->elements[id - 1].desc.parent;
        if (m->scope.poses && (!m->scope.element || m->scope.element == id || (parent && m->marks[parent])))
            m->marks[id] = BLITREF_MARK_SHOWS;
        else if (!m->scope.poses && blitref_moment_is_missing(m, id) && m->posed[id - 1].color.a > 0)
            mark(m, id);
    }
    for (size_t i = 0; !m->scope.poses && i < m->list.count; i++)
        if (blitref_moment_shows(m, i, &m->list.quads[i]))
            mark(m, m->list.quads[i].element);
    return BLITREF_OK;
}

void blitref_moment_free(blitref_moment *m) {
    free(m->posed);
    free(m->marks);
    blitref_plan_free(&m->plan);
    blitref_draw_list_free(&m->list);
    blitref_draw_list_free(&m->before);
    blitref_draw_list_free(&m->rival);
}
