#include "scene/recorded.h"

#include "base/box.h"
#include "scene/scene.h"

#include <math.h>

bool blitref_scene_is_recorded(const blitref_scene *scene) {
    return scene->recorder.draw_list != NULL;
}

static int64_t frame_at(const blitref_scene *scene, double t) {
    return (int64_t)fmin(fmax(t, 0), (double)scene->desc.length - 1);
}

bool blitref_recorded_is_void(const blitref_scene *scene, double t) {
    return scene->recorder.is_void && scene->recorder.is_void(scene->recorder.context, frame_at(scene, t));
}

bool blitref_recorded_other_reading(const blitref_scene *scene, double t, blitref_scene *view) {
    *view = *scene;
    return scene->recorder.other_reading &&
           scene->recorder.other_reading(scene->recorder.context, frame_at(scene, t), &view->desc.assume);
}

static blitref_box scaled(blitref_box box, double x, double y) {
    return blitref_box_between((int32_t)round(box.x * x), (int32_t)round(box.y * y),
                               (int32_t)round((box.x + box.width) * x),
                               (int32_t)round((box.y + box.height) * y));
}

blitref_status blitref_recorded_draw_list(const blitref_scene *scene, double t, blitref_draw_list *list,
                                          blitref_error *err) {
    BLITREF_TRY(scene->recorder.draw_list(scene->recorder.context, &scene->desc.assume, frame_at(scene, t),
                                          list, err));
    list->width = scene->desc.width;
    list->height = scene->desc.height;
    const blitref_transform root = blitref_scene_root(scene);
    for (size_t i = 0; scene->original && i < list->count; i++) {
        blitref_quad *quad = &list->quads[i];
        const blitref_transform own = quad->transform;
        quad->transform = (blitref_transform){root.xx * own.xx, root.xx * own.xy, root.xx * own.x,
                                              root.yy * own.yx, root.yy * own.yy, root.yy * own.y};
        quad->clip = scaled(quad->clip, root.xx, root.yy);
    }
    return BLITREF_OK;
}

/* A mesh stands where its first vertex does. */
static blitref_posed posed_of(const blitref_quad *quad, double t) {
    const blitref_transform *m = &quad->transform;
    const blitref_vertex first =
        quad->mesh.vertices ? quad->mesh.vertices[0]
                            : (blitref_vertex){.color = quad->shaded ? quad->corners[0] : quad->color};
    const double scale_x = hypot(m->xx, m->yx);
    const blitref_pose pose = {
        m->xx * first.x + m->xy * first.y + m->x,
        m->yx * first.x + m->yy * first.y + m->y,
        scale_x,
        quad->mesh.vertices || scale_x == 0 ? 1 : (m->xx * m->yy - m->xy * m->yx) / scale_x,
        atan2(m->yx, m->xx) * 180 / M_PI + 0.0,
        first.color};
    return (blitref_posed){.t = t, .pose = pose, .transform = *m, .color = first.color};
}

blitref_status blitref_recorded_pose(const blitref_scene *scene, double t, blitref_posed *posed,
                                     blitref_error *err) {
    blitref_draw_list list = {0};
    const blitref_status status = blitref_recorded_draw_list(scene, t, &list, err);
    memset(posed, 0, scene->element_count * sizeof *posed);
    for (size_t i = 0; status == BLITREF_OK && i < list.count; i++)
        posed[list.quads[i].element - 1] = posed_of(&list.quads[i], t);
    blitref_draw_list_free(&list);
    return status;
}

blitref_status blitref_recorded_caveats(const blitref_scene *scene, blitref_frames frames,
                                        const blitref_caveat_scope *scope, blitref_caveats *caveats,
                                        blitref_error *err) {
    frames = blitref_frames_resolve(scene, frames);
    const int64_t first = frame_at(scene, frames.first),
                  last = frame_at(scene, frames.first + (double)frames.count - 1);
    const blitref_scene_desc *own = scene->original ? &scene->original->desc : &scene->desc;
    const blitref_box box = scope && blitref_box_given(scope->box) && !scene->original
                                ? scope->box
                                : (blitref_box){0, 0, own->width, own->height};
    return scene->recorder.caveats(scene->recorder.context, &scene->desc.assume, first,
                                   scope && scope->poses ? 0 : last - first + 1, box, caveats, err);
}
