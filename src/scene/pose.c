#include "scene/pose.h"

#include "base/array.h"
#include "scene/clock.h"
#include "scene/parts.h"
#include "scene/quad.h"
#include "scene/scene.h"
#include "scene/transform.h"

#include <math.h>

/* An element as its children see it. */
typedef struct level {
    blitref_posed posed;
    double elapsed; /* the scene's time, after shifts and loops */
    const blitref_clock *clock;
    uint32_t ignored_fields; /* these two as in blitref_edit */
    bool stretches_slices;
} level;

/* Elements come with each group before its children, so the chain of ancestors is all that is kept. */
typedef struct walk {
    const blitref_scene *scene;
    const blitref_edit *edits;
    size_t edit_count;
    blitref_way way;
    double eye_distance;                  /* for an element that states no perspective */
    level chain[BLITREF_MAX_NESTING + 1]; /* by depth; 0 is the canvas */
} walk;

static blitref_status start_walk(walk *w, const blitref_scene *scene, double t, const blitref_edit *edits,
                                 size_t edit_count, blitref_error *err) {
    if (!(fabs(t) <= BLITREF_MAX_TICK))
        return blitref_fail(err, BLITREF_ERR_LIMIT, "the time is %g; it must be within %d of 0", t,
                            BLITREF_MAX_TICK);
    w->scene = scene;
    w->edits = edits;
    w->edit_count = edit_count;
    const blitref_game_motion motion = blitref_scene_motion(scene);
    w->way = (blitref_way){.floats = scene->desc.interpolation == BLITREF_INTERPOLATE_FLOAT,
                           .held_channels = motion.held_channels,
                           .shortest_turn = motion.shortest_turn};
    w->eye_distance =
        motion.tilt == BLITREF_TILT_PERSPECTIVE ? (scene->original ? scene->original : scene)->desc.width : 0;
    w->chain[0] = (level){
        {.transform = blitref_scene_root(scene), .color = {255, 255, 255, 255}}, t, &scene->desc.clock};
    for (size_t i = 0; i < edit_count; i++)
        w->chain[0].elapsed += edits[i].element || edits[i].picks ? 0 : edits[i].clock_shift;
    return BLITREF_OK;
}

static blitref_color multiply(blitref_color a, blitref_color b) {
    return (blitref_color){(uint8_t)(a.r * b.r / 255), (uint8_t)(a.g * b.g / 255), (uint8_t)(a.b * b.b / 255),
                           (uint8_t)(a.a * b.a / 255)};
}

static bool reaches(const blitref_edit *edit, uint32_t id) {
    return edit->picks ? edit->picks(edit->context, id) : !edit->element || edit->element == id;
}

/* Sets the times of `own`, and gives what the element's keys say then. */
static blitref_key key_now(const walk *w, uint32_t id, const level *parent, level *own) {
    const blitref_element_desc *desc = &w->scene->elements[id - 1].desc;
    double t = parent->elapsed;
    blitref_way way = w->way;
    own->ignored_fields = 0;
    own->stretches_slices = false;
    for (size_t i = 0; i < w->edit_count; i++) {
        const blitref_edit *edit = &w->edits[i];
        if (!reaches(edit, id))
            continue;
        /* The shift of every element is in the root's time already. */
        t += edit->element || edit->picks ? edit->clock_shift : 0;
        way.law = edit->law ? edit->law : way.law;
        own->ignored_fields |= edit->ignored_fields;
        own->stretches_slices |= edit->stretches_slices;
    }
    own->elapsed = desc->loop > 0 ? blitref_wrap(t, desc->loop) : t;
    own->clock = desc->clock.end > 0 ? &desc->clock : parent->clock;
    own->posed.t = parent->clock->end > 0 ? w->scene->game->read_clock(&w->scene->desc, parent->clock,
                                                                       desc->on_loop_clock, own->elapsed)
                                          : own->elapsed;
    way.period = desc->on_loop_clock ? blitref_clock_period(parent->clock) : 0;
    const blitref_tracks *tracks = &w->scene->elements[id - 1].tracks;
    if (tracks->count)
        return blitref_tracks_at(tracks, own->posed.t, &way);
    return blitref_key_at(desc->keys, desc->key_count, own->posed.t, &way);
}

