#include "formats/sylpheed/sprites.h"

#include "base/array.h"
#include "formats/files/unique.h"
#include "scene/scene.h"

#include <stdlib.h>

static blitref_status add_sprite(blitref_screen_sprites *sprites, blitref_resource *resource,
                                 const char *name, blitref_error *err) {
    const bool blank = sprites->outline || !resource->data;
    const blitref_readings assume = blitref_scene_describe(sprites->scene).assume;
    blitref_picture decoded = {0};
    if (!blank)
        BLITREF_TRY(
            blitref_bitmap_read(resource->data, resource->size, &assume, &resource->bitmap, &decoded, err));
    blitref_entry_free(&resource->content);
    resource->data = NULL;
    const blitref_picture one_texel = {.image = {(uint8_t[4]){0}, 1, 1}};
    const blitref_sprite_desc desc = {name,
                                      {blank ? &one_texel : &decoded},
                                      blank ? sprites->blank : 0,
                                      resource->bitmap.additive ? blitref_blend_add() : blitref_blend_over()};
    const blitref_status status = blitref_scene_add_sprite(sprites->scene, &desc, &resource->sprite, err);
    blitref_picture_free(&decoded);
    if (blank && !sprites->blank)
        sprites->blank = resource->sprite;
    return status;
}

blitref_status blitref_screen_sprite(blitref_screen_sprites *sprites, blitref_resource *resource,
                                     const char *name, uint32_t *id, blitref_error *err) {
    if (!resource->sprite) {
        const size_t count = blitref_scene_sprite_count(sprites->scene);
        BLITREF_TRY(BLITREF_RESERVE(sprites->origins, sprites->capacity, count + 1, err));
        sprites->origins[count] =
            (blitref_origin){resource->entry, resource->bitmap.width, resource->bitmap.height};
        char *unique = blitref_unique_name(sprites->names, name);
        const blitref_status status =
            unique ? add_sprite(sprites, resource, unique, err) : blitref_fail_memory(err);
        free(unique);
        BLITREF_TRY(blitref_locate(err, status, "%s", resource->place));
    }
    *id = resource->sprite;
    return BLITREF_OK;
}
