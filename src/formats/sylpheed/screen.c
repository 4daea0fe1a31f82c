#include "formats/sylpheed/screen.h"

#include "base/array.h"
#include "base/image.h"
#include "formats/path.h"
#include "formats/sylpheed/magic.h"
#include "formats/sylpheed/resources.h"
#include "formats/sylpheed/sprites.h"
#include "formats/unique.h"
#include "scene/assumptions.h"
#include "scene/scene.h"

#include <stdlib.h>

enum { LOOP_BIT = 0x08, UNKNOWN_STATUS_BITS = 0x0D00, PERCENT = 100 };

typedef struct builder {
    const blitref_readings *assume;
    blitref_resources resources;
    blitref_scene *scene;
    blitref_screen_sprites sprites;
    json_t *element_names;
    blitref_key *keys;
    size_t key_capacity;
    bool possible[BLITREF_ASSUMPTION_COUNT]; /* assumptions about the whole scene that some key may meet */
} builder;

/* One object of one use of a layout. */
typedef struct placed {
    const blitref_layout_object *object;
    blitref_resource *resource; /* NULL: unresolved */
    blitref_found_by found_by;
    const struct placed *leader; /* its lParent */
    bool stray;                  /* its lParent is not an earlier root */
    char *name;
    int64_t rank; /* in the paint order */
    uint32_t id;
} placed;

static blitref_status add_layout(builder *b, const blitref_scope *scope, uint32_t group, blitref_error *err);

static bool assumes(const builder *b, blitref_assumption_id id, const char *value) {
    return blitref_reading_is(b->assume, id, value);
}

static bool is_a(const placed *p, blitref_resource_kind kind) {
    return p->resource && p->resource->kind == kind;
}

static bool is_drawable(const placed *p) {
    return is_a(p, BLITREF_RESOURCE_BITMAP) || is_a(p, BLITREF_RESOURCE_LAYOUT);
}

static blitref_clock clock_of(const blitref_layout *layout, bool repeats) {
    return (blitref_clock){layout->rate, layout->frame, layout->wait_pos, layout->end_pos + 1, repeats};
}

static blitref_pose initial_pose(const placed *p) {
    blitref_pose pose = blitref_pose_default();
    if (p && is_a(p, BLITREF_RESOURCE_BITMAP)) {
        pose.x = p->resource->bitmap.x;
        pose.y = p->resource->bitmap.y;
    }
    return pose;
}

static blitref_key key_of(builder *b, const blitref_layout_key *key, const blitref_layout_key *previous) {
    b->possible[BLITREF_ASSUME_GREEN_BLUE] |= (key->diffuse & 0xFFFF) != (previous->diffuse & 0xFFFF);
    b->possible[BLITREF_ASSUME_ANGLES] |= key->roll || key->yaw || key->pitch;
    b->possible[BLITREF_ASSUME_ROLL] |= key->roll != 0;
    b->possible[BLITREF_ASSUME_TRANSFORM] |=
        key->roll || key->stretch_x != PERCENT || key->stretch_y != PERCENT;
    const double rotate = assumes(b, BLITREF_ASSUME_ROLL, "clockwise") ? key->roll : 0.0 - key->roll;
    return (blitref_key){key->pos,
                         {key->x, key->y, (double)key->stretch_x / PERCENT, (double)key->stretch_y / PERCENT,
                          rotate, blitref_color_from_argb(key->diffuse)},
                         key->yaw,
                         key->pitch};
}

static blitref_status set_keys(builder *b, const placed *p, blitref_element_desc *desc, blitref_error *err) {
    const blitref_layout_key *keys = p->object->keys;
    const size_t count = p->stray ? 0 : p->object->key_count;
    BLITREF_TRY(BLITREF_RESERVE(b->keys, b->key_capacity, count + 1, err));
    b->keys[0] = (blitref_key){.pose = initial_pose(p)};
    for (size_t i = 0; i < count; i++)
        b->keys[i] = key_of(b, &keys[i], &keys[i ? i - 1 : 0]);
    desc->keys = b->keys;
    desc->key_count = count ? count : 1;
    const blitref_pose origin = initial_pose(p->leader);
    for (size_t i = 0; i < desc->key_count; i++) {
        b->keys[i].pose.x -= origin.x;
        b->keys[i].pose.y -= origin.y;
    }
    return BLITREF_OK;
}

