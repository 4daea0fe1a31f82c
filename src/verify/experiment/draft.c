#include "verify/experiment/draft.h"

#include "base/image.h"
#include "raster/state.h"
#include "raster/texture.h"
#include "scene/scene.h"

#include <stdlib.h>
#include <string.h>

enum { LAST_STAGE = 7 };

blitref_status blitref_draft_create(blitref_draft *draft, const blitref_scene *scene,
                                    blitref_wardrobe *wardrobe, blitref_error *err) {
    const blitref_scene_desc *desc = &scene->desc;
    const uint32_t end = (uint32_t)scene->element_count + 1;
    *draft = (blitref_draft){
        .scene = scene,
        .wardrobe = wardrobe,
        .canvas = {desc->width, desc->height, desc->background, desc->target_alpha, desc->arithmetic},
        .end = end,
        .family_ends = calloc(end, sizeof *draft->family_ends),
        .actors = calloc(end, sizeof *draft->actors),
        .saved = calloc(end, sizeof *draft->saved),
    };
    if (!draft->family_ends || !draft->actors || !draft->saved)
        return blitref_fail_memory(err);
    BLITREF_TRY(blitref_box_index_create(&draft->index, end, desc->width, desc->height, err));
    draft->actors[0].passed_color = blitref_range_of((blitref_color){255, 255, 255, 255});
    uint32_t *ends = draft->family_ends;
    for (uint32_t id = end - 1; id > 0; id--) {
        const blitref_element_desc *element = &scene->elements[id - 1].desc;
        ends[id] = ends[id] ? ends[id] : id + 1;
        ends[element->parent] = ends[element->parent] ? ends[element->parent] : ends[id];
        draft->moving_count += element->key_count > 1;
        draft->has_followers |= element->follows != 0;
    }
    return BLITREF_OK;
}

void blitref_draft_free(blitref_draft *draft) {
    free(draft->family_ends);
    free(draft->actors);
    blitref_box_index_free(&draft->index);
    free(draft->saved);
}

static blitref_family family_of(const blitref_draft *draft, uint32_t id) {
    return (blitref_family){id, draft->family_ends[id]};
}

bool blitref_draft_moves(const blitref_draft *draft, uint32_t id) {
    if (id == 0)
        return draft->moving_count > 0;
    for (uint32_t member = id; member < draft->family_ends[id]; member++)
        if (draft->scene->elements[member - 1].desc.key_count > 1)
            return true;
    return false;
}

bool blitref_subject_holds(const blitref_draft *draft, blitref_subject subject, uint32_t id) {
    const blitref_element_desc *element = &draft->scene->elements[id - 1].desc;
    switch (subject.reach) {
    case BLITREF_REACH_ELEMENT:
        return id >= subject.id && id < draft->family_ends[subject.id];
    case BLITREF_REACH_ALL:
        return true;
    case BLITREF_REACH_SPRITE:
        return element->sprite == subject.id;
    default:
        return element->kind != BLITREF_ELEMENT_GROUP &&
               blitref_blend_classify(&element->state.blend) ==
                   (subject.reach == BLITREF_REACH_ADDITIVE ? BLITREF_BLEND_ADD : BLITREF_BLEND_OVER);
    }
}

/* The colour of an element's own keys, with the fraction that the reference drops and a port may keep. A
 * whole value between keys may come out a hair less in floats, and so one less when it is cut. */
static blitref_range own_color(const blitref_element_desc *element, const blitref_posed *posed) {
    const blitref_range color = blitref_range_of(posed->pose.color);
    const size_t reached = blitref_keys_reached(element->keys, element->key_count, posed->t);
    if (reached == 0 || reached == element->key_count || element->keys[reached - 1].t == posed->t)
        return color;
    const blitref_key *from = &element->keys[reached - 1];
    const blitref_lanes start = blitref_lanes_of(from->pose.color);
    const blitref_lanes rise = blitref_lanes_of(from[1].pose.color) - start;
    const blitref_lanes exact = start + rise * (float)((posed->t - from->t) / (from[1].t - from->t));
    const blitref_lanes moves = blitref_lanes_min(blitref_lanes_abs(rise), blitref_lanes_all(1));
    const blitref_whole_lanes whole = blitref_lanes_abs(exact - color.low) < 0.001F;
    return (blitref_range){blitref_lanes_pick(whole, blitref_lanes_saturate(color.low - moves), color.low),
                           blitref_lanes_pick(whole, color.high, blitref_lanes_saturate(color.high + moves))};
}

