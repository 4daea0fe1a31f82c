#include "raster/texture.h"

#include "base/image.h"

#include <stdlib.h>
#include <string.h>

static blitref_status check_key(const blitref_texture_desc *desc, blitref_error *err) {
    const blitref_color_key key = desc->key;
    if ((uint32_t)key.kind > BLITREF_KEY_RAW)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "unknown kind of key %u", key.kind);
    if (key.kind == BLITREF_KEY_INDEX && !desc->picture->indices)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                            "the key is index %u, but the picture has no palette; give a colour", key.value);
    const blitref_texel_format *format = &desc->picture->texel_format;
    const uint32_t last_index = format->index_bits ? (1U << format->index_bits) - 1 : 255;
    if (key.kind == BLITREF_KEY_INDEX && key.value > last_index)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "the key is index %u; indices end at %u", key.value,
                            last_index);
    if (key.kind == BLITREF_KEY_RAW && desc->picture->indices)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "the key of an indexed picture is an index");
    if (key.kind == BLITREF_KEY_RAW && desc->picture->raw && format->bits < 32 && key.value >> format->bits)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "the key 0x%x does not fit a texel of %u bits",
                            key.value, format->bits);
    return BLITREF_OK;
}

static blitref_status check_desc(const blitref_texture_desc *desc, blitref_box *rect, blitref_error *err) {
    BLITREF_TRY(blitref_image_check(desc->picture ? &desc->picture->image : NULL, "picture", err));
    const blitref_box whole = blitref_image_box(&desc->picture->image), asked = desc->rect;
    *rect = blitref_box_given(asked) ? asked : whole;
    if (blitref_box_empty(*rect) || !blitref_box_contains(whole, *rect))
        return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                            "the rect [%d, %d, %d, %d] does not lie inside the %dx%d picture", asked.x,
                            asked.y, asked.width, asked.height, whole.width, whole.height);
    return check_key(desc, err);
}

/* The part `rect` of values that lie in packed rows of `width`. NULL without memory. */
static void *cut(const void *values, size_t value_bytes, int32_t width, blitref_box rect) {
    const size_t row_bytes = (size_t)rect.width * value_bytes;
    uint8_t *part = malloc(row_bytes * (size_t)rect.height);
    for (int32_t y = 0; part && y < rect.height; y++)
        memcpy(part + (size_t)y * row_bytes,
               (const uint8_t *)values + (size_t)((rect.y + y) * width + rect.x) * value_bytes, row_bytes);
    return part;
}

static blitref_status copy_picture(blitref_texture *texture, const blitref_picture *from, blitref_box rect,
                                   blitref_error *err) {
    blitref_picture *to = &texture->picture;
    *to = *from;
    to->indices = from->indices ? cut(from->indices, sizeof *from->indices, from->image.width, rect) : NULL;
    to->raw = from->raw ? cut(from->raw, sizeof *from->raw, from->image.width, rect) : NULL;
    to->palette_size = from->indices ? from->palette_size : 0;
    if ((from->indices && !to->indices) || (from->raw && !to->raw))
        return blitref_fail_memory(err);
    const blitref_image part = blitref_image_part(&from->image, rect);
    return blitref_surface_copy(&part, texture->border, &texture->plain, &to->image, err);
}

static blitref_status copy_bound(const blitref_texture_desc *desc, const blitref_image *bound,
                                 blitref_box rect, blitref_surface *surface, blitref_error *err) {
    BLITREF_TRY(blitref_image_check(bound, "bound of the picture", err));
    if (bound->width != desc->picture->image.width || bound->height != desc->picture->image.height ||
        desc->key.kind)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                            "`low` and `high` need the picture's size, and no key");
    const blitref_image part = blitref_image_part(bound, rect);
    blitref_image view;
    return blitref_surface_copy(&part, desc->border, surface, &view, err);
}

static bool matches_key(const blitref_texture *texture, blitref_color texel, size_t at) {
    const blitref_picture *picture = &texture->picture;
    uint32_t stored = blitref_color_rgb(texel);
    if (texture->key.kind == BLITREF_KEY_INDEX)
        stored = picture->indices[at];
    else if (texture->key.kind == BLITREF_KEY_RAW && picture->raw)
        stored = picture->raw[at];
    else if (texture->key.kind == BLITREF_KEY_RAW && (!texture->plain.opaque || texture->key.value >> 24))
        stored |= (uint32_t)texel.a << 24;
    return ((stored ^ texture->key.value) & ~texture->key.ignored) == 0;
}

