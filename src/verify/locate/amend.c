#include "verify/locate/amend.h"

#include "formats/files/unique.h"
#include "formats/text/json_values.h"

#include <math.h>
#include <stdlib.h>

typedef struct amendment {
    blitref_sprite_search *search;
    blitref_location *result;
    bool rough;
    size_t correction_capacity;
    blitref_draw_list declared;
    blitref_posed *posed;
    /* By element id: its quad among the declared, and 1 + the depth of its instance, or 0. */
    const blitref_quad **quads;
    size_t *depths;
    json_t *taken; /* the names of elements */
    bool failed;   /* memory ran out */
} amendment;

static void note(amendment *a, blitref_correction_kind kind, const char *element, const double by[2],
                 const char *fields) {
    blitref_location *result = a->result;
    if (!a->rough || a->failed)
        return;
    a->failed = BLITREF_RESERVE(result->corrections, a->correction_capacity, result->correction_count + 1,
                                NULL) != BLITREF_OK;
    if (a->failed)
        return;
    const blitref_correction correction = {
        kind, strdup(element), {by ? by[0] : 0, by ? by[1] : 0}, fields ? strdup(fields) : NULL};
    result->corrections[result->correction_count++] = correction;
    a->failed = !correction.element || (fields && !correction.fields);
}

/* An element that was dropped, because it was far from its place, is the nearest new instance of its sprite.
 */
static void adopt_instances(const amendment *a) {
    const blitref_composite *composite = &a->search->composite;
    for (size_t i = 0; i < composite->count; i++)
        a->depths[composite->items[i].element] = i + 1;
    for (const blitref_quad *quad = a->declared.quads; quad < a->declared.quads + a->declared.count; quad++) {
        a->quads[quad->element] = quad;
        if (a->depths[quad->element] || quad->transform.xy != 0 || quad->transform.yx != 0 ||
            quad->transform.xx == 0 || quad->transform.yy == 0)
            continue;
        double nearest = INFINITY;
        for (size_t i = 0; i < composite->count; i++) {
            const blitref_instance *instance = &composite->items[i];
            const double distance = fabs(instance->quad.transform.x - quad->transform.x) +
                                    fabs(instance->quad.transform.y - quad->transform.y);
            if (!instance->element && instance->quad.texture == quad->texture && distance < nearest) {
                nearest = distance;
                a->depths[quad->element] = i + 1;
            }
        }
        if (a->depths[quad->element])
            composite->items[a->depths[quad->element] - 1].element = quad->element;
    }
}

/* A shift on the screen, in the space that the element's position is given in. */
static void to_parent(const amendment *a, uint32_t id, const double on_screen[2], double shift[2]) {
    const blitref_element_desc *desc = blitref_scene_element(a->search->scene, id);
    const uint32_t parent = desc->follows ? desc->follows : desc->parent;
    const blitref_transform t =
        parent ? a->posed[parent - 1].transform : (blitref_transform){.xx = 1, .yy = 1};
    const double determinant = t.xx * t.yy - t.xy * t.yx;
    shift[0] = determinant != 0 ? (t.yy * on_screen[0] - t.xy * on_screen[1]) / determinant : 0;
    shift[1] = determinant != 0 ? (t.xx * on_screen[1] - t.yx * on_screen[0]) / determinant : 0;
}

static void amend_state(amendment *a, json_t *element, const blitref_quad *from, const blitref_quad *to,
                        blitref_buffer *fields) {
    const blitref_blend_kind blend = blitref_blend_classify(&to->state.blend);
    if (blend != blitref_blend_classify(&from->state.blend)) {
        a->failed |= json_object_set_new(element, "blend", json_string(blend ? "add" : "over")) != 0;
        json_object_del(element, "premultiply");
        blitref_appendf(fields, "%sblend", fields->size ? ", " : "");
    }
    const bool nearest = to->state.filter == BLITREF_FILTER_NEAREST;
    if (to->texture && nearest != (from->state.filter == BLITREF_FILTER_NEAREST)) {
        a->failed |=
            json_object_set_new(element, "filter", json_string(nearest ? "nearest" : "bilinear")) != 0;
        blitref_appendf(fields, "%sfilter", fields->size ? ", " : "");
    }
}

