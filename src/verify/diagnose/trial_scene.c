#include "verify/diagnose/trial_scene.h"

#include "base/image.h"
#include "raster/state.h"
#include "raster/texture.h"
#include "scene/recorded.h"
#include "scene/scene.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LAST_STAGE = 7 };

blitref_status blitref_trial_scene_create(blitref_trial_scene *trial_scene, const blitref_scene *scene,
                                          blitref_texture_cache *texture_cache, blitref_error *err) {
    const blitref_scene_desc *desc = &scene->desc;
    const uint32_t end = (uint32_t)scene->element_count + 1;
    *trial_scene = (blitref_trial_scene){
        .scene = scene,
        .texture_cache = texture_cache,
        .canvas = {desc->width, desc->height, desc->background, desc->target_alpha, desc->arithmetic},
        .end = end,
        .recorded = blitref_scene_is_recorded(scene),
        .list_time = NAN,
        .family_ends = calloc(end, sizeof *trial_scene->family_ends),
        .trial_elements = calloc(end, sizeof *trial_scene->trial_elements),
        .saved = calloc(end, sizeof *trial_scene->saved),
        .meshes = calloc(2 * (size_t)end, sizeof *trial_scene->meshes),
    };
    if (!trial_scene->family_ends || !trial_scene->trial_elements || !trial_scene->saved ||
        !trial_scene->meshes)
        return blitref_fail_memory(err);
    BLITREF_TRY(blitref_box_index_create(&trial_scene->index, end, desc->width, desc->height, err));
    trial_scene->trial_elements[0].passed_color = blitref_range_of((blitref_color){255, 255, 255, 255});
    uint32_t *ends = trial_scene->family_ends;
    for (uint32_t id = end - 1; id > 0; id--) {
        const blitref_element_desc *element = &scene->elements[id - 1].desc;
        ends[id] = ends[id] ? ends[id] : id + 1;
        ends[element->parent] = ends[element->parent] ? ends[element->parent] : ends[id];
        trial_scene->trial_elements[id].sprite = element->sprite;
        trial_scene->trial_elements[id].blend =
            element->kind == BLITREF_ELEMENT_GROUP || trial_scene->recorded
                ? BLITREF_BLEND_OTHER
                : blitref_blend_classify(&element->state.blend);
        trial_scene->moving_count += element->key_count > 1;
        trial_scene->has_followers |= element->follows != 0;
    }
    return BLITREF_OK;
}

void blitref_trial_scene_free(blitref_trial_scene *trial_scene) {
    free(trial_scene->family_ends);
    free(trial_scene->trial_elements);
    blitref_box_index_free(&trial_scene->index);
    free(trial_scene->saved);
    for (size_t i = 0; trial_scene->meshes && i < 2 * (size_t)trial_scene->end; i++)
        free(trial_scene->meshes[i].vertices);
    free(trial_scene->meshes);
    blitref_draw_list_free(&trial_scene->list);
}

static blitref_family family_of(const blitref_trial_scene *trial_scene, uint32_t id) {
    return (blitref_family){id, trial_scene->family_ends[id]};
}

bool blitref_trial_scene_moves(const blitref_trial_scene *trial_scene, uint32_t id) {
    if (id == 0)
        return trial_scene->moving_count > 0;
    for (uint32_t member = id; member < trial_scene->family_ends[id]; member++)
        if (trial_scene->scene->elements[member - 1].desc.key_count > 1)
            return true;
    return false;
}

static const blitref_texture *picture_of(const blitref_scene *scene, uint32_t sprite) {
    const blitref_sprite *own = &scene->sprites[sprite - 1];
    return own->atlas ? own->atlas : own->texture;
}

bool blitref_subject_holds(const blitref_trial_scene *trial_scene, blitref_subject subject, uint32_t id) {
    const blitref_trial_element *own = &trial_scene->trial_elements[id];
    switch (subject.reach) {
    case BLITREF_REACH_ELEMENT:
        return id >= subject.id && id < trial_scene->family_ends[subject.id];
    case BLITREF_REACH_ALL:
        return true;
    case BLITREF_REACH_SPRITE:
        return own->sprite == subject.id;
    case BLITREF_REACH_ATLAS:
        return own->sprite &&
               picture_of(trial_scene->scene, own->sprite) == picture_of(trial_scene->scene, subject.id);
    default:
        return own->blend ==
               (subject.reach == BLITREF_REACH_ADDITIVE ? BLITREF_BLEND_ADD : BLITREF_BLEND_OVER);
    }
}