/* Makes `surface` a copy of the plain texels in which each member has `alpha`. */
static blitref_status mark_members(const blitref_texture *texture, uint8_t alpha, blitref_surface *surface,
                                   blitref_error *err) {
    const blitref_plane *plain = &texture->plain.plane;
    blitref_image image;
    BLITREF_TRY(blitref_surface_create(plain->width, plain->height, surface, &image, err));
    const uint8_t *member = texture->members;
    for (int32_t y = 0; y < plain->height; y++) {
        blitref_color *row = (blitref_color *)blitref_image_at(&image, 0, y);
        for (int32_t x = 0; x < plain->width; x++, member++) {
            row[x] = plain->origin[y * plain->stride + x];
            row[x].a = *member ? alpha : row[x].a;
        }
    }
    return blitref_surface_finish(surface, &image, texture->border, err);
}

static blitref_status apply_key(blitref_texture *texture, blitref_error *err) {
    const blitref_plane *plain = &texture->plain.plane;
    texture->members = calloc((size_t)plain->width, (size_t)plain->height);
    if (!texture->members)
        return blitref_fail_memory(err);
    bool clear_members = false;
    size_t at = 0;
    for (int32_t y = 0; y < plain->height; y++) {
        for (int32_t x = 0; x < plain->width; x++, at++) {
            const blitref_color texel = plain->origin[y * plain->stride + x];
            texture->members[at] = matches_key(texture, texel, at);
            clear_members |= texture->members[at] && texel.a == 0;
        }
    }
    texture->unkeyed = clear_members ? &texture->marked : &texture->plain;
    if (clear_members)
        BLITREF_TRY(mark_members(texture, 255, &texture->marked, err));
    return mark_members(texture, 0, &texture->keyed, err);
}

static blitref_status fill(blitref_texture *texture, const blitref_texture_desc *desc, blitref_box rect,
                           blitref_error *err) {
    BLITREF_TRY(copy_picture(texture, desc->picture, rect, err));
    if (desc->key.kind != BLITREF_KEY_NONE)
        BLITREF_TRY(apply_key(texture, err));
    if (!desc->low != !desc->high)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "give both `low` and `high`, or neither");
    if (desc->low && desc->high) {
        BLITREF_TRY(copy_bound(desc, desc->low, rect, &texture->low, err));
        BLITREF_TRY(copy_bound(desc, desc->high, rect, &texture->high, err));
    }
    return blitref_texture_add_mipmaps(texture, desc, err);
}

blitref_status blitref_texture_create(const blitref_texture_desc *desc, blitref_texture **texture,
                                      blitref_error *err) {
    *texture = NULL;
    blitref_box rect;
    BLITREF_TRY(check_desc(desc, &rect, err));
    blitref_texture *made = calloc(1, sizeof *made);
    if (!made)
        return blitref_fail_memory(err);
    made->key = desc->key;
    made->border = desc->border;
    const blitref_status status = fill(made, desc, rect, err);
    if (status == BLITREF_OK)
        *texture = made;
    else
        blitref_texture_free(made);
    return status;
}

void blitref_texture_free(blitref_texture *texture) {
    if (!texture)
        return;
    for (int32_t i = 0; i <= texture->mipmap_count; i++) {
        blitref_texture *level = i ? &texture->mipmaps[i - 1] : texture;
        blitref_surface_free(&level->plain);
        blitref_surface_free(&level->low);
        blitref_surface_free(&level->high);
        blitref_surface_free(&level->high_in_light);
    }
    free(texture->mipmaps);
    free(texture->given_mipmaps);
    blitref_surface_free(&texture->keyed);
    blitref_surface_free(&texture->marked);
    free(texture->picture.indices);
    free(texture->picture.raw);
    free(texture->members);
    free(texture);
}

blitref_texture_desc blitref_texture_describe(const blitref_texture *texture) {
    return (blitref_texture_desc){.picture = &texture->picture,
                                  .key = texture->key,
                                  .border = texture->border,
                                  .mipmaps = texture->given_mipmaps,
                                  .mipmap_count = texture->given_count,
                                  .generate_mipmaps = texture->mipmap_count > texture->given_count};
}
