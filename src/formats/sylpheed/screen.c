#include "formats/sylpheed/screen.h"

#include "base/array.h"
#include "base/image.h"
#include "formats/files/unique.h"
#include "formats/sylpheed/assumptions.h"
#include "formats/sylpheed/guesses.h"
#include "formats/sylpheed/magic.h"
#include "formats/sylpheed/sprites.h"
#include "scene/scene.h"

#include <stdlib.h>

typedef struct builder {
    const blitref_readings *assume;
    blitref_resources resources;
    blitref_scene *scene;
    blitref_screen_sprites sprites;
    json_t *element_names;
    blitref_key *keys;
    size_t key_capacity;
} builder;

static blitref_status add_layout(builder *b, const blitref_resource_scope *scope, uint32_t group,
                                 blitref_error *err);

static bool assumes(const builder *b, blitref_sylpheed_assumption own, const char *value) {
    return blitref_sylpheed_reads(b->assume, own, value);
}

static blitref_clock clock_of(const blitref_layout *layout, bool repeats) {
    return (blitref_clock){layout->rate, layout->frame, layout->wait_pos, layout->end_pos + 1, repeats};
}

static blitref_pose initial_pose(const blitref_placed *p) {
    blitref_pose pose = blitref_pose_default();
    if (p && blitref_placed_is(p, BLITREF_RESOURCE_BITMAP)) {
        pose.x = p->resource->bitmap.x;
        pose.y = p->resource->bitmap.y;
    }
    return pose;
}

static blitref_key key_of(const builder *b, const blitref_layout_key *key) {
    const double rotate =
        !key->roll || assumes(b, BLITREF_SYLPHEED_ROLL, "clockwise") ? key->roll : 0.0 - key->roll;
    return (blitref_key){key->pos,
                         {key->x, key->y, (double)key->stretch_x / BLITREF_FULL_STRETCH,
                          (double)key->stretch_y / BLITREF_FULL_STRETCH, rotate,
                          blitref_color_from_argb(key->diffuse)},
                         key->yaw,
                         key->pitch};
}

static blitref_status set_keys(builder *b, const blitref_placed *p, blitref_element_desc *desc,
                               blitref_error *err) {
    const blitref_layout_key *keys = p->object->keys;
    const size_t count = p->stray ? 0 : p->object->key_count;
    BLITREF_TRY(BLITREF_RESERVE(b->keys, b->key_capacity, count + 1, err));
    b->keys[0] = (blitref_key){.pose = initial_pose(p)};
    for (size_t i = 0; i < count; i++)
        b->keys[i] = key_of(b, &keys[i]);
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
    if (assumes(b, BLITREF_SYLPHEED_STANDARD_SIZE, "scale")) {
        desc->zoom_x = (double)layout->width / width;
        desc->zoom_y = (double)layout->height / height;
    }
    return true;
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

static blitref_status add_object(builder *b, const blitref_resource_scope *scope, uint32_t group,
                                 blitref_placed *p, blitref_error *err) {
    const blitref_layout *layout = &scope->layout->layout;
    const bool hidden = p->stray && assumes(b, BLITREF_SYLPHEED_STRAY_PARENT, "hidden");
    blitref_element_desc desc = {p->name,
                                 BLITREF_ELEMENT_GROUP,
                                 .parent = group,
                                 .pivot_x = p->object->center_x,
                                 .pivot_y = p->object->center_y,
                                 .on_loop_clock = p->object->state & BLITREF_LOOP_BIT};
    if (!hidden && blitref_placed_is(p, BLITREF_RESOURCE_BITMAP)) {
        BLITREF_TRY(blitref_screen_sprite(&b->sprites, p->resource, p->object->name, &desc.sprite, err));
        desc.kind = BLITREF_ELEMENT_SPRITE;
        desc.state.filter =
            assumes(b, BLITREF_SYLPHEED_FILTER, "nearest") ? BLITREF_FILTER_NEAREST : BLITREF_FILTER_BILINEAR;
    }
    if (blitref_placed_is(p, BLITREF_RESOURCE_LAYOUT))
        desc.clock = clock_of(&p->resource->layout, desc.on_loop_clock);
    const bool resized = blitref_placed_is_drawable(p) && set_zoom(b, layout, p->resource, &desc);
    BLITREF_TRY(set_keys(b, p, &desc, err));
    const blitref_status status = blitref_scene_add_element(b->scene, &desc, &p->id, err);
    BLITREF_TRY(blitref_locate(err, status, "%s: byte %zu: %s", scope->layout->place, p->object->offset,
                               p->object->name));
    BLITREF_TRY(blitref_note_object(b->scene, p, resized, err));
    if (hidden || blitref_placed_is(p, BLITREF_RESOURCE_BITMAP))
        return BLITREF_OK;
    if (blitref_placed_is(p, BLITREF_RESOURCE_LAYOUT))
        return add_layout(b, &(blitref_resource_scope){p->resource, scope}, p->id, err);
    /* The element stays in the scene, empty, so that its keys say when something is missing. */
    if (blitref_placed_is_prm(p) && assumes(b, BLITREF_SYLPHEED_PRM, "quad"))
        BLITREF_TRY(add_preview(b, layout, p->id, err));
    return blitref_note_undrawable(b->scene, p, err);
}

static blitref_status add_objects(builder *b, const blitref_resource_scope *scope, uint32_t group,
                                  const blitref_objects *objects, blitref_error *err) {
    blitref_placed *const end = objects->in_file_order + objects->count;
    for (blitref_placed *p = objects->in_file_order; p < end; p++)
        if (!(p->name = blitref_unique_name(b->element_names, p->object->name)))
            return blitref_fail_memory(err);
    for (size_t i = 0; i < objects->count; i++)
        BLITREF_TRY(add_object(b, scope, group, objects->in_paint_order[i], err));
    for (const blitref_placed *p = objects->in_file_order; p < end; p++)
        if (p->leader)
            BLITREF_TRY(blitref_scene_follow(b->scene, p->id, p->leader->id, err));
    return BLITREF_OK;
}

static blitref_status add_layout(builder *b, const blitref_resource_scope *scope, uint32_t group,
                                 blitref_error *err) {
    blitref_objects objects;
    blitref_status status = blitref_objects_place(&b->resources, scope, b->assume, &objects, err);
    if (status == BLITREF_OK)
        status = add_objects(b, scope, group, &objects, err);
    blitref_objects_free(&objects);
    return status;
}

static blitref_status add_sources(const builder *b, const blitref_container *archive, blitref_error *err) {
    for (size_t i = 0; i < b->resources.count; i++)
        if (b->resources.items[i]->loose)
            BLITREF_TRY(blitref_scene_add_source(b->scene, b->resources.items[i]->place, err));
    return archive ? blitref_container_add_sources(archive, b->scene, err) : BLITREF_OK;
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
    const blitref_resource_scope outermost = {root, NULL};
    BLITREF_TRY(blitref_objects_check_nesting(&b->resources, &outermost, err));
    BLITREF_TRY(add_layout(b, &outermost, 0, err));
    BLITREF_TRY(blitref_note_screen(b->scene, &b->resources, err));
    return add_sources(b, source->container, err);
}

blitref_status blitref_screen_build(const blitref_screen_source *source, const blitref_load_options *options,
                                    blitref_built_screen *built, blitref_error *err) {
    builder b = {&options->assume, .element_names = json_object()};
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