/* Whether the resource was made for another screen than `layout`, and the zoom that follows from that. */
static bool set_zoom(const builder *b, const blitref_layout *layout, const blitref_resource *resource,
                     blitref_element_desc *desc) {
    const bool nested = resource->kind == BLITREF_RESOURCE_LAYOUT;
    const int32_t width = nested ? resource->layout.width : resource->bitmap.standard_width;
    const int32_t height = nested ? resource->layout.height : resource->bitmap.standard_height;
    if (width <= 0 || height <= 0 || layout->width == 0 || layout->height == 0 ||
        (width == layout->width && height == layout->height))
        return false;
    if (assumes(b, BLITREF_ASSUME_STANDARD_SIZE, "scale")) {
        desc->zoom_x = (double)layout->width / width;
        desc->zoom_y = (double)layout->height / height;
    }
    return true;
}

static blitref_status note_if(const builder *b, bool applies, blitref_assumption_id id, uint32_t element,
                              blitref_error *err) {
    const blitref_caveat caveat = blitref_assumed(b->assume, id, element);
    return applies ? blitref_scene_add_caveat(b->scene, &caveat, err) : BLITREF_OK;
}

static blitref_status note_resource(const builder *b, const blitref_resource *resource, uint32_t id,
                                    blitref_error *err) {
    const blitref_bitmap *bitmap = &resource->bitmap;
    BLITREF_TRY(note_if(b, bitmap->status & UNKNOWN_STATUS_BITS, BLITREF_ASSUME_STATUS_BITS, id, err));
    BLITREF_TRY(note_if(b, bitmap->placement, BLITREF_ASSUME_PLACEMENT, id, err));
    BLITREF_TRY(blitref_bitmap_add_caveats(bitmap, b->scene, id, err));
    BLITREF_TRY(note_if(b, resource->layout.variant, BLITREF_ASSUME_VARIANTS, id, err));
    return note_if(b, resource->wrong_checksum, BLITREF_ASSUME_CHECKSUM, id, err);
}

static blitref_status note_object(const builder *b, const placed *p, blitref_error *err) {
    const blitref_layout_object *object = p->object;
    BLITREF_TRY(note_if(b, p->stray, BLITREF_ASSUME_STRAY_PARENT, p->id, err));
    if (!is_drawable(p))
        return BLITREF_OK;
    BLITREF_TRY(note_if(b, object->button != -1, BLITREF_ASSUME_BUTTONS, p->id, err));
    BLITREF_TRY(note_if(b, object->master != -1 || (object->state & ~(uint32_t)LOOP_BIT),
                        BLITREF_ASSUME_OBJECT_BITS, p->id, err));
    blitref_caveat lookup = blitref_assumed(b->assume, BLITREF_ASSUME_LOOKUP, p->id);
    if (p->found_by == BLITREF_FOUND_GUESSED)
        lookup.text = "the screen has no name, so the first language that has this resource was taken; "
                      "--names would settle it";
    if (p->found_by != BLITREF_FOUND_OWN)
        BLITREF_TRY(blitref_scene_add_caveat(b->scene, &lookup, err));
    return note_resource(b, p->resource, p->id, err);
}

/* A rectangle over the whole of the layout, in the colours of the element `id`. */
static blitref_status add_preview(builder *b, const blitref_layout *layout, uint32_t id, blitref_error *err) {
    const blitref_element_desc *prm = blitref_scene_element(b->scene, id);
    for (size_t i = 0; i < prm->key_count; i++)
        b->keys[i] =
            (blitref_key){prm->keys[i].t, {.scale_x = 1, .scale_y = 1, .color = prm->keys[i].pose.color}};
    char *name = blitref_unique_name(b->element_names, prm->name);
    const blitref_element_desc quad = {name,
                                       BLITREF_ELEMENT_FILL,
                                       .width = layout->width,
                                       .height = layout->height,
                                       .parent = prm->parent,
                                       .keys = b->keys,
                                       .key_count = prm->key_count,
                                       .on_loop_clock = prm->on_loop_clock};
    const blitref_status status =
        name ? blitref_scene_add_element(b->scene, &quad, NULL, err) : blitref_fail_memory(err);
    free(name);
    return status;
}

