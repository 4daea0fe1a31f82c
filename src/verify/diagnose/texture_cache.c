#include "verify/diagnose/texture_cache.h"

#include "base/array.h"
#include "base/image.h"
#include "raster/texture.h"

#include <stdlib.h>
#include <string.h>

typedef struct blitref_altered {
    const blitref_texture *from;
    blitref_alteration alteration;
    blitref_texture *made;
} blitref_altered;

bool blitref_key_color_recurs(const blitref_texture *texture) {
    if (texture->key.kind != BLITREF_KEY_INDEX)
        return false;
    const blitref_picture *picture = &texture->picture;
    const uint32_t color = blitref_color_rgb(picture->palette[texture->key.value]);
    for (uint32_t index = 0; index < (uint32_t)picture->palette_size; index++)
        if (index != texture->key.value && blitref_color_rgb(picture->palette[index]) == color)
            return true;
    return false;
}

static bool same_palette(const blitref_texture *texture, const blitref_color *palette) {
    return memcmp(texture->picture.palette, palette, sizeof texture->picture.palette) == 0;
}

static bool changes(const blitref_texture *texture, blitref_alteration alteration,
                    const blitref_color *palette) {
    switch (alteration) {
    case BLITREF_ALTER_WRAP:
        return texture->border != BLITREF_BORDER_WRAP;
    case BLITREF_ALTER_KEY_BY_COLOR:
        return blitref_key_color_recurs(texture);
    case BLITREF_ALTER_PALETTE:
        return texture->picture.indices && !same_palette(texture, palette);
    case BLITREF_ALTER_PREMULTIPLY:
    case BLITREF_ALTER_DOUBLE_ALPHA:
    case BLITREF_ALTER_DROP_ALPHA:
        return !texture->plain.opaque;
    default:
        return true;
    }
}

static uint8_t scaled(uint8_t value, int32_t times, int32_t over) {
    return (uint8_t)blitref_min(255, (value * times + over / 2) / over);
}

static blitref_color alter_texel(blitref_color c, blitref_alteration alteration) {
    switch (alteration) {
    case BLITREF_ALTER_PREMULTIPLY:
        return (blitref_color){scaled(c.r, c.a, 255), scaled(c.g, c.a, 255), scaled(c.b, c.a, 255), c.a};
    case BLITREF_ALTER_DOUBLE_ALPHA:
        return (blitref_color){c.r, c.g, c.b, scaled(c.a, 255, 128)};
    case BLITREF_ALTER_DROP_ALPHA:
        return (blitref_color){c.r, c.g, c.b, 255};
    case BLITREF_ALTER_SWAP_RED_BLUE:
        return (blitref_color){c.b, c.g, c.r, c.a};
    default:
        return c;
    }
}

static blitref_status make(const blitref_texture *from, blitref_alteration alteration,
                           const blitref_color *palette, blitref_texture **made) {
    blitref_texture_desc desc = blitref_texture_describe(from);
    blitref_picture picture = *desc.picture;
    const blitref_image *old = &desc.picture->image;
    BLITREF_TRY(blitref_image_create(old->width, old->height, BLITREF_RGBA, &picture.image, NULL));
    blitref_color *texel = (blitref_color *)picture.image.pixels;
    const uint8_t *index = picture.indices;
    for (int32_t y = 0; y < old->height; y++) {
        const blitref_color *row = (const blitref_color *)blitref_image_at(old, 0, y);
        for (int32_t x = 0; x < old->width; x++)
            *texel++ =
                alteration == BLITREF_ALTER_PALETTE ? palette[*index++] : alter_texel(row[x], alteration);
    }
    if (alteration == BLITREF_ALTER_PALETTE)
        memcpy(picture.palette, palette, sizeof picture.palette);
    if (alteration == BLITREF_ALTER_WRAP)
        desc.border = BLITREF_BORDER_WRAP;
    if (alteration == BLITREF_ALTER_KEY_BY_COLOR)
        desc.key = (blitref_color_key){BLITREF_KEY_COLOR, blitref_color_rgb(picture.palette[desc.key.value])};
    else if (desc.key.kind == BLITREF_KEY_COLOR && alteration == BLITREF_ALTER_SWAP_RED_BLUE)
        desc.key.value = blitref_color_rgb(alter_texel(blitref_color_from_argb(desc.key.value), alteration));
    desc.picture = &picture;
    const blitref_status status = blitref_texture_create(&desc, made, NULL);
    blitref_image_free(&picture.image);
    return status;
}

const blitref_texture *blitref_texture_cache_alter(blitref_texture_cache *texture_cache,
                                                   const blitref_texture *texture,
                                                   blitref_alteration alteration,
                                                   const blitref_color *palette) {
    if (!texture || !changes(texture, alteration, palette))
        return texture;
    for (size_t i = texture_cache->count; i-- > 0;) {
        const blitref_altered *item = &texture_cache->items[i];
        if (item->from == texture && item->alteration == alteration &&
            (alteration != BLITREF_ALTER_PALETTE || same_palette(item->made, palette)))
            return item->made;
    }
    blitref_altered item = {texture, alteration};
    if (BLITREF_RESERVE(texture_cache->items, texture_cache->capacity, texture_cache->count + 1, NULL) !=
            BLITREF_OK ||
        make(texture, alteration, palette, &item.made) != BLITREF_OK) {
        texture_cache->failed = true;
        return texture;
    }
    texture_cache->items[texture_cache->count++] = item;
    return item.made;
}

void blitref_texture_cache_free(blitref_texture_cache *texture_cache) {
    for (size_t i = 0; i < texture_cache->count; i++)
        blitref_texture_free(texture_cache->items[i].made);
    free(texture_cache->items);
    *texture_cache = (blitref_texture_cache){0};
}