static void amend_draw(amendment *a, json_t *element, uint32_t id) {
    const blitref_element_desc *desc = blitref_scene_element(a->search->scene, id);
    const blitref_quad *from = a->quads[id], *to = &a->search->composite.items[a->depths[id] - 1].quad;
    const blitref_transform *old = &from->transform, *now = &to->transform,
                            *own = &a->posed[id - 1].transform;
    blitref_pose_change change = {
        .scale = {old->xx != 0 ? now->xx / old->xx : 1, old->yy != 0 ? now->yy / old->yy : 1},
        .from = from->color,
        .to = to->color};
    /* A new scale leaves the pivot where it is, so the shift is the pivot's. */
    const double pivot[2] = {own->xx * desc->pivot_x + own->xy * desc->pivot_y + own->x,
                             own->yx * desc->pivot_x + own->yy * desc->pivot_y + own->y};
    const double by[2] = {now->x + change.scale[0] * (pivot[0] - old->x) - pivot[0],
                          now->y + change.scale[1] * (pivot[1] - old->y) - pivot[1]};
    to_parent(a, id, by, change.shift);
    blitref_buffer fields = {0};
    a->failed |= !blitref_amend_keys(element, &change, &fields);
    amend_state(a, element, from, to, &fields);
    if (fields.size)
        note(a, BLITREF_CORRECTION_CHANGED, desc->name, by, fields.data);
    a->failed |= fields.failed;
    free(fields.data);
}

/* Text and panels are made of parts that the file does not list. They move as a whole, by the vote of their
 * parts. Returns 1 + the depth of the first, or 0. */
static size_t amend_parts(amendment *a, json_t *element, uint32_t id, uint32_t *next) {
    const blitref_scene *scene = a->search->scene;
    double by[2] = {0};
    size_t first = 0, lead = 0;
    for (; *next <= blitref_scene_element_count(scene) && blitref_scene_element(scene, *next)->parent >= id;
         ++*next) {
        if (!a->depths[*next])
            continue;
        const blitref_transform *old = &a->quads[*next]->transform,
                                *now = &a->search->composite.items[a->depths[*next] - 1].quad.transform;
        if (lead == 0) {
            by[0] = now->x - old->x;
            by[1] = now->y - old->y;
        }
        lead = fabs(now->x - old->x - by[0]) + fabs(now->y - old->y - by[1]) < 0.01 ? lead + 1 : lead - 1;
        first = first ? first : a->depths[*next];
    }
    blitref_pose_change change = {.scale = {1, 1}};
    to_parent(a, id, by, change.shift);
    blitref_buffer fields = {0};
    a->failed |= !blitref_amend_keys(element, &change, &fields);
    if (fields.size)
        note(a, BLITREF_CORRECTION_CHANGED, blitref_scene_element(scene, id)->name, by, fields.data);
    free(fields.data);
    return first;
}

/* Puts the element into a list that is in the order of `depths`, a list of numbers beside it. */
static void insert_by_depth(amendment *a, json_t *list, json_t *depths, json_t *element, size_t depth) {
    size_t at = json_array_size(list);
    if (depth == 0 && at > 0) /* it draws nothing, and stays after the one before it */
        depth = (size_t)json_integer_value(json_array_get(depths, at - 1));
    while (at > 0 && (size_t)json_integer_value(json_array_get(depths, at - 1)) > depth)
        at--;
    a->failed = a->failed || json_array_insert(list, at, element) != 0 ||
                json_array_insert_new(depths, at, json_integer((json_int_t)depth)) != 0;
}

static bool is_followed(const blitref_scene *scene, uint32_t id) {
    for (uint32_t other = 1; other <= blitref_scene_element_count(scene); other++)
        if (blitref_scene_element(scene, other)->follows == id)
            return true;
    return false;
}

static void add_bar(amendment *a, size_t depth, json_t *list, json_t *depths) {
    const blitref_instance *bar = &a->search->composite.items[depth];
    char *name = blitref_unique_name(a->taken, "bar");
    json_t *element = json_pack("{ss s[ii] s[{si si si so}]}", "name", name, "fill", bar->box.width,
                                bar->box.height, "keys", "t", 0, "x", bar->box.x, "y", bar->box.y, "tint",
                                blitref_rgb_json(bar->quad.color));
    insert_by_depth(a, list, depths, element, depth + 1);
    note(a, BLITREF_CORRECTION_ADDED, name, NULL, NULL);
    json_decref(element);
    free(name);
}

static void add_instance(amendment *a, size_t depth, json_t *list, json_t *depths) {
    const blitref_instance instance = a->search->composite.items[depth],
                           plain = blitref_instance_of(a->search->scene, instance.sprite);
    const blitref_transform *t = &instance.quad.transform;
    const char *sprite = blitref_scene_sprite(a->search->scene, instance.sprite)->name;
    char *name = blitref_unique_name(a->taken, sprite);
    json_t *element = json_pack("{ss ss}", "name", name, "sprite", sprite);
    json_t *doubts = blitref_instance_doubts(a->search, depth);
    blitref_buffer fields = {0};
    const blitref_pose_change change = {{t->x, t->y}, {t->xx, t->yy}, plain.quad.color, instance.quad.color};
    amend_state(a, element, &plain.quad, &instance.quad, &fields);
    a->failed |= !doubts ||
                 json_object_set_new(element, "keys", json_pack("[{si si si}]", "t", 0, "x", 0, "y", 0)) ||
                 !blitref_amend_keys(element, &change, &fields) ||
                 (json_array_size(doubts) > 0 && json_object_set(element, "caveats", doubts) != 0);
    insert_by_depth(a, list, depths, element, depth + 1);
    note(a, BLITREF_CORRECTION_ADDED, name, NULL, NULL);
    json_decref(element);
    json_decref(doubts);
    free(fields.data);
    free(name);
}

