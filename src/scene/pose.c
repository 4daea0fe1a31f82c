#include "scene/pose.h"

#include "base/array.h"
#include "scene/scene.h"
#include "scene/transform.h"

#include <math.h>

/* Elements come with each group before its children, so the chain of ancestors is all that is kept. */
typedef struct walk {
    const blitref_scene *scene;
    const blitref_edit *edits;
    size_t edit_count;
    blitref_posed chain[BLITREF_MAX_NESTING + 1]; /* by depth; 0 is the canvas */
} walk;

static blitref_status start_walk(walk *w, const blitref_scene *scene, double t, const blitref_edit *edits,
                                 size_t edit_count, blitref_error *err) {
    if (!(fabs(t) <= BLITREF_MAX_TICK))
        return blitref_fail(err, BLITREF_ERR_LIMIT, "the time is %g; it must be within %d of 0", t,
                            BLITREF_MAX_TICK);
    w->scene = scene;
    w->edits = edits;
    w->edit_count = edit_count;
    w->chain[0] = (blitref_posed){.t = t, .transform = {.xx = 1, .yy = 1}, .color = {255, 255, 255, 255}};
    for (size_t i = 0; i < edit_count; i++)
        w->chain[0].t += edits[i].element ? 0 : edits[i].clock_shift;
    return BLITREF_OK;
}

static double wrap(double t, double period) {
    const double within = fmod(t, period);
    return within < 0 ? within + period : within;
}

static blitref_color multiply(blitref_color a, blitref_color b) {
    return (blitref_color){(uint8_t)(a.r * b.r / 255), (uint8_t)(a.g * b.g / 255), (uint8_t)(a.b * b.b / 255),
                           (uint8_t)(a.a * b.a / 255)};
}

static const blitref_posed *pose_next(walk *w, uint32_t id) {
    const blitref_element *element = &w->scene->elements[id - 1];
    const blitref_element_desc *desc = &element->desc;
    const blitref_posed *parent = &w->chain[element->depth - 1];
    blitref_posed *posed = &w->chain[element->depth];

    double t = parent->t, pivot[2] = {desc->pivot_x, desc->pivot_y};
    blitref_law law = NULL;
    for (size_t i = 0; i < w->edit_count; i++) {
        const blitref_edit *edit = &w->edits[i];
        t += edit->element == id ? edit->clock_shift : 0;
        law = edit->law && (!edit->element || edit->element == id) ? edit->law : law;
    }
    posed->t = desc->loop > 0 ? wrap(t, desc->loop) : t;
    posed->pose = blitref_keys_at(desc->keys, desc->key_count, posed->t, law);
    for (size_t i = 0; i < w->edit_count; i++) {
        const blitref_edit *edit = &w->edits[i];
        if (edit->alter && (!edit->element || edit->element == id))
            edit->alter(edit->context, id, &posed->pose, pivot);
    }
    const blitref_transform own = blitref_pose_transform(&posed->pose, pivot[0], pivot[1]);
    posed->transform = blitref_transform_compose(&parent->transform, &own);
    posed->color = multiply(parent->color, posed->pose.color);
    return posed;
}

blitref_status blitref_scene_pose_edited(const blitref_scene *scene, double t, const blitref_edit *edits,
                                         size_t edit_count, blitref_posed *posed, blitref_error *err) {
    walk w;
    BLITREF_TRY(start_walk(&w, scene, t, edits, edit_count, err));
    for (uint32_t id = 1; id <= scene->element_count; id++)
        posed[id - 1] = *pose_next(&w, id);
    return BLITREF_OK;
}

blitref_status blitref_scene_draw_list_edited(const blitref_scene *scene, double t, const blitref_edit *edits,
                                              size_t edit_count, blitref_draw_list *list,
                                              blitref_error *err) {
    walk w;
    list->count = 0;
    list->quads = list->capacity ? list->quads : NULL;
    BLITREF_TRY(start_walk(&w, scene, t, edits, edit_count, err));
    BLITREF_TRY(BLITREF_RESERVE(list->quads, list->capacity, scene->quad_count + 1, err));
    list->width = scene->desc.width;
    list->height = scene->desc.height;
    list->background = scene->desc.background;
    list->target_alpha = scene->desc.target_alpha;
    list->arithmetic = scene->desc.arithmetic;
    for (uint32_t id = 1; id <= scene->element_count; id++) {
        const blitref_posed *posed = pose_next(&w, id);
        const blitref_element_desc *desc = &scene->elements[id - 1].desc;
        if (desc->kind == BLITREF_ELEMENT_GROUP)
            continue;
        list->quads[list->count++] = (blitref_quad){
            /* NOLINT(clang-analyzer-core.NullDereference): reserved above */
            .texture = desc->sprite ? scene->sprites[desc->sprite - 1].texture : NULL,
            .width = desc->width,
            .height = desc->height,
            .transform = posed->transform,
            .color = posed->color,
            .z = desc->z,
            .element = id,
            .state = desc->state,
        };
        if (scene->elements[id - 1].withheld)
            list->quads[list->count - 1].state.alpha_test = BLITREF_COMPARE_NEVER;
    }
    return BLITREF_OK;
}

blitref_status blitref_scene_pose(const blitref_scene *scene, double t, blitref_posed *posed,
                                  blitref_error *err) {
    return blitref_scene_pose_edited(scene, t, NULL, 0, posed, err);
}

blitref_status blitref_scene_draw_list(const blitref_scene *scene, double t, blitref_draw_list *list,
                                       blitref_error *err) {
    return blitref_scene_draw_list_edited(scene, t, NULL, 0, list, err);
}