/* The colour of an element's own keys, with the fraction that the reference drops and a port may keep. A
 * whole value between keys may come out a hair less in floats, and so one less when it is cut. */
static blitref_range own_color(const blitref_scene *scene, uint32_t id, const blitref_posed *posed) {
    const blitref_range color = blitref_range_of(posed->pose.color);
    if (scene->elements[id - 1].desc.key_count < 2)
        return color;
    double exact[4];
    blitref_scene_exact_color(scene, id, posed->t, exact);
    blitref_lanes moves = {0};
    blitref_whole_lanes whole = {0};
    for (int32_t i = 0; i < 4; i++) {
        moves[i] = isnan(exact[i]) ? 0.0F : 1.0F;
        whole[i] = -(fabs(exact[i] - (double)color.low[i]) < 0.001);
    }
    return (blitref_range){blitref_lanes_pick(whole, blitref_lanes_saturate(color.low - moves), color.low),
                           blitref_lanes_pick(whole, color.high, blitref_lanes_saturate(color.high + moves))};
}

static void index_trial_element(blitref_trial_scene *trial_scene, uint32_t id) {
    blitref_box_index_put(&trial_scene->index, id, trial_scene->trial_elements[id].layer.box);
}

/* From the element before it, which is placed already. */
static blitref_glyph_run run_of(const blitref_trial_scene *trial_scene, uint32_t before,
                                const blitref_quad *quad) {
    const blitref_element *elements = trial_scene->scene->elements;
    const blitref_transform *t = &quad->transform;
    const blitref_size size = blitref_quad_size(quad);
    blitref_glyph_run run = {0, 0, t->x, t->x + t->xx * size.width, t->y, t->y + t->yy * size.height};
    if (!quad->texture || t->xy != 0 || t->yx != 0)
        return (blitref_glyph_run){0};
    const blitref_glyph_run *last = &trial_scene->trial_elements[before].run;
    const double height = last->bottom - last->top, gap = run.left - last->right;
    if (before && elements[before - 1].desc.parent == elements[quad->element - 1].desc.parent &&
        run.left > last->left && gap < 2 * height && run.top < last->bottom && last->top < run.bottom) {
        run.sprites = last->sprites + 1;
        run.spaces = last->spaces + (gap > height / 5);
    }
    return run;
}

/* The element has its place, its sprite and its colour. */
static void edit_layer(blitref_trial_scene *trial_scene, const blitref_quad *quad) {
    const uint32_t id = quad->element;
    blitref_trial_element *element = &trial_scene->trial_elements[id];
    blitref_layer *layer = &element->layer;
    const blitref_color color = layer->quad.color;
    const blitref_drawing drawing = {&layer->quad, element, trial_scene};
    for (size_t i = 0; i < trial_scene->mistake_count; i++) {
        const blitref_mistake *mistake = trial_scene->by_kind[i];
        if (mistake->form->quad && blitref_subject_holds(trial_scene, mistake->subject, id) &&
            !blitref_quad_is_unknown(quad))
            mistake->form->quad(mistake, &drawing);
    }
    if (!blitref_color_equal(layer->quad.color, color)) {
        const blitref_lanes play = layer->color.high - layer->color.low;
        layer->color = blitref_range_widen(blitref_range_of(layer->quad.color), play + 1);
    }
    if (blitref_quad_has_source(&layer->quad))
        element->extras.atlas = NULL;
    trial_scene->unplaceable |= !blitref_layer_prepare(layer, &trial_scene->canvas);
    blitref_conventions_prepare(layer, &element->extras, trial_scene->conventions, &trial_scene->canvas);
    for (size_t i = 0; i < 2 && element->extras.conventions & BLITREF_CAUSE_BIT(BLITREF_CAUSE_COLOR_PROFILE);
         i++)
        element->extras.profiled[i] = blitref_texture_cache_alter(
            trial_scene->texture_cache, i ? element->extras.atlas : layer->quad.texture,
            BLITREF_ALTER_PROFILE, NULL);
    index_trial_element(trial_scene, id);
}

static void reset_element(blitref_trial_element *element, const blitref_quad *quad, double place) {
    element->rank = element->place = place;
    element->twice = false;
    element->extras = (blitref_layer_extras){0};
    element->layer.quad = *quad;
    element->layer.color = element->passed_color;
    element->layer.tap_shift = 0;
}

