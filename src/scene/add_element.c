/* Adding an element to a scene, once it is known to be sound. */
#include "base/array.h"
#include "raster/shape.h"
#include "raster/state.h"
#include "scene/clock.h"
#include "scene/curves.h"
#include "scene/direct3d/element.h"
#include "scene/scene.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The fields beyond the pose. `sized` says that a group may have a size. */
static blitref_status check_content(const blitref_scene *scene, const blitref_element_desc *desc, bool sized,
                                    const blitref_key *key, blitref_error *err) {
    if (key->fields & BLITREF_FIELD_SIZE &&
        ((desc->kind == BLITREF_ELEMENT_GROUP && !sized) || desc->mesh.vertices))
        return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                            "a group, a text or a mesh has no size; scale it instead");
    if (key->fields & BLITREF_FIELD_SIZE &&
        !(key->size[0] >= 0 && key->size[1] >= 0 && isfinite(key->size[0] + key->size[1])))
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "the size must be finite and not negative");
    if (key->fields & (BLITREF_FIELD_UV_OFFSET | BLITREF_FIELD_UV_SCALE) &&
        !(desc->sprite &&
          isfinite(key->uv_offset[0] + key->uv_offset[1] + key->uv_scale[0] + key->uv_scale[1])))
        return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                            "a UV offset or scale needs a plain sprite element, and finite numbers");
    if (key->fields & BLITREF_FIELD_SPRITE && !desc->sprite)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "only a plain sprite element can change its sprite");
    if (!(key->fields & BLITREF_FIELD_SPRITE))
        return BLITREF_OK;
    if (!blitref_scene_sprite(scene, key->sprite))
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "there is no sprite %u", key->sprite);
    const blitref_sprite *own = &scene->sprites[desc->sprite - 1], *other = &scene->sprites[key->sprite - 1];
    if (memcmp(&own->direct3d, &other->direct3d, sizeof own->direct3d) != 0)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                            "Direct3D draws \"%.100s\" by other rules than \"%.100s\"; use two elements",
                            other->desc.name, own->desc.name);
    return BLITREF_OK;
}

static blitref_status check_key(const blitref_key *key, double earliest, blitref_error *err) {
    const blitref_pose *pose = &key->pose;
    if (!(fabs(key->t) < BLITREF_MAX_TICK))
        return blitref_fail(err, BLITREF_ERR_LIMIT, "t is %g; it must be within %d of 0", key->t,
                            BLITREF_MAX_TICK);
    if (key->t < earliest)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "t is %g, after a key at %g; keys must ascend", key->t,
                            earliest);
    if (!isfinite(pose->x + pose->y + pose->scale_x + pose->scale_y + pose->rotate + key->yaw + key->pitch))
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "the pose is not finite");
    return blitref_easing_check(&key->easing, err);
}

static blitref_status check_keys(const blitref_scene *scene, const blitref_element_desc *desc, bool sized,
                                 blitref_error *err) {
    if (desc->key_count > BLITREF_MAX_KEYS - scene->key_count)
        return blitref_fail(err, BLITREF_ERR_LIMIT, "more than the limit of %d keys", BLITREF_MAX_KEYS);
    for (size_t i = 0; i < desc->key_count; i++) {
        const blitref_key *key = &desc->keys[i];
        const blitref_status status = check_key(key, i ? key[-1].t : key->t, err);
        BLITREF_TRY(blitref_locate(err, status, "keys[%zu]", i));
        BLITREF_TRY(check_content(scene, desc, sized, key, err));
    }
    return blitref_tracks_check(desc->keys, desc->key_count, err);
}

static blitref_status check_parent(const blitref_scene *scene, uint32_t parent, blitref_error *err) {
    if (!parent)
        return BLITREF_OK;
    uint32_t open = (uint32_t)scene->element_count;
    while (open > parent)
        open = scene->elements[open - 1].desc.parent;
    if (open != parent || scene->elements[parent - 1].desc.kind != BLITREF_ELEMENT_GROUP ||
        scene->elements[parent - 1].has_parts)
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
    BLITREF_TRY(blitref_scene_check_editable(scene, err));
    const blitref_element_desc *desc = blitref_scene_element(scene, follower);
    if (!desc || follower == leader || scene->elements[follower - 1].leads)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "an element that is followed cannot follow one");
    BLITREF_TRY(check_leader(scene, desc->parent, leader, err));
    scene->elements[follower - 1].desc.follows = leader;
    scene->elements[leader - 1].leads = true;
    return BLITREF_OK;
}

static blitref_status check_shape(const blitref_element_desc *desc, blitref_error *err) {
    const double *clip = desc->clip;
    if (desc->clipped && !(clip[2] >= 0 && clip[3] >= 0 && isfinite(clip[0] + clip[1] + clip[2] + clip[3])))
        return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                            "the clip must be finite, and its width and height not negative");
    if (!(desc->perspective >= 0))
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "the perspective must be 0 or more");
    if ((desc->shaded || desc->mesh.vertices) && desc->kind == BLITREF_ELEMENT_GROUP)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                            "a group takes no corner colours, and a group, a text or a panel no mesh");
    if (desc->shaded && desc->mesh.vertices)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "a mesh has no corners; colour its vertices");
    return blitref_mesh_check(&desc->mesh, err);
}

