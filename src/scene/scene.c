/* Building a scene, and reading it back. */
#include "scene/scene.h"

#include "base/array.h"
#include "base/image.h"
#include "base/names.h"
#include "raster/state.h"
#include "scene/assumptions.h"
#include "scene/clock.h"
#include "scene/direct3d/element.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

void blitref_scene_release(const void *owned) {
    free((void *)(uintptr_t)owned); /* NOLINT(performance-no-int-to-ptr) */
}

blitref_status blitref_scene_create(const blitref_scene_desc *desc, blitref_scene **scene,
                                    blitref_error *err) {
    *scene = NULL;
    BLITREF_TRY(blitref_size_check(desc->width, desc->height, "canvas", err));
    if (!(desc->rate >= 0 && isfinite(desc->rate)))
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "the rate is %g; it must be above 0", desc->rate);
    if (desc->length < 0 || desc->length > BLITREF_MAX_TICK)
        return blitref_fail(err, BLITREF_ERR_LIMIT, "the length must be from 1 to %d frames",
                            BLITREF_MAX_TICK);
    if ((uint32_t)desc->api >= BLITREF_D3D_API_COUNT)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "unknown API %u", desc->api);
    BLITREF_TRY(blitref_timeline_check(desc, err));
    *scene = calloc(1, sizeof **scene);
    if (!*scene)
        return blitref_fail_memory(err);
    (*scene)->desc = *desc;
    (*scene)->desc.rate = desc->rate > 0 ? desc->rate : 60;
    (*scene)->desc.clock.rate = 0;
    if (desc->assume.chosen[BLITREF_ASSUME_ROUNDING])
        (*scene)->desc.arithmetic = blitref_reading_is(&desc->assume, BLITREF_ASSUME_ROUNDING, "round")
                                        ? BLITREF_ROUND
                                        : BLITREF_TRUNCATE;
    return BLITREF_OK;
}

static void release_element(const blitref_element *element) {
    blitref_scene_release(element->desc.name);
    blitref_scene_release(element->desc.keys);
    free(element->states);
}

void blitref_scene_free(blitref_scene *scene) {
    if (!scene)
        return;
    for (size_t i = 0; i < scene->sprite_count; i++) {
        blitref_scene_release(scene->sprites[i].desc.name);
        if (!scene->sprites[i].desc.same_texture_as)
            blitref_texture_free(scene->sprites[i].texture);
    }
    for (size_t i = 0; i < scene->element_count; i++)
        release_element(&scene->elements[i]);
    for (size_t i = 0; i < scene->caveat_count; i++)
        blitref_scene_release(scene->caveats[i].name);
    for (size_t i = 0; i < scene->source_count; i++)
        free(scene->sources[i]);
    free(scene->sprites);
    free(scene->elements);
    free(scene->caveats);
    free(scene->sources);
    free(scene);
}

static blitref_status make_texture(blitref_scene *scene, const blitref_sprite_desc *desc,
                                   blitref_texture **texture, blitref_d3d_facts *facts, blitref_error *err) {
    if (desc->same_texture_as > scene->sprite_count)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "there is no sprite %u to share a texture with",
                            desc->same_texture_as);
    if (desc->same_texture_as) {
        *texture = scene->sprites[desc->same_texture_as - 1].texture;
        *facts = scene->sprites[desc->same_texture_as - 1].direct3d;
        return BLITREF_OK;
    }
    const blitref_picture *picture = desc->texture.picture;
    const int64_t whole = picture ? blitref_box_area(blitref_image_box(&picture->image)) : 0;
    const int64_t part = blitref_box_area(desc->texture.rect), texels = part && part < whole ? part : whole;
    if (scene->texel_count + texels > BLITREF_MAX_SCENE_TEXELS)
        return blitref_fail(err, BLITREF_ERR_LIMIT, "the sprites hold more than the limit of %d texels",
                            BLITREF_MAX_SCENE_TEXELS);
    BLITREF_TRY(blitref_d3d_texture_create(&scene->desc, &desc->texture, texture, facts, err));
    scene->texel_count += texels;
    return BLITREF_OK;
}

blitref_status blitref_scene_add_sprite(blitref_scene *scene, const blitref_sprite_desc *desc, uint32_t *id,
                                        blitref_error *err) {
    if (scene->sprite_count == BLITREF_MAX_ELEMENTS)
        return blitref_fail(err, BLITREF_ERR_LIMIT, "more than the limit of %d sprites",
                            BLITREF_MAX_ELEMENTS);
    BLITREF_TRY(blitref_state_check(&(blitref_state){.blend = desc->blend}, err));
    BLITREF_TRY(BLITREF_RESERVE(scene->sprites, scene->sprite_capacity, scene->sprite_count + 1, err));
    char *name = strdup(desc->name ? desc->name : "");
    blitref_texture *texture = NULL;
    blitref_d3d_facts facts;
    const blitref_status status =
        name ? make_texture(scene, desc, &texture, &facts, err) : blitref_fail_memory(err);
    if (status != BLITREF_OK) {
        free(name);
        return status;
    }
    scene->sprites[scene->sprite_count++] = (blitref_sprite){
        {name, blitref_texture_describe(texture), desc->same_texture_as, blitref_blend_resolve(desc->blend)},
        texture,
        facts};
    if (id)
        *id = (uint32_t)scene->sprite_count;
    return BLITREF_OK;
}