static void place_posed(void *context, const blitref_posed *posed, const blitref_quad *quad) {
    blitref_trial_scene *trial_scene = context;
    const uint32_t id = quad->element;
    const blitref_element_desc *element = &trial_scene->scene->elements[id - 1].desc;
    blitref_trial_element *own = &trial_scene->trial_elements[id];
    own->pose = posed->pose;
    own->t = posed->t;
    own->sprite = posed->sprite;
    own->passed_color = blitref_modulate_range(own_color(trial_scene->scene, id, posed),
                                               trial_scene->trial_elements[element->parent].passed_color);
    reset_element(own, quad, id);
    if (element->kind == BLITREF_ELEMENT_GROUP)
        return;
    if (posed->sprite) {
        const blitref_sprite *sprite = &trial_scene->scene->sprites[posed->sprite - 1];
        own->extras = (blitref_layer_extras){sprite->atlas, sprite->atlas_x, sprite->atlas_y};
    }
    own->run = run_of(trial_scene, id - 1, quad);
    edit_layer(trial_scene, quad);
}

/* Of a pose a recorded draw has only the colour. */
static void place_recorded(blitref_trial_scene *trial_scene, uint32_t id) {
    blitref_trial_element *own = &trial_scene->trial_elements[id];
    if (own->place == 0)
        return;
    const blitref_quad *quad = &trial_scene->list.quads[(size_t)own->place - 1];
    own->pose = blitref_pose_default();
    own->pose.color = quad->color;
    for (size_t i = 0; i < trial_scene->mistake_count && !blitref_quad_is_unknown(quad); i++) {
        const blitref_mistake *mistake = trial_scene->mistakes[i];
        if (mistake->form->pose && blitref_subject_holds(trial_scene, mistake->subject, id))
            mistake->form->pose(mistake, &(blitref_posing){&own->pose, (double[2]){0}});
    }
    own->passed_color = blitref_range_near(own->pose.color, quad->rounded_color);
    reset_element(own, quad, own->place);
    own->layer.quad.color = own->pose.color;
    blitref_state_resolve(&own->layer.quad.state, quad->texture);
    edit_layer(trial_scene, quad);
}

/* Altered textures are known by the address of the original, which lives only as long as its list. */
static blitref_status load_recorded(blitref_trial_scene *trial_scene, blitref_error *err) {
    blitref_draw_list *list = &trial_scene->list;
    blitref_trial_element *elements = trial_scene->trial_elements;
    for (uint32_t id = 1; id < trial_scene->end; id++)
        if (elements[id].place != 0) {
            elements[id] = (blitref_trial_element){.blend = BLITREF_BLEND_OTHER};
            index_trial_element(trial_scene, id);
        }
    blitref_texture_cache_free(trial_scene->texture_cache);
    trial_scene->list_time = NAN;
    BLITREF_TRY(blitref_scene_draw_list(trial_scene->scene, trial_scene->t, list, err));
    trial_scene->list_time = trial_scene->t;
    trial_scene->canvas = (blitref_draw_list){list->width,
                                              list->height,
                                              list->background,
                                              list->target_alpha,
                                              list->arithmetic,
                                              .bits = list->bits,
                                              .rounded_background = list->rounded_background};
    trial_scene->has_unknown_draw = false;
    for (size_t i = 0; i < list->count; i++) {
        const blitref_quad *quad = &list->quads[i];
        trial_scene->has_unknown_draw |= blitref_quad_is_unknown(quad);
        blitref_trial_element *own = &elements[quad->element];
        size_t same = i;
        while (quad->texture && same > 0 && list->quads[same - 1].texture != quad->texture)
            same--;
        own->place = (double)i + 1;
        own->sprite = !quad->texture ? 0
                      : same         ? elements[list->quads[same - 1].element].sprite
                                     : quad->element;
        own->blend = blitref_blend_classify(&quad->state.blend);
        own->run = run_of(trial_scene, i ? quad[-1].element : 0, quad);
    }
    return BLITREF_OK;
}

typedef struct pose_edit {
    const blitref_trial_scene *trial_scene;
    const blitref_mistake *mistake;
} pose_edit;

static bool in_class(void *context, uint32_t id) {
    const pose_edit *edit = context;
    return blitref_subject_holds(edit->trial_scene, edit->mistake->subject, id);
}

static void alter_pose(void *context, uint32_t id, blitref_pose *pose, double pivot[2]) {
    const pose_edit *edit = context;
    const blitref_scene *scene = edit->trial_scene->scene;
    const blitref_element_desc *element = &scene->elements[id - 1].desc;
    blitref_posing posing = {pose, NULL, element->width, element->height};
    posing.pivot = pivot;
    if (element->sprite) {
        posing.width = scene->sprites[element->sprite - 1].box.width;
        posing.height = scene->sprites[element->sprite - 1].box.height;
    }
    edit->mistake->form->pose(edit->mistake, &posing);
}