/* Amends the list `field` of `owner`, whose first element is `*next`. Returns 1 + its lowest depth, or 0. */
static size_t amend_list(amendment *a, json_t *owner, const char *field, uint32_t *next) {
    const blitref_scene *scene = a->search->scene;
    const bool top = *next == 1;
    json_t *old = json_object_get(owner, field), *list = json_array(), *depths = json_array();
    size_t lowest = 0;
    for (size_t i = 0; i < json_array_size(old); i++) {
        json_t *element = json_array_get(old, i);
        const uint32_t id = (*next)++;
        size_t depth = a->depths[id];
        if (json_object_get(element, "children")) {
            depth = amend_list(a, element, "children", next);
        } else if (blitref_scene_element(scene, id)->kind == BLITREF_ELEMENT_GROUP) {
            depth = amend_parts(a, element, id, next);
        } else if (depth) {
            amend_draw(a, element, id);
        } else if (!is_followed(scene, id)) {
            note(a, BLITREF_CORRECTION_REMOVED, blitref_scene_element(scene, id)->name, NULL, NULL);
            continue;
        }
        lowest = depth && (!lowest || depth < lowest) ? depth : lowest;
        insert_by_depth(a, list, depths, element, depth);
    }
    for (size_t depth = 0; top && depth < a->search->composite.count; depth++)
        if (!a->search->composite.items[depth].element)
            (a->search->composite.items[depth].sprite ? add_instance : add_bar)(a, depth, list, depths);
    json_decref(depths);
    a->failed |= json_object_set_new(owner, field, list) != 0;
    return lowest;
}

static void drop_unused_sprites(amendment *a, json_t *document, const json_t *rough) {
    const blitref_composite *composite = &a->search->composite;
    for (uint32_t id = 1; id <= a->search->sprite_count; id++) {
        const char *name = blitref_scene_sprite(a->search->scene, id)->name;
        bool used = json_object_get(json_object_get(rough, "sprites"), name) != NULL;
        for (size_t i = 0; !used && i < composite->count; i++)
            used = composite->items[i].sprite == id;
        if (!used && a->search->wanted[id])
            json_object_del(json_object_get(document, "sprites"), name);
    }
}

static void amend(amendment *a, json_t *document, const json_t *rough) {
    const blitref_scene *scene = a->search->scene;
    const blitref_draw_list *found = &a->search->composite.frame;
    for (uint32_t id = 1; id <= blitref_scene_element_count(scene); id++) {
        char *name = blitref_unique_name(a->taken, blitref_scene_element(scene, id)->name);
        a->failed |= !name;
        free(name);
    }
    if (blitref_color_rgb(found->background) != blitref_color_rgb(a->declared.background))
        a->failed |= json_object_set_new(document, "background", blitref_rgb_json(found->background)) != 0;
    if (found->arithmetic != a->declared.arithmetic)
        a->failed |= json_object_set_new(document, "arithmetic", json_string("round")) != 0;
    adopt_instances(a);
    uint32_t next = 1;
    amend_list(a, document, "elements", &next);
    drop_unused_sprites(a, document, rough);
}

blitref_status blitref_amend_document(blitref_sprite_search *search, double t, const json_t *rough,
                                      json_t *document, blitref_location *result, blitref_error *err) {
    const size_t count = blitref_scene_element_count(search->scene) + 1;
    amendment a = {search,
                   result,
                   rough != NULL,
                   .posed = calloc(count, sizeof *a.posed),
                   .quads = calloc(count, sizeof(const blitref_quad *)),
                   .depths = calloc(count, sizeof *a.depths),
                   .taken = json_object()};
    blitref_status status = a.posed && a.quads && a.depths
                                ? blitref_scene_pose(search->scene, t, a.posed, err)
                                : blitref_fail_memory(err);
    if (status == BLITREF_OK)
        status = blitref_scene_draw_list(search->scene, t, &a.declared, err);
    if (status == BLITREF_OK) {
        amend(&a, document, rough);
        status = a.failed ? blitref_fail_memory(err) : search->composite.status;
    }
    blitref_draw_list_free(&a.declared);
    json_decref(a.taken);
    free(a.posed);
    free(a.quads);
    free(a.depths);
    return status;
}
