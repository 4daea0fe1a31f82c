/* A texture's smaller levels, and the range that a GPU's own may lie in. */
#include "base/image.h"
#include "raster/arithmetic.h"
#include "raster/bounds/lanes.h"
#include "raster/srgb.h"
#include "raster/texture.h"

#include <stdlib.h>

/* The texels of one axis that lie under a texel of the next level. */
typedef struct footprint {
    int32_t first, count;
    int32_t tap,
        weight; /* of a bilinear sample at its centre: the first tap, and the second's share of 256 */
} footprint;

typedef enum estimate { VALUE, LOW, HIGH, HIGH_IN_LIGHT } estimate;

static footprint footprint_of(int32_t at, int32_t size) {
    if (size == 1)
        return (footprint){0, 1};
    const int32_t centre = (int32_t)((int64_t)(2 * at + 1) * size * 128 / (size / 2)) - 128;
    return (footprint){2 * at, 2 + size % 2, centre / 256, centre % 256};
}

static blitref_color mix_at(const blitref_plane *from, footprint x, footprint y) {
    const uint8_t *top = (const uint8_t *)(from->origin + y.tap * from->stride + x.tap),
                  *bottom = top + 4 * from->stride;
    uint8_t mixed[4];
    for (size_t i = 0; i < 4; i++)
        mixed[i] = (uint8_t)(((top[i] * (256 - x.weight) + top[i + 4] * x.weight) * (256 - y.weight) +
                              (bottom[i] * (256 - x.weight) + bottom[i + 4] * x.weight) * y.weight + 32768) >>
                             16);
    return (blitref_color){mixed[0], mixed[1], mixed[2], mixed[3]};
}

/* Drivers agree, but for rounding, only on the mean of two texels by two. */
static blitref_color bound_at(const blitref_plane *from, footprint x, footprint y, estimate which) {
    const int32_t count = x.count * y.count;
    const float share = 1 / (float)count;
    blitref_range all = blitref_range_empty();
    blitref_lanes mean = {0};
    int32_t light[3] = {0};
    for (int32_t row = y.first; row < y.first + y.count; row++)
        for (int32_t column = x.first; column < x.first + x.count; column++) {
            const blitref_color texel = from->origin[row * from->stride + column];
            all = blitref_range_hull(all, blitref_range_of(texel));
            mean += blitref_lanes_of(texel) * share;
            for (size_t i = 0; i < 3 && which == HIGH_IN_LIGHT; i++)
                light[i] += blitref_srgb_light[blitref_channel(texel, i)];
        }
    if (x.count > 2 || y.count > 2)
        return blitref_lanes_color(which == LOW ? all.low : all.high);
    if (which == LOW)
        return blitref_lanes_color(blitref_lanes_max(all.low, mean - 0.6F));
    for (int32_t i = 0; i < 3 && which == HIGH_IN_LIGHT; i++)
        if (all.low[i] < all.high[i])
            mean[i] = blitref_srgb_encode(light[i] / count);
    return blitref_lanes_color(blitref_lanes_min(all.high, mean + 1));
}

static blitref_status generate(const blitref_plane *from, estimate which, blitref_border border,
                               blitref_surface *surface, blitref_error *err) {
    blitref_image image;
    BLITREF_TRY(blitref_surface_create(blitref_max(from->width / 2, 1), blitref_max(from->height / 2, 1),
                                       surface, &image, err));
    for (int32_t y = 0; y < image.height; y++) {
        const footprint down = footprint_of(y, from->height);
        for (int32_t x = 0; x < image.width; x++) {
            const footprint across = footprint_of(x, from->width);
            blitref_pixel_write(blitref_image_at(&image, x, y), BLITREF_RGBA,
                                which == VALUE ? mix_at(from, across, down)
                                               : bound_at(from, across, down, which));
        }
    }
    return blitref_surface_finish(surface, &image, border, err);
}

static blitref_status generate_level(const blitref_texture *last, blitref_texture *level,
                                     blitref_error *err) {
    const blitref_plane *from = last->members ? &last->keyed.plane : &last->plain.plane;
    const bool ranged = last->low.allocation != NULL;
    BLITREF_TRY(generate(from, VALUE, level->border, &level->plain, err));
    BLITREF_TRY(generate(ranged ? &last->low.plane : from, LOW, level->border, &level->low, err));
    const blitref_plane *high = ranged ? &last->high.plane : from;
    BLITREF_TRY(generate(high, HIGH, level->border, &level->high, err));
    return generate(last->high_in_light.allocation ? &last->high_in_light.plane : high, HIGH_IN_LIGHT,
                    level->border, &level->high_in_light, err);
}

static blitref_status copy_level(blitref_texture *texture, int32_t index, const blitref_image *given,
                                 blitref_error *err) {
    const int32_t width = blitref_max(texture->plain.plane.width >> index, 1),
                  height = blitref_max(texture->plain.plane.height >> index, 1);
    BLITREF_TRY(blitref_image_check(given, "mipmap", err));
    if (given->width != width || given->height != height)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "mipmap level %d is %dx%d; it must be %dx%d", index,
                            given->width, given->height, width, height);
    return blitref_surface_copy(given, texture->border, &texture->mipmaps[index - 1].plain,
                                &texture->given_mipmaps[index - 1], err);
}

blitref_status blitref_texture_add_mipmaps(blitref_texture *texture, const blitref_texture_desc *desc,
                                           blitref_error *err) {
    int32_t most = 0;
    while (blitref_max(texture->plain.plane.width, texture->plain.plane.height) >> most > 1)
        most++;
    if (desc->mipmap_count < 0 || desc->mipmap_count > most || (desc->mipmap_count && !desc->mipmaps))
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "%d mipmaps are named; a %dx%d texture takes up to %d",
                            desc->mipmap_count, texture->plain.plane.width, texture->plain.plane.height,
                            most);
    const int32_t count = desc->generate_mipmaps ? most : desc->mipmap_count;
    if (count == 0)
        return BLITREF_OK;
    texture->mipmaps = calloc((size_t)count, sizeof *texture->mipmaps);
    texture->given_mipmaps = calloc((size_t)count, sizeof *texture->given_mipmaps);
    if (!texture->mipmaps || !texture->given_mipmaps)
        return blitref_fail_memory(err);
    texture->mipmap_count = count;
    texture->given_count = desc->mipmap_count;
    for (int32_t i = 0; i < count; i++) {
        texture->mipmaps[i].border = texture->border;
        BLITREF_TRY(i < desc->mipmap_count
                        ? copy_level(texture, i + 1, &desc->mipmaps[i], err)
                        : generate_level(blitref_texture_level(texture, i), &texture->mipmaps[i], err));
    }
    return BLITREF_OK;
}