static void ignore_fields(uint32_t fields, blitref_key *key) {
    key->yaw = fields & BLITREF_FIELD_YAW ? 0 : key->yaw;
    key->pitch = fields & BLITREF_FIELD_PITCH ? 0 : key->pitch;
    for (size_t i = 0; i < 2; i++) {
        key->uv_offset[i] = fields & BLITREF_FIELD_UV_OFFSET ? 0 : key->uv_offset[i];
        key->uv_scale[i] = fields & BLITREF_FIELD_UV_SCALE ? 1 : key->uv_scale[i];
    }
}

/* A slice takes its place from the size of its panel. */
static void place_slice(const blitref_element *panel, const level *parent, int32_t slice,
                        blitref_posed *posed) {
    const double size[2] = {parent->posed.width, parent->posed.height},
                 *cut = parent->stretches_slices ? panel->size : size;
    double place[4];
    blitref_slice_place(panel->margins, cut[0], cut[1], slice, place);
    for (size_t i = 0; i < 4 && parent->stretches_slices; i++)
        place[i] *= size[i % 2] / cut[i % 2];
    posed->pose.x = place[0];
    posed->pose.y = place[1];
    posed->width = place[2];
    posed->height = place[3];
}

/* Sets the pose, the sprite, its source and the size. */
static void take_key(const blitref_scene *scene, const blitref_element *element, const blitref_key *key,
                     const level *parent, level *own) {
    const uint32_t keyed = element->tracks.fields & ~own->ignored_fields;
    blitref_posed *posed = &own->posed;
    const double *size = keyed & BLITREF_FIELD_SIZE ? key->size : element->size;
    posed->pose = key->pose;
    posed->sprite = keyed & BLITREF_FIELD_SPRITE ? key->sprite : element->desc.sprite;
    posed->width = size[0];
    posed->height = size[1];
    if (posed->sprite != element->desc.sprite && !(keyed & BLITREF_FIELD_SIZE)) {
        posed->width = scene->sprites[posed->sprite - 1].box.width;
        posed->height = scene->sprites[posed->sprite - 1].box.height;
    }
    posed->source = posed->sprite ? blitref_source_of(&scene->sprites[posed->sprite - 1], key, keyed)
                                  : (blitref_source_rect){0};
    if (element->slice)
        place_slice(&scene->elements[element->desc.parent - 1], parent, element->slice - 1, posed);
}

static void place_in(const blitref_posed *outer, const blitref_projection *own, blitref_posed *posed) {
    const blitref_projection whole = blitref_projection_compose(
        &(blitref_projection){outer->transform, outer->tilt_x, outer->tilt_y}, own);
    posed->transform = whole.transform;
    posed->tilt_x = whole.tilt_x;
    posed->tilt_y = whole.tilt_y;
    posed->tilted |= outer->tilted;
}

/* Poses an element inside `parent` and its leader, with no zoom. */
static void pose_in(const walk *w, uint32_t id, const level *parent, level *own) {
    const blitref_element_desc *desc = &w->scene->elements[id - 1].desc;
    blitref_key key = key_now(w, id, parent, own);
    if (w->scene->desc.at_rest)
        w->scene->game->rest_key(w->scene, id, &key);
    if (own->ignored_fields)
        ignore_fields(own->ignored_fields, &key);
    blitref_posed *posed = &own->posed;
    take_key(w->scene, &w->scene->elements[id - 1], &key, parent, own);
    double pivot[2] = {desc->pivot_x, desc->pivot_y};
    for (size_t i = 0; i < w->edit_count; i++) {
        const blitref_edit *edit = &w->edits[i];
        if (edit->alter && reaches(edit, id))
            edit->alter(edit->context, id, &posed->pose, pivot);
    }
    blitref_projection projection = {blitref_pose_transform(&posed->pose, pivot[0], pivot[1])};
    const bool tilts =
        w->scene->elements[id - 1].tilts && (fmod(key.yaw, 360) != 0 || fmod(key.pitch, 360) != 0);
    posed->tilted = tilts && desc->perspective == 0;
    if (tilts)
        projection = blitref_tilted(
            &projection.transform,
            &(blitref_tilt){key.yaw, key.pitch, posed->pose.x + pivot[0], posed->pose.y + pivot[1],
                            desc->perspective > 0 ? desc->perspective : w->eye_distance});
    level leader;
    if (desc->follows)
        pose_in(w, desc->follows, parent, &leader);
    place_in(desc->follows ? &leader.posed : &parent->posed, &projection, posed);
    posed->color = multiply(parent->posed.color, posed->pose.color);
}

