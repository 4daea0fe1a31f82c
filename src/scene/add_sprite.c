/* Adding a sprite to a scene. */
#include "base/array.h"
#include "base/image.h"
#include "raster/state.h"
#include "raster/texture.h"
#include "scene/scene.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_ATLAS_TEXELS = 1 << 24 };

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
    blitref_texture_desc cut = desc->texture;
    cut.rect = desc->bleed ? (blitref_box){0} : cut.rect;
    const blitref_picture *picture = cut.picture;
    const int64_t whole = picture ? blitref_box_area(blitref_image_box(&picture->image)) : 0;
    const int64_t part = blitref_box_area(cut.rect), texels = part && part < whole ? part : whole;
    if (scene->texel_count + texels > BLITREF_MAX_SCENE_TEXELS)
        return blitref_fail(err, BLITREF_ERR_LIMIT, "the sprites hold more than the limit of %d texels",
                            BLITREF_MAX_SCENE_TEXELS);
    BLITREF_TRY(blitref_d3d_texture_create(&scene->desc, &cut, texture, facts, err));
    scene->texel_count += texels;
    return BLITREF_OK;
}

/* The address alone might be that of another picture by now. */
static bool is_cut_from(const blitref_sprite *sprite, const blitref_sprite *other) {
    const blitref_image *part = &sprite->texture->picture.image;
    const blitref_box box = {sprite->atlas_x, sprite->atlas_y, part->width, part->height};
    if (!other->atlas || other->atlas_address != sprite->atlas_address ||
        memcmp(&other->atlas->key, &sprite->texture->key, sizeof other->atlas->key) != 0 ||
        !blitref_box_contains(blitref_image_box(&other->atlas->picture.image), box))
        return false;
    for (int32_t y = 0; y < box.height; y++)
        if (memcmp(blitref_image_at(&other->atlas->picture.image, box.x, box.y + y),
                   blitref_image_at(part, 0, y), 4 * (size_t)box.width) != 0)
            return false;
    return true;
}

/* Drawing never reads it, so past the limit a scene simply goes without. */
static blitref_status keep_atlas(blitref_scene *scene, blitref_texture_desc desc, blitref_sprite *sprite,
                                 blitref_error *err) {
    const int64_t whole = blitref_box_area(blitref_image_box(&desc.picture->image));
    if (blitref_box_area(blitref_image_box(&sprite->texture->picture.image)) == whole)
        return BLITREF_OK;
    sprite->atlas_x = desc.rect.x;
    sprite->atlas_y = desc.rect.y;
    sprite->atlas_address = (uintptr_t)desc.picture->image.pixels;
    for (size_t i = scene->sprite_count - 1; i-- > 0;)
        if (is_cut_from(sprite, &scene->sprites[i])) {
            sprite->atlas = scene->sprites[i].atlas;
            return BLITREF_OK;
        }
    if (scene->atlas_texel_count + whole > MOST_ATLAS_TEXELS)
        return BLITREF_OK;
    desc = (blitref_texture_desc){.picture = desc.picture, .key = desc.key};
    BLITREF_TRY(
        blitref_d3d_texture_create(&scene->desc, &desc, &sprite->atlas, &(blitref_d3d_facts){0}, err));
    sprite->owns_atlas = true;
    scene->atlas_texel_count += whole;
    return BLITREF_OK;
}

static bool has_part(const blitref_sprite_desc *desc) {
    return desc->bleed && memcmp(&desc->texture.rect, &(blitref_box){0}, sizeof desc->texture.rect) != 0;
}

static blitref_status check_part(const blitref_scene *scene, const blitref_sprite_desc *desc,
                                 blitref_error *err) {
    const blitref_sprite_desc *shared = blitref_scene_sprite(scene, desc->same_texture_as);
    const blitref_picture *picture = shared ? shared->texture.picture : desc->texture.picture;
    if (!has_part(desc) || !picture)
        return BLITREF_OK;
    return blitref_box_check(desc->texture.rect, "rect", picture->image.width, picture->image.height,
                             "picture", err);
}

static blitref_sprite sprite_of(const blitref_sprite_desc *desc, blitref_texture *texture) {
    blitref_sprite sprite = {*desc, texture};
    sprite.desc.texture = blitref_texture_describe(texture);
    sprite.desc.blend = blitref_blend_resolve(desc->blend);
    const blitref_box whole = blitref_image_box(&sprite.desc.texture.picture->image);
    sprite.box = has_part(desc) ? desc->texture.rect : whole;
    sprite.is_part = blitref_box_area(sprite.box) < blitref_box_area(whole);
    sprite.desc.texture.rect = sprite.is_part ? sprite.box : (blitref_box){0};
    return sprite;
}

blitref_status blitref_scene_add_sprite(blitref_scene *scene, const blitref_sprite_desc *desc, uint32_t *id,
                                        blitref_error *err) {
    BLITREF_TRY(blitref_scene_check_editable(scene, err));
    if (scene->sprite_count == BLITREF_MAX_ELEMENTS)
        return blitref_fail(err, BLITREF_ERR_LIMIT, "more than the limit of %d sprites",
                            BLITREF_MAX_ELEMENTS);
    BLITREF_TRY(blitref_state_check(&(blitref_state){.blend = desc->blend}, err));
    BLITREF_TRY(check_part(scene, desc, err));
    const blitref_sprite_desc given = *desc; /* it may point into the array that is about to grow */
    desc = &given;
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
    blitref_sprite *sprite = &scene->sprites[scene->sprite_count++];
    *sprite = sprite_of(desc, texture);
    sprite->desc.name = name;
    sprite->direct3d = facts;
    if (desc->same_texture_as) {
        const blitref_sprite *shared = &scene->sprites[desc->same_texture_as - 1];
        sprite->atlas = shared->atlas;
        sprite->atlas_x = shared->atlas_x;
        sprite->atlas_y = shared->atlas_y;
    } else if (keep_atlas(scene, desc->texture, sprite, err) != BLITREF_OK) {
        scene->sprite_count--;
        free(name);
        blitref_texture_free(texture);
        return blitref_fail_memory(err);
    }
    if (id)
        *id = (uint32_t)scene->sprite_count;
    return BLITREF_OK;
}