static blitref_status check_keys(const blitref_scene *scene, const blitref_element_desc *desc,
                                 blitref_error *err) {
    if (desc->key_count > BLITREF_MAX_KEYS - scene->key_count)
        return blitref_fail(err, BLITREF_ERR_LIMIT, "more than the limit of %d keys", BLITREF_MAX_KEYS);
    for (size_t i = 0; i < desc->key_count; i++) {
        const blitref_key *key = &desc->keys[i];
        const blitref_pose *pose = &key->pose;
        if (!(fabs(key->t) < BLITREF_MAX_TICK))
            return blitref_fail(err, BLITREF_ERR_LIMIT, "keys[%zu]: t is %g; it must be within %d of 0", i,
                                key->t, BLITREF_MAX_TICK);
        if (i > 0 && key->t < key[-1].t)
            return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                                "keys[%zu]: t is %g, after a key at %g; keys must ascend", i, key->t,
                                key[-1].t);
        if (!isfinite(pose->x + pose->y + pose->scale_x + pose->scale_y + pose->rotate + key->yaw +
                      key->pitch))
            return blitref_fail(err, BLITREF_ERR_ARGUMENT, "keys[%zu]: the pose is not finite", i);
    }
    return BLITREF_OK;
}

static blitref_status check_parent(const blitref_scene *scene, uint32_t parent, blitref_error *err) {
    if (!parent)
        return BLITREF_OK;
    uint32_t open = (uint32_t)scene->element_count;
    while (open > parent)
        open = scene->elements[open - 1].desc.parent;
    if (open != parent || scene->elements[parent - 1].desc.kind != BLITREF_ELEMENT_GROUP)
        return blitref_fail(
            err, BLITREF_ERR_ARGUMENT,
            "the parent, %u, must be a group, and the last element added or an ancestor of it", parent);
    if (scene->elements[parent - 1].depth == BLITREF_MAX_NESTING)
        return blitref_fail(err, BLITREF_ERR_LIMIT, "nested deeper than the limit of %d",
                            BLITREF_MAX_NESTING);
    return BLITREF_OK;
}

static blitref_status check_leader(const blitref_scene *scene, uint32_t parent, uint32_t leader,
                                   blitref_error *err) {
    const blitref_element_desc *desc = blitref_scene_element(scene, leader);
    if (!desc || desc->parent != parent || desc->follows)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                            "an element can follow only one that has the same parent and follows none");
    return BLITREF_OK;
}

blitref_status blitref_scene_follow(blitref_scene *scene, uint32_t follower, uint32_t leader,
                                    blitref_error *err) {
    const blitref_element_desc *desc = blitref_scene_element(scene, follower);
    if (!desc || follower == leader || scene->elements[follower - 1].leads)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "an element that is followed cannot follow one");
    BLITREF_TRY(check_leader(scene, desc->parent, leader, err));
    scene->elements[follower - 1].desc.follows = leader;
    scene->elements[leader - 1].leads = true;
    return BLITREF_OK;
}

static blitref_status check_element(const blitref_scene *scene, const blitref_element_desc *desc,
                                    blitref_error *err) {
    if (scene->element_count == BLITREF_MAX_ELEMENTS)
        return blitref_fail(err, BLITREF_ERR_LIMIT, "more than the limit of %d elements",
                            BLITREF_MAX_ELEMENTS);
    if ((uint32_t)desc->kind > BLITREF_ELEMENT_GROUP)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "unknown kind of element %u", desc->kind);
    if (desc->kind == BLITREF_ELEMENT_SPRITE ? !blitref_scene_sprite(scene, desc->sprite) : desc->sprite != 0)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                            "sprite %u: a sprite element needs one of the scene's, and other kinds none",
                            desc->sprite);
    if (!(desc->width >= 0 && desc->height >= 0 && desc->loop >= 0) ||
        !isfinite(desc->width + desc->height + desc->loop + desc->pivot_x + desc->pivot_y))
        return blitref_fail(
            err, BLITREF_ERR_ARGUMENT,
            "the size, the loop and the pivot must be finite, and the first two not negative");
    if (!isfinite(desc->zoom_x + desc->zoom_y) ||
        (desc->clock.end > 0 && desc->kind != BLITREF_ELEMENT_GROUP))
        return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                            "the zoom must be finite, and only a group has a clock");
    BLITREF_TRY(blitref_clock_check(&desc->clock, err));
    BLITREF_TRY(check_parent(scene, desc->parent, err));
    if (desc->on_loop_clock && blitref_clock_around(scene, desc->parent)->end == 0)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                            "it is on the loop clock, but there is no clock around it");
    if (desc->follows)
        BLITREF_TRY(check_leader(scene, desc->parent, desc->follows, err));
    BLITREF_TRY(blitref_state_check(&desc->state, err));
    BLITREF_TRY(blitref_d3d_element_check(scene, desc, err));
    return check_keys(scene, desc, err);
}