static const blitref_posed *pose_next(walk *w, uint32_t id) {
    const blitref_element *element = &w->scene->elements[id - 1];
    level *own = &w->chain[element->depth];
    pose_in(w, id, own - 1, own);
    own->posed.clipped = own[-1].posed.clipped;
    own->posed.clip = own[-1].posed.clip;
    if (element->desc.clipped)
        blitref_clip_to(w->scene, element->desc.clip, &own->posed);
    double zoom_x = element->desc.zoom_x, zoom_y = element->desc.zoom_y;
    if (own->posed.sprite && (element->slice || element->tracks.fields & BLITREF_FIELD_SIZE)) {
        const blitref_box *box = &w->scene->sprites[own->posed.sprite - 1].box;
        zoom_x *= own->posed.width / box->width;
        zoom_y *= own->posed.height / box->height;
    }
    blitref_transform *m = &own->posed.transform;
    m->xx *= zoom_x;
    m->yx *= zoom_x;
    m->xy *= zoom_y;
    m->yy *= zoom_y;
    own->posed.tilt_x *= zoom_x;
    own->posed.tilt_y *= zoom_y;
    return &own->posed;
}

void blitref_scene_exact_color(const blitref_scene *scene, uint32_t id, double t, double exact[4]) {
    const blitref_element *element = &scene->elements[id - 1];
    const blitref_element_desc *desc = &element->desc;
    const blitref_track all = {desc->keys, desc->key_count};
    const blitref_track tint = blitref_track_of(&element->tracks, all, BLITREF_FIELD_TINT),
                        alpha = blitref_track_of(&element->tracks, all, BLITREF_FIELD_ALPHA);
    const blitref_way way = {
        .period = desc->on_loop_clock ? blitref_clock_period(blitref_clock_around(scene, desc->parent)) : 0};
    blitref_key_exact_color(tint.keys, tint.count, t, &way, exact);
    if (alpha.keys != tint.keys) {
        double other[4];
        blitref_key_exact_color(alpha.keys, alpha.count, t, &way, other);
        exact[3] = other[3];
    }
}

blitref_status blitref_scene_pose(const blitref_scene *scene, double t, blitref_posed *posed,
                                  blitref_error *err) {
    if (blitref_scene_is_recorded(scene))
        return blitref_recorded_pose(scene, t, posed, err);
    walk w;
    BLITREF_TRY(start_walk(&w, scene, t, NULL, 0, err));
    for (uint32_t id = 1; id <= scene->element_count; id++)
        posed[id - 1] = *pose_next(&w, id);
    return BLITREF_OK;
}

blitref_quad blitref_quad_as_declared(const blitref_scene *scene, const blitref_quad *quad) {
    blitref_quad declared = *quad;
    declared.state.alpha_test = scene->elements[quad->element - 1].desc.state.alpha_test;
    return declared;
}

static void pose_ancestors(walk *w, uint32_t id) {
    const uint32_t parent = w->scene->elements[id - 1].desc.parent;
    if (parent) {
        pose_ancestors(w, parent);
        pose_next(w, parent);
    }
}

blitref_status blitref_scene_visit(const blitref_scene *scene, double t, const blitref_edit *edits,
                                   size_t edit_count, const blitref_pose_visitor *visitor,
                                   blitref_error *err) {
    walk w;
    BLITREF_TRY(start_walk(&w, scene, t, edits, edit_count, err));
    for (uint32_t id = visitor->first; id < visitor->end; id++) {
        if (id == visitor->first)
            pose_ancestors(&w, id);
        const blitref_posed *posed = pose_next(&w, id);
        blitref_quad quad;
        blitref_quad_of(scene, id, posed, &quad);
        visitor->visit(visitor->context, posed, &quad);
    }
    return BLITREF_OK;
}

blitref_status blitref_scene_draw_list_edited(const blitref_scene *scene, double t, const blitref_edit *edits,
                                              size_t edit_count, blitref_draw_list *list,
                                              blitref_error *err) {
    if (blitref_scene_is_recorded(scene))
        return blitref_recorded_draw_list(scene, t, list, err);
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
        if (scene->elements[id - 1].desc.kind != BLITREF_ELEMENT_GROUP)
            blitref_quad_of(scene, id, posed, &list->quads[list->count++]);
    }
    return BLITREF_OK;
}

blitref_status blitref_scene_draw_list(const blitref_scene *scene, double t, blitref_draw_list *list,
                                       blitref_error *err) {
    return blitref_scene_draw_list_edited(scene, t, NULL, 0, list, err);
}