static void index_actor(blitref_draft *draft, uint32_t id) {
    blitref_box_index_put(&draft->index, id, draft->actors[id].layer.box);
}

static void place_actor(void *context, const blitref_posed *posed, const blitref_quad *quad) {
    blitref_draft *draft = context;
    const uint32_t id = quad->element;
    const blitref_element_desc *element = &draft->scene->elements[id - 1].desc;
    blitref_actor *actor = &draft->actors[id];
    blitref_layer *layer = &actor->layer;
    actor->pose = posed->pose;
    actor->t = posed->t;
    actor->rank = id;
    actor->passed_color =
        blitref_modulate_range(own_color(element, posed), draft->actors[element->parent].passed_color);
    layer->quad = *quad;
    layer->color = actor->passed_color;
    layer->tap_shift = 0;
    if (element->kind == BLITREF_ELEMENT_GROUP)
        return;
    const blitref_drawing drawing = {&layer->quad, &actor->rank, &layer->tap_shift, draft->wardrobe};
    for (size_t i = 0; i < draft->mistake_count; i++) {
        const blitref_mistake *mistake = draft->by_kind[i];
        if (mistake->form->quad && blitref_subject_holds(draft, mistake->subject, id))
            mistake->form->quad(mistake, &drawing);
    }
    if (!blitref_color_equal(layer->quad.color, quad->color)) {
        const blitref_lanes play = layer->color.high - layer->color.low;
        layer->color = blitref_range_widen(blitref_range_of(layer->quad.color), play + 1);
    }
    draft->unplaceable |= !blitref_layer_prepare(layer, &draft->canvas);
    index_actor(draft, id);
}

typedef struct pose_edit {
    const blitref_draft *draft;
    const blitref_mistake *mistake;
} pose_edit;

static bool in_class(void *context, uint32_t id) {
    const pose_edit *edit = context;
    return blitref_subject_holds(edit->draft, edit->mistake->subject, id);
}

static void alter_pose(void *context, uint32_t id, blitref_pose *pose, double pivot[2]) {
    const pose_edit *edit = context;
    const blitref_scene *scene = edit->draft->scene;
    const blitref_element_desc *element = &scene->elements[id - 1].desc;
    blitref_posing posing = {pose, NULL, element->width, element->height};
    posing.pivot = pivot;
    if (element->sprite) {
        const blitref_plane *plane = &scene->sprites[element->sprite - 1].texture->plain.plane;
        posing.width = plane->width;
        posing.height = plane->height;
    }
    edit->mistake->form->pose(edit->mistake, &posing);
}

/* A key by colour is taken from the palette that the other mistakes leave. */
static int32_t turn_of(const blitref_mistake *mistake) {
    return mistake->kind == BLITREF_CAUSE_KEY_BY_COLOR ? BLITREF_CAUSE_KINDS : (int32_t)mistake->kind;
}

static void sort_by_kind(blitref_draft *draft) {
    for (size_t i = 0; i < draft->mistake_count; i++) {
        size_t place = i;
        for (; place > 0 && turn_of(draft->by_kind[place - 1]) > turn_of(draft->mistakes[i]); place--)
            draft->by_kind[place] = draft->by_kind[place - 1];
        draft->by_kind[place] = draft->mistakes[i];
    }
}

static blitref_status place_family(blitref_draft *draft, blitref_family family, blitref_error *err) {
    blitref_edit edits[BLITREF_COUNT(draft->mistakes)];
    pose_edit contexts[BLITREF_COUNT(draft->mistakes)];
    for (size_t i = 0; i < draft->mistake_count; i++) {
        const blitref_mistake *mistake = draft->mistakes[i];
        contexts[i] = (pose_edit){draft, mistake};
        edits[i] = (blitref_edit){
            .element = mistake->subject.reach == BLITREF_REACH_ELEMENT ? mistake->subject.id : 0,
            .alter = mistake->form->pose ? alter_pose : NULL,
            .context = &contexts[i],
            .picks = mistake->subject.reach > BLITREF_REACH_ALL ? in_class : NULL};
        if (mistake->form->time)
            mistake->form->time(mistake, &edits[i]);
    }
    sort_by_kind(draft);
    const blitref_pose_visitor visitor = {family.first, family.end, place_actor, draft};
    return blitref_scene_visit(draft->scene, draft->t, edits, draft->mistake_count, &visitor, err);
}