/* The element stays in the scene, empty, so that its keys say when something is missing. */
static blitref_status note_undrawable(builder *b, const blitref_layout *layout, const placed *p,
                                      blitref_error *err) {
    blitref_caveat caveat = {BLITREF_CAVEAT_UNKNOWN, "unresolved", NULL,
                             "not drawn: no resource of this name was found", p->id};
    if (blitref_path_has_extension(p->object->name, ".prm")) {
        caveat = blitref_assumed(b->assume, BLITREF_ASSUME_PRM, p->id);
        if (assumes(b, BLITREF_ASSUME_PRM, "quad"))
            BLITREF_TRY(add_preview(b, layout, p->id, err));
        else
            caveat.kind = BLITREF_CAVEAT_UNKNOWN;
    } else if (p->resource) {
        caveat.name = "unreadable";
        caveat.text = "not drawn: its resource is neither a sprite nor a layout";
    }
    return blitref_scene_add_caveat(b->scene, &caveat, err);
}

static blitref_status add_object(builder *b, const blitref_scope *scope, uint32_t group, placed *p,
                                 blitref_error *err) {
    const blitref_layout *layout = &scope->layout->layout;
    const bool hidden = p->stray && assumes(b, BLITREF_ASSUME_STRAY_PARENT, "hidden");
    blitref_element_desc desc = {p->name,
                                 BLITREF_ELEMENT_GROUP,
                                 .parent = group,
                                 .pivot_x = p->object->center_x,
                                 .pivot_y = p->object->center_y,
                                 .on_loop_clock = p->object->state & LOOP_BIT};
    if (!hidden && is_a(p, BLITREF_RESOURCE_BITMAP)) {
        BLITREF_TRY(blitref_screen_sprite(&b->sprites, p->resource, p->object->name, &desc.sprite, err));
        desc.kind = BLITREF_ELEMENT_SPRITE;
        desc.state.filter =
            assumes(b, BLITREF_ASSUME_FILTER, "nearest") ? BLITREF_FILTER_NEAREST : BLITREF_FILTER_BILINEAR;
    }
    if (is_a(p, BLITREF_RESOURCE_LAYOUT))
        desc.clock = clock_of(&p->resource->layout, desc.on_loop_clock);
    const bool resized = is_drawable(p) && set_zoom(b, layout, p->resource, &desc);
    BLITREF_TRY(set_keys(b, p, &desc, err));
    const blitref_status status = blitref_scene_add_element(b->scene, &desc, &p->id, err);
    BLITREF_TRY(blitref_locate(err, status, "%s: byte %zu: %s", scope->layout->place, p->object->offset,
                               p->object->name));
    BLITREF_TRY(note_if(b, resized, BLITREF_ASSUME_STANDARD_SIZE, p->id, err));
    BLITREF_TRY(note_object(b, p, err));
    if (hidden || is_a(p, BLITREF_RESOURCE_BITMAP))
        return BLITREF_OK;
    return is_drawable(p) ? add_layout(b, &(blitref_scope){p->resource, scope}, p->id, err)
                          : note_undrawable(b, layout, p, err);
}

static blitref_status resolve(builder *b, const blitref_scope *scope, placed *all, size_t index,
                              blitref_error *err) {
    const blitref_layout_object *object = &scope->layout->layout.objects[index];
    placed *p = &all[index];
    p->object = object;
    if (object->parent >= 0) {
        p->stray = (size_t)object->parent >= index || all[object->parent].object->parent != -1;
        p->leader = p->stray ? NULL : &all[object->parent];
    }
    p->name = blitref_unique_name(b->element_names, object->name);
    if (!p->name)
        return blitref_fail_memory(err);
    BLITREF_TRY(blitref_resources_find(&b->resources, scope, object->name, &p->resource, &p->found_by, err));
    for (const blitref_scope *s = scope; s; s = s->outer)
        if (s->layout == p->resource)
            return blitref_fail(err, BLITREF_ERR_FORMAT, "%s: byte %zu: the layout %s includes itself",
                                scope->layout->place, object->offset, object->name);
    /* What has no known priority stays next to the object before it. */
    p->rank = index ? p[-1].rank : 0;
    if (is_drawable(p) && !assumes(b, BLITREF_ASSUME_ORDER, "file"))
        p->rank = (assumes(b, BLITREF_ASSUME_ORDER, "descending") ? -1 : 1) *
                  (int64_t)(is_a(p, BLITREF_RESOURCE_LAYOUT) ? p->resource->layout.priority
                                                             : p->resource->bitmap.priority);
    return BLITREF_OK;
}

static int compare_ranks(const void *left, const void *right) {
    const placed *a = *(placed *const *)left, *b = *(placed *const *)right;
    return a->rank != b->rank ? (a->rank > b->rank ? 1 : -1) : (a > b) - (a < b);
}