static blitref_status check_element(const blitref_scene *scene, const blitref_element_desc *desc,
                                    blitref_error *err) {
    BLITREF_TRY(blitref_scene_check_editable(scene, err));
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
    BLITREF_TRY(check_shape(desc, err));
    BLITREF_TRY(blitref_state_check(&desc->state, err));
    return blitref_d3d_element_check(scene, desc, err);
}

/* Gives the element copies of what its desc borrows. */
static blitref_status own_parts(blitref_element *element, blitref_error *err) {
    const blitref_element_desc given = element->desc;
    blitref_key *keys =
        given.key_count ? blitref_duplicate(given.keys, given.key_count * sizeof *keys) : NULL;
    element->desc.name = strdup(given.name ? given.name : "");
    element->desc.keys = keys;
    element->desc.states = element->states =
        given.states ? blitref_duplicate(given.states, sizeof *given.states) : NULL;
    const blitref_mesh *mesh = &given.mesh;
    element->desc.mesh.vertices =
        mesh->vertices ? blitref_duplicate(mesh->vertices, mesh->count * sizeof *mesh->vertices) : NULL;
    if (!element->desc.name || (mesh->vertices && !element->desc.mesh.vertices) ||
        (given.key_count && !keys) || (given.states && !element->states))
        return blitref_fail_memory(err);
    const blitref_key unset = blitref_key_default(given.sprite, element->size);
    return blitref_tracks_create(keys, given.key_count, &unset, &element->tracks, err);
}

static bool shows_mipmaps(const blitref_scene *scene, const blitref_element_desc *desc) {
    bool any = desc->sprite && blitref_sprite_has_mipmaps(&scene->sprites[desc->sprite - 1]);
    for (size_t i = 0; desc->sprite && i < desc->key_count; i++)
        any |= blitref_sprite_has_mipmaps(&scene->sprites[desc->keys[i].sprite - 1]);
    return any;
}

void blitref_natural_size(const blitref_scene *scene, const blitref_element_desc *desc, double size[2]) {
    const blitref_sprite *sprite = desc->sprite ? &scene->sprites[desc->sprite - 1] : NULL;
    size[0] = sprite ? sprite->box.width : desc->width;
    size[1] = sprite ? sprite->box.height : desc->height;
}

blitref_status blitref_scene_add_element(blitref_scene *scene, const blitref_element_desc *desc, uint32_t *id,
                                         blitref_error *err) {
    return blitref_scene_add_sized(scene, desc, NULL, id, err);
}

blitref_status blitref_scene_add_sized(blitref_scene *scene, const blitref_element_desc *desc,
                                       const double *size, uint32_t *id, blitref_error *err) {
    const blitref_element_desc given = *desc; /* it may point into the array that is about to grow */
    BLITREF_TRY(check_element(scene, &given, err));
    BLITREF_TRY(check_keys(scene, &given, size != NULL, err));
    BLITREF_TRY(BLITREF_RESERVE(scene->elements, scene->element_capacity, scene->element_count + 1, err));
    blitref_element *element = &scene->elements[scene->element_count++];
    *element = (blitref_element){given, given.parent ? scene->elements[given.parent - 1].depth + 1 : 1};
    element->desc.zoom_x = given.zoom_x != 0 ? given.zoom_x : 1;
    element->desc.zoom_y = given.zoom_y != 0 ? given.zoom_y : 1;
    blitref_natural_size(scene, &given, element->size);
    if (size)
        memcpy(element->size, size, sizeof element->size);
    const blitref_sprite *sprite = given.sprite ? &scene->sprites[given.sprite - 1] : NULL;
    if (sprite && !given.state.blend.color.source)
        element->desc.state.blend = sprite->desc.blend;
    blitref_status status = own_parts(element, err);
    if (status == BLITREF_OK)
        status =
            blitref_d3d_element_lower(scene, given.state.blend.color.source != BLITREF_FACTOR_DEFAULT, err);
    if (status != BLITREF_OK) {
        blitref_element_release(&scene->elements[--scene->element_count]);
        return status;
    }
    for (size_t i = 0; i < given.key_count; i++)
        element->tilts |= element->desc.keys[i].yaw != 0 || element->desc.keys[i].pitch != 0;
    element->desc.state.sampler = given.state.sampler; /* Direct3D's states say nothing of these two */
    element->desc.state.srgb = given.state.srgb;
    if (!given.state.sampler.mip_filter && shows_mipmaps(scene, &element->desc))
        element->desc.state.sampler.mip_filter = BLITREF_MIP_LINEAR;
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
