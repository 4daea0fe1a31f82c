#include "verify/diagnose/texture_cache.h"

#include "base/array.h"
#include "base/image.h"
#include "formats/picture/profile.h"
#include "raster/bounds/lanes.h"
#include "raster/texture.h"
#include "verify/diagnose/thresholds.h"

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
    case BLITREF_ALTER_PROFILE:
        return texture->picture.profile.present;
    case BLITREF_ALTER_COMPRESS:
        return !texture->members;
    default:
        return true;
    }
}

static uint8_t scaled(uint8_t value, int32_t times, int32_t over) {
    return (uint8_t)blitref_min(255, (value * times + over / 2) / over);
}

/* The lowest `bits` of the value, which are 4 or more. */
static uint8_t widened(int32_t value, int32_t bits) {
    value &= (1 << bits) - 1;
    return (uint8_t)(value << (8 - bits) | value >> (2 * bits - 8));
}

/* Packed into 16 bits with one number of green bits, and unpacked with another. */
static blitref_color repacked(blitref_color c, int32_t written, int32_t read) {
    const int32_t word = c.r >> 3 << (5 + written) | c.g >> (8 - written) << 5 | c.b >> 3;
    return (blitref_color){widened(word >> (5 + read), 5), widened(word >> 5, read), widened(word, 5), c.a};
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
    case BLITREF_ALTER_4444:
        return (blitref_color){widened(c.r >> 4, 4), widened(c.g >> 4, 4), widened(c.b >> 4, 4),
                               widened(c.a >> 4, 4)};
    case BLITREF_ALTER_4444_SHIFTED:
        return (blitref_color){c.r & 0xf0, c.g & 0xf0, c.b & 0xf0, widened(c.a >> 4, 4)};
    case BLITREF_ALTER_565:
        return repacked(c, 6, 6);
    case BLITREF_ALTER_565_AS_555:
        return repacked(c, 6, 5);
    case BLITREF_ALTER_555_AS_565:
        return repacked(c, 5, 6);
    default:
        return c;
    }
}

/* An encoder puts a block's colours on a line between two of 16 bits, so none leaves their hull by much. */
static void bound_block(const blitref_image *image, blitref_box block, const blitref_image bounds[2]) {
    const blitref_lanes step = {BLITREF_BLOCK_LEVEL_PLAY, BLITREF_BLOCK_LEVEL_PLAY, BLITREF_BLOCK_LEVEL_PLAY,
                                0};
    blitref_range hull = blitref_range_empty();
    for (int32_t y = block.y; y < block.y + block.height; y++)
        for (int32_t x = block.x; x < block.x + block.width; x++)
            hull = blitref_range_hull(hull, blitref_range_of(blitref_image_read(image, x, y)));
    /* Alpha is coded by itself, in steps of a seventh of its range at most, or in 4 bits. */
    const blitref_lanes spread = hull.high - hull.low;
    const blitref_lanes reach = {255, 255, 255, spread[BLITREF_ALPHA_LANE] / 7 + 8};
    hull = blitref_range_widen(hull, step + spread / 8);
    for (int32_t y = block.y; y < block.y + block.height; y++)
        for (int32_t x = block.x; x < block.x + block.width; x++) {
            const blitref_range own =
                blitref_range_widen(blitref_range_of(blitref_image_read(image, x, y)), reach);
            blitref_pixel_write(blitref_image_at(&bounds[0], x, y), BLITREF_RGBA,
                                blitref_lanes_color(blitref_lanes_max(own.low, hull.low)));
            blitref_pixel_write(blitref_image_at(&bounds[1], x, y), BLITREF_RGBA,
                                blitref_lanes_color(blitref_lanes_min(own.high, hull.high)));
        }
}

static blitref_status make_compressed(const blitref_texture *from, blitref_texture **made) {
    blitref_texture_desc desc = blitref_texture_describe(from);
    const blitref_image *image = &desc.picture->image;
    blitref_image bounds[2] = {{0}};
    blitref_status status = BLITREF_OK;
    for (size_t i = 0; i < 2 && status == BLITREF_OK; i++)
        status = blitref_image_create(image->width, image->height, BLITREF_RGBA, &bounds[i], NULL);
    for (int32_t y = 0; y < image->height && status == BLITREF_OK; y += 4)
        for (int32_t x = 0; x < image->width; x += 4)
            bound_block(image, blitref_box_intersect((blitref_box){x, y, 4, 4}, blitref_image_box(image)),
                        bounds);
    desc.low = &bounds[0];
    desc.high = &bounds[1];
    if (status == BLITREF_OK)
        status = blitref_texture_create(&desc, made, NULL);
    blitref_image_free(&bounds[0]);
    blitref_image_free(&bounds[1]);
    return status;
}

static blitref_status make(const blitref_texture *from, blitref_alteration alteration,
                           const blitref_color *palette, blitref_texture **made) {
    if (alteration == BLITREF_ALTER_COMPRESS)
        return make_compressed(from, made);
    blitref_texture_desc desc = blitref_texture_describe(from);
    blitref_picture picture = *desc.picture;
    const blitref_image *old = &desc.picture->image;
    BLITREF_TRY(blitref_image_create(old->width, old->height, BLITREF_RGBA, &picture.image, NULL));
    blitref_color *texel = (blitref_color *)picture.image.pixels;
    const uint8_t *index = picture.indices;
    for (int32_t y = 0; y < old->height; y++) {
        const blitref_color *row = (const blitref_color *)blitref_image_at(old, 0, y);
        for (int32_t x = 0; x < old->width; x++)
            *texel++ = alteration == BLITREF_ALTER_PALETTE ? palette[*index++]
                       : alteration == BLITREF_ALTER_PROFILE
                           ? blitref_profile_to_srgb(&picture.profile, row[x])
                           : alter_texel(row[x], alteration);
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