/* A key by colour is taken from the palette that the other mistakes leave. */
static int32_t turn_of(const blitref_mistake *mistake) {
    return mistake->kind == BLITREF_CAUSE_KEY_BY_COLOR ? BLITREF_CAUSE_KINDS : (int32_t)mistake->kind;
}

static void sort_by_kind(blitref_trial_scene *trial_scene) {
    for (size_t i = 0; i < trial_scene->mistake_count; i++) {
        size_t place = i;
        for (; place > 0 && turn_of(trial_scene->by_kind[place - 1]) > turn_of(trial_scene->mistakes[i]);
             place--)
            trial_scene->by_kind[place] = trial_scene->by_kind[place - 1];
        trial_scene->by_kind[place] = trial_scene->mistakes[i];
    }
}

static blitref_status place_family(blitref_trial_scene *trial_scene, blitref_family family,
                                   blitref_error *err) {
    trial_scene->work += 6 * (int64_t)(family.end - family.first);
    sort_by_kind(trial_scene);
    for (uint32_t id = family.first; trial_scene->recorded && id < family.end; id++)
        place_recorded(trial_scene, id);
    if (trial_scene->recorded)
        return BLITREF_OK;
    blitref_edit edits[BLITREF_COUNT(trial_scene->mistakes)];
    pose_edit contexts[BLITREF_COUNT(trial_scene->mistakes)];
    for (size_t i = 0; i < trial_scene->mistake_count; i++) {
        const blitref_mistake *mistake = trial_scene->mistakes[i];
        contexts[i] = (pose_edit){trial_scene, mistake};
        edits[i] = (blitref_edit){
            .element = mistake->subject.reach == BLITREF_REACH_ELEMENT ? mistake->subject.id : 0,
            .alter = mistake->form->pose ? alter_pose : NULL,
            .context = &contexts[i],
            .picks = mistake->subject.reach > BLITREF_REACH_ALL ? in_class : NULL};
        if (mistake->form->time)
            mistake->form->time(mistake, &edits[i]);
        if (mistake->form->keys)
            mistake->form->keys(mistake, &edits[i]);
    }
    const blitref_pose_visitor visitor = {family.first, family.end, place_posed, trial_scene};
    return blitref_scene_visit(trial_scene->scene, trial_scene->t, edits, trial_scene->mistake_count,
                               &visitor, err);
}

/* Frame mistakes affect it in this order, whichever was found first. */
static size_t stage_of(const blitref_mistake *mistake) {
    static const blitref_cause_kind order[LAST_STAGE] = {
        BLITREF_CAUSE_LINEAR_LIGHT,  BLITREF_CAUSE_TINT,         BLITREF_CAUSE_16_BIT, BLITREF_CAUSE_GAMMA,
        BLITREF_CAUSE_LIMITED_RANGE, BLITREF_CAUSE_CHANNEL_SWAP, BLITREF_CAUSE_FLIP};
    size_t stage = mistake->form->flags & BLITREF_AFTER_CURVES ? LAST_STAGE : 0;
    while (stage < LAST_STAGE && order[stage] != mistake->kind)
        stage++;
    return stage;
}

static void set_display(blitref_trial_scene *trial_scene) {
    blitref_display_reset(&trial_scene->display);
    for (size_t stage = 0; stage <= LAST_STAGE; stage++)
        for (size_t i = 0; i < trial_scene->mistake_count; i++) {
            const blitref_mistake *mistake = trial_scene->mistakes[i];
            if (mistake->form->frame && stage_of(mistake) == stage) {
                mistake->form->frame(mistake, &trial_scene->display);
                trial_scene->display.altered |=
                    mistake->kind != BLITREF_CAUSE_LINEAR_LIGHT && mistake->kind != BLITREF_CAUSE_BACKGROUND;
            }
        }
    const blitref_color declared =
        trial_scene->recorded ? trial_scene->list.background : trial_scene->scene->desc.background;
    trial_scene->canvas.background =
        trial_scene->display.clears_otherwise ? trial_scene->display.background : declared;
    trial_scene->canvas.background.a = declared.a;
}