/* Gives the element copies of what its desc borrows. */
static blitref_status own_parts(blitref_element *element, blitref_error *err) {
    const blitref_element_desc given = element->desc;
    blitref_key *keys = given.key_count ? malloc(given.key_count * sizeof *keys) : NULL;
    element->desc.name = strdup(given.name ? given.name : "");
    element->desc.keys = keys;
    element->desc.states = element->states = given.states ? malloc(sizeof *element->states) : NULL;
    if (!element->desc.name || (given.key_count && !keys) || (given.states && !element->states))
        return blitref_fail_memory(err);
    if (keys)
        memcpy(keys, given.keys, given.key_count * sizeof *keys);
    if (given.states)
        *element->states = *given.states;
    return BLITREF_OK;
}

blitref_status blitref_scene_add_element(blitref_scene *scene, const blitref_element_desc *desc, uint32_t *id,
                                         blitref_error *err) {
    const blitref_element_desc given = *desc; /* it may point into the array that is about to grow */
    BLITREF_TRY(check_element(scene, &given, err));
    BLITREF_TRY(BLITREF_RESERVE(scene->elements, scene->element_capacity, scene->element_count + 1, err));
    blitref_element *element = &scene->elements[scene->element_count++];
    *element = (blitref_element){given, given.parent ? scene->elements[given.parent - 1].depth + 1 : 1};
    element->desc.zoom_x = given.zoom_x != 0 ? given.zoom_x : 1;
    element->desc.zoom_y = given.zoom_y != 0 ? given.zoom_y : 1;
    for (size_t i = 0; i < given.key_count; i++)
        element->tilts |= given.keys[i].yaw != 0 || given.keys[i].pitch != 0;
    const blitref_sprite *sprite = given.sprite ? &scene->sprites[given.sprite - 1] : NULL;
    if (sprite && !given.state.blend.color.source)
        element->desc.state.blend = sprite->desc.blend;
    blitref_status status = own_parts(element, err);
    if (status == BLITREF_OK)
        status =
            blitref_d3d_element_lower(scene, given.state.blend.color.source != BLITREF_FACTOR_DEFAULT, err);
    if (status != BLITREF_OK) {
        release_element(&scene->elements[--scene->element_count]);
        return status;
    }
    blitref_state_resolve(&element->desc.state, sprite ? sprite->texture : NULL);
    if (given.key_count)
        scene->last_key = fmax(scene->last_key, given.keys[given.key_count - 1].t);
    if (given.follows)
        scene->elements[given.follows - 1].leads = true;
    scene->key_count += given.key_count;
    scene->quad_count += given.kind != BLITREF_ELEMENT_GROUP;
    if (id)
        *id = (uint32_t)scene->element_count;
    return BLITREF_OK;
}

blitref_status blitref_scene_add_source(blitref_scene *scene, const char *path, blitref_error *err) {
    BLITREF_TRY(BLITREF_RESERVE(scene->sources, scene->source_capacity, scene->source_count + 1, err));
    char *copy = strdup(path);
    if (!copy)
        return blitref_fail_memory(err);
    scene->sources[scene->source_count++] = copy;
    return BLITREF_OK;
}

blitref_scene_desc blitref_scene_describe(const blitref_scene *scene) {
    blitref_scene_desc desc = scene->desc;
    const double last = desc.clock.end > 0 ? desc.clock.end + desc.hold : scene->last_key;
    desc.length = desc.length ? desc.length : (int64_t)ceil(last) + 1;
    desc.rest = blitref_clock_wait(&desc.clock);
    return desc;
}

uint32_t blitref_scene_sprite_count(const blitref_scene *scene) {
    return (uint32_t)scene->sprite_count;
}

uint32_t blitref_scene_element_count(const blitref_scene *scene) {
    return (uint32_t)scene->element_count;
}

const blitref_sprite_desc *blitref_scene_sprite(const blitref_scene *scene, uint32_t id) {
    return id >= 1 && id <= scene->sprite_count ? &scene->sprites[id - 1].desc : NULL;
}

const blitref_element_desc *blitref_scene_element(const blitref_scene *scene, uint32_t id) {
    return id >= 1 && id <= scene->element_count ? &scene->elements[id - 1].desc : NULL;
}

blitref_status blitref_scene_find(const blitref_scene *scene, const char *name, uint32_t *id,
                                  blitref_error *err) {
    for (size_t i = 0; i < scene->element_count; i++) {
        if (strcmp(scene->elements[i].desc.name, name) == 0) {
            *id = (uint32_t)i + 1;
            return BLITREF_OK;
        }
    }
    blitref_nearest nearest = {.typed = name};
    for (size_t i = 0; i < scene->element_count; i++)
        blitref_nearest_offer(&nearest, scene->elements[i].desc.name);
    return blitref_fail_unknown(err, BLITREF_ERR_ARGUMENT, "element", &nearest);
}