static blitref_status place_all(builder *b, const blitref_scope *scope, uint32_t group, placed *all,
                                placed **painted, blitref_error *err) {
    const size_t count = scope->layout->layout.object_count;
    for (size_t i = 0; i < count; i++) {
        BLITREF_TRY(resolve(b, scope, all, i, err));
        painted[i] = &all[i];
    }
    qsort(painted, count, sizeof(placed *), compare_ranks);
    for (size_t i = 0; i < count; i++)
        BLITREF_TRY(add_object(b, scope, group, painted[i], err));
    for (size_t i = 0; i < count; i++)
        if (all[i].leader)
            BLITREF_TRY(blitref_scene_follow(b->scene, all[i].id, all[i].leader->id, err));
    return BLITREF_OK;
}

static blitref_status add_layout(builder *b, const blitref_scope *scope, uint32_t group, blitref_error *err) {
    const size_t count = scope->layout->layout.object_count;
    /* Every object that has a name will be an element, so this refuses before the work is done. */
    if (json_object_size(b->element_names) + count > BLITREF_MAX_ELEMENTS)
        return blitref_fail(err, BLITREF_ERR_LIMIT,
                            "%s: the nested layouts expand to more than the limit of %d elements",
                            b->resources.items[0]->place, BLITREF_MAX_ELEMENTS);
    placed *all = calloc(count + 1, sizeof *all), **painted = calloc(count + 1, sizeof(placed *));
    const blitref_status status =
        all && painted ? place_all(b, scope, group, all, painted, err) : blitref_fail_memory(err);
    for (size_t i = 0; all && i < count; i++)
        free(all[i].name);
    free(all);
    free(painted);
    return status;
}

static blitref_status add_sources(const builder *b, const blitref_archive *archive, blitref_error *err) {
    for (size_t i = 0; i < b->resources.count; i++)
        if (b->resources.items[i]->loose)
            BLITREF_TRY(blitref_scene_add_source(b->scene, b->resources.items[i]->place, err));
    return archive ? blitref_archive_add_sources(archive, b->scene, err) : BLITREF_OK;
}

static blitref_status build(builder *b, const blitref_screen_source *source,
                            const blitref_load_options *options, blitref_error *err) {
    blitref_resource *root;
    BLITREF_TRY(blitref_resources_open(source, &b->resources, &root, err));
    const blitref_layout *layout = &root->layout;
    const blitref_scene_desc desc = {layout->width,
                                     layout->height,
                                     layout->rate,
                                     .background = {0, 0, 0, 255},
                                     .assume = options->assume,
                                     .interpolation = BLITREF_INTERPOLATE_FLOAT,
                                     .clock = clock_of(layout, false),
                                     .hold = options->hold,
                                     .at_rest = options->at_rest};
    const blitref_status status = root->kind == BLITREF_RESOURCE_LAYOUT
                                      ? blitref_scene_create(&desc, &b->scene, err)
                                      : blitref_fail_magic(err, "a layout");
    BLITREF_TRY(blitref_locate(err, status, "%s", root->place));
    b->sprites = (blitref_screen_sprites){b->scene, source->outline, json_object()};
    BLITREF_TRY(add_layout(b, &(blitref_scope){root, NULL}, 0, err));
    for (blitref_assumption_id id = 0; id < BLITREF_ASSUMPTION_COUNT; id++)
        BLITREF_TRY(note_if(b, b->possible[id], id, 0, err));
    BLITREF_TRY(note_resource(b, root, 0, err));
    return add_sources(b, source->archive, err);
}

blitref_status blitref_screen_build(const blitref_screen_source *source, const blitref_load_options *options,
                                    blitref_built_screen *built, blitref_error *err) {
    builder b = {&options->assume, .element_names = json_object(),
                 .possible = {[BLITREF_ASSUME_ORDER] = true,
                              [BLITREF_ASSUME_FILTER] = true,
                              [BLITREF_ASSUME_ROUNDING] = true,
                              [BLITREF_ASSUME_CLOSING] = true,
                              [BLITREF_ASSUME_REST] = true}};
    const blitref_status status = build(&b, source, options, err);
    *built = (blitref_built_screen){0};
    if (status == BLITREF_OK) {
        *built = (blitref_built_screen){b.scene, b.sprites.origins};
    } else {
        blitref_scene_free(b.scene);
        free(b.sprites.origins);
    }
    blitref_resources_free(&b.resources);
    json_decref(b.element_names);
    json_decref(b.sprites.names);
    free(b.keys);
    return status;
}