blitref_status blitref_trial_scene_set(blitref_trial_scene *trial_scene, double t,
                                       const blitref_mistake *const *mistakes, size_t count,
                                       blitref_error *err) {
    trial_scene->t = t;
    trial_scene->unplaceable = false;
    trial_scene->mistake_count = 0;
    trial_scene->conventions = trial_scene->accepted | trial_scene->assumed;
    for (size_t i = 0; i < count; i++)
        if (blitref_cause_is_convention(mistakes[i]->kind))
            trial_scene->conventions |= BLITREF_CAUSE_BIT(mistakes[i]->kind);
        else
            trial_scene->mistakes[trial_scene->mistake_count++] = mistakes[i];
    if (trial_scene->recorded && t != trial_scene->list_time)
        BLITREF_TRY(load_recorded(trial_scene, err));
    set_display(trial_scene);
    return place_family(trial_scene, (blitref_family){1, trial_scene->end}, err);
}

bool blitref_trial_scene_changed(const blitref_trial_scene *trial_scene, uint32_t id) {
    if (id < trial_scene->tried.first || id >= trial_scene->tried.end)
        return false;
    const blitref_trial_element *now = &trial_scene->trial_elements[id];
    const blitref_trial_element *before = &trial_scene->saved[id];
    if (blitref_box_empty(now->layer.box) && blitref_box_empty(before->layer.box))
        return false;
    return now->rank != before->rank || now->twice != before->twice ||
           now->extras.kernel != before->extras.kernel || now->layer.tap_shift != before->layer.tap_shift ||
           !blitref_quad_equal(&now->layer.quad, &before->layer.quad);
}

blitref_box blitref_trial_scene_try(blitref_trial_scene *trial_scene, const blitref_mistake *mistake) {
    trial_scene->mistakes[trial_scene->mistake_count++] = mistake;
    if (mistake->form->frame) {
        trial_scene->tried = (blitref_family){0};
        set_display(trial_scene);
        return trial_scene->left = trial_scene->entered = blitref_trial_scene_frame(trial_scene);
    }
    const bool one = mistake->subject.reach == BLITREF_REACH_ELEMENT &&
                     (mistake->form->quad || !trial_scene->has_followers);
    const blitref_family family =
        one ? family_of(trial_scene, mistake->subject.id) : (blitref_family){1, trial_scene->end};
    trial_scene->tried = family;
    memcpy(trial_scene->saved + family.first, trial_scene->trial_elements + family.first,
           (family.end - family.first) * sizeof *trial_scene->saved);
    /* Only the time can be refused, and that was accepted when it was set. */
    (void)place_family(trial_scene, family, NULL);
    blitref_box left = {0}, entered = {0};
    for (uint32_t id = family.first; id < family.end; id++)
        if (blitref_trial_scene_changed(trial_scene, id)) {
            left = blitref_box_union(left, trial_scene->saved[id].layer.box);
            entered = blitref_box_union(entered, trial_scene->trial_elements[id].layer.box);
        }
    trial_scene->left = blitref_trial_scene_shown(trial_scene, left);
    trial_scene->entered = blitref_trial_scene_shown(trial_scene, entered);
    return blitref_box_union(trial_scene->left, trial_scene->entered);
}

void blitref_trial_scene_undo(blitref_trial_scene *trial_scene) {
    if (trial_scene->mistakes[--trial_scene->mistake_count]->form->frame)
        set_display(trial_scene);
    for (uint32_t id = trial_scene->tried.first; id < trial_scene->tried.end; id++) {
        trial_scene->trial_elements[id] = trial_scene->saved[id];
        index_trial_element(trial_scene, id);
    }
    trial_scene->tried = (blitref_family){0};
}

blitref_box blitref_trial_scene_outline(const blitref_trial_scene *trial_scene, uint32_t id) {
    blitref_box outline = {0};
    for (uint32_t member = id; member < trial_scene->family_ends[id]; member++) {
        const blitref_layer *layer = &trial_scene->trial_elements[member].layer;
        const bool transparent = layer->quad.color.a == 0;
        outline = blitref_box_union(
            outline, transparent ? blitref_quad_box(&trial_scene->canvas, &layer->quad) : layer->box);
    }
    return blitref_trial_scene_shown(trial_scene, outline);
}

blitref_box blitref_trial_scene_withheld(const blitref_trial_scene *trial_scene) {
    blitref_box box = {0};
    for (uint32_t id = 1; id < trial_scene->end; id++)
        if (trial_scene->scene->elements[id - 1].withheld)
            box = blitref_box_union(box, blitref_trial_scene_outline(trial_scene, id));
    return box;
}