/* Frame mistakes befall it in this order, whichever was found first. */
static size_t stage_of(const blitref_mistake *mistake) {
    static const blitref_cause_kind order[LAST_STAGE] = {
        BLITREF_CAUSE_LINEAR_LIGHT,  BLITREF_CAUSE_TINT,         BLITREF_CAUSE_16_BIT, BLITREF_CAUSE_GAMMA,
        BLITREF_CAUSE_LIMITED_RANGE, BLITREF_CAUSE_CHANNEL_SWAP, BLITREF_CAUSE_FLIP};
    size_t stage = mistake->form->flags & BLITREF_AFTER_CURVES ? LAST_STAGE : 0;
    while (stage < LAST_STAGE && order[stage] != mistake->kind)
        stage++;
    return stage;
}

static void set_display(blitref_draft *draft) {
    blitref_display_reset(&draft->display);
    for (size_t stage = 0; stage <= LAST_STAGE; stage++)
        for (size_t i = 0; i < draft->mistake_count; i++) {
            const blitref_mistake *mistake = draft->mistakes[i];
            if (mistake->form->frame && stage_of(mistake) == stage) {
                mistake->form->frame(mistake, &draft->display);
                draft->display.altered |= mistake->kind != BLITREF_CAUSE_LINEAR_LIGHT;
            }
        }
}

blitref_status blitref_draft_set(blitref_draft *draft, double t, const blitref_mistake *const *mistakes,
                                 size_t count, blitref_error *err) {
    draft->t = t;
    draft->unplaceable = false;
    draft->mistake_count = count;
    for (size_t i = 0; i < count; i++)
        draft->mistakes[i] = mistakes[i];
    set_display(draft);
    return place_family(draft, (blitref_family){1, draft->end}, err);
}

bool blitref_draft_changed(const blitref_draft *draft, uint32_t id) {
    if (id < draft->tried.first || id >= draft->tried.end)
        return false;
    const blitref_actor *now = &draft->actors[id];
    const blitref_actor *before = &draft->saved[id];
    if (blitref_box_empty(now->layer.box) && blitref_box_empty(before->layer.box))
        return false;
    return now->rank != before->rank || now->layer.tap_shift != before->layer.tap_shift ||
           !blitref_quad_equal(&now->layer.quad, &before->layer.quad);
}

blitref_box blitref_draft_try(blitref_draft *draft, const blitref_mistake *mistake) {
    draft->mistakes[draft->mistake_count++] = mistake;
    if (mistake->form->frame) {
        draft->tried = (blitref_family){0};
        set_display(draft);
        return draft->left = draft->entered = blitref_draft_frame(draft);
    }
    const bool one =
        mistake->subject.reach == BLITREF_REACH_ELEMENT && (mistake->form->quad || !draft->has_followers);
    const blitref_family family =
        one ? family_of(draft, mistake->subject.id) : (blitref_family){1, draft->end};
    draft->tried = family;
    memcpy(draft->saved + family.first, draft->actors + family.first,
           (family.end - family.first) * sizeof *draft->saved);
    /* Only the time can be refused, and that was accepted when it was set. */
    (void)place_family(draft, family, NULL);
    blitref_box left = {0}, entered = {0};
    for (uint32_t id = family.first; id < family.end; id++)
        if (blitref_draft_changed(draft, id)) {
            left = blitref_box_union(left, draft->saved[id].layer.box);
            entered = blitref_box_union(entered, draft->actors[id].layer.box);
        }
    draft->left = blitref_draft_shown(draft, left);
    draft->entered = blitref_draft_shown(draft, entered);
    return blitref_box_union(draft->left, draft->entered);
}

void blitref_draft_undo(blitref_draft *draft) {
    if (draft->mistakes[--draft->mistake_count]->form->frame)
        set_display(draft);
    for (uint32_t id = draft->tried.first; id < draft->tried.end; id++) {
        draft->actors[id] = draft->saved[id];
        index_actor(draft, id);
    }
    draft->tried = (blitref_family){0};
}

blitref_box blitref_draft_outline(const blitref_draft *draft, uint32_t id) {
    blitref_box outline = {0};
    for (uint32_t member = id; member < draft->family_ends[id]; member++) {
        const blitref_layer *layer = &draft->actors[member].layer;
        const bool transparent = layer->quad.color.a == 0;
        outline = blitref_box_union(outline, transparent ? blitref_quad_box(&draft->canvas, &layer->quad)
                                                         : layer->box);
    }
    return blitref_draft_shown(draft, outline);
}
