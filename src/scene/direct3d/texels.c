#include "scene/direct3d/texels.h"

#include "base/image.h"
#include "base/names.h"
#include "base/reader.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    const char *name;
    blitref_texel_format format;
} formats[] = {
    {"R8G8B8", {24, 0, {0xff0000, 0xff00, 0xff}}},
    {"A8R8G8B8", {32, 0, {0xff0000, 0xff00, 0xff, 0xff000000}}},
    {"X8R8G8B8", {32, 0, {0xff0000, 0xff00, 0xff}}},
    {"R5G6B5", {16, 0, {0xf800, 0x7e0, 0x1f}}},
    {"X1R5G5B5", {16, 0, {0x7c00, 0x3e0, 0x1f}}},
    {"A1R5G5B5", {16, 0, {0x7c00, 0x3e0, 0x1f, 0x8000}}},
    {"A4R4G4B4", {16, 0, {0xf00, 0xf0, 0xf, 0xf000}}},
    {"X4R4G4B4", {16, 0, {0xf00, 0xf0, 0xf}}},
    {"A8P8", {16, 8, {0, 0, 0, 0xff00}}},
    {"P8", {8, 8, {0}}},
    {"P4", {4, 4, {0}}},
    {"P2", {2, 2, {0}}},
    {"P1", {1, 1, {0}}},
};

blitref_status blitref_texel_format_from_name(const char *name, blitref_texel_format *format,
                                              blitref_error *err) {
    const char *names[BLITREF_COUNT(formats)];
    for (size_t i = 0; i < BLITREF_COUNT(formats); i++)
        names[i] = formats[i].name;
    size_t index = 0;
    BLITREF_TRY(blitref_name_lookup(name, names, BLITREF_COUNT(names), "texel format", &index, err));
    *format = formats[index].format;
    return BLITREF_OK;
}

const char *blitref_texel_format_name(const blitref_texel_format *format) {
    for (size_t i = 0; i < BLITREF_COUNT(formats); i++)
        if (memcmp(format, &formats[i].format, sizeof *format) == 0)
            return formats[i].name;
    return NULL;
}

static uint32_t low_bits(uint32_t count) {
    return (uint32_t)(((uint64_t)1 << count) - 1);
}

uint32_t blitref_texel_x_bits(const blitref_texel_format *format) {
    const uint32_t *masks = format->masks;
    return low_bits(format->bits) &
           ~(low_bits(format->index_bits) | masks[0] | masks[1] | masks[2] | masks[3]);
}

blitref_channels blitref_texel_channels(const blitref_texel_format *format) {
    blitref_channels channels = {0};
    blitref_channels_from_masks(format->masks, &channels, NULL);
    return channels;
}

static size_t texel_count(const blitref_picture *picture) {
    return (size_t)picture->image.width * (size_t)picture->image.height;
}

blitref_color blitref_picture_entry(const blitref_picture *picture, int32_t index) {
    blitref_color entry = picture->palette[index];
    entry.a = picture->raw_palette ? picture->fourth_bytes[index] : entry.a;
    return entry;
}

blitref_status blitref_picture_expand(blitref_picture *picture, bool palette_alpha, bool round,
                                      blitref_error *err) {
    const blitref_texel_format format = picture->texel_format;
    const blitref_channels channels = blitref_texel_channels(&format);
    blitref_color *pixels = (blitref_color *)picture->image.pixels;
    const size_t count = texel_count(picture);
    if (!picture->indices) {
        for (size_t i = 0; i < count; i++)
            pixels[i] = round ? blitref_channels_round(&channels, picture->raw[i])
                              : blitref_channels_unpack(&channels, picture->raw[i]);
        return BLITREF_OK;
    }
    for (int32_t i = 0; i < picture->palette_size; i++) {
        picture->fourth_bytes[i] = blitref_picture_entry(picture, i).a;
        picture->palette[i].a = palette_alpha ? picture->fourth_bytes[i] : 255;
    }
    picture->raw_palette = true;
    BLITREF_TRY(blitref_picture_apply_palette(picture, err));
    for (size_t i = 0; format.masks[BLITREF_ALPHA_MASK] && i < count; i++)
        pixels[i].a = (uint8_t)(picture->raw[i] >> 8);
    return BLITREF_OK;
}

blitref_status blitref_picture_set_palette(blitref_picture *picture, const blitref_color *entries,
                                           int32_t count, bool palette_alpha, blitref_error *err) {
    if (!entries || count < 1 || count > 256)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                            "an indexed texture needs a palette of 1 to 256 entries");
    memcpy(picture->palette, entries, (size_t)count * sizeof *entries);
    picture->palette_size = count;
    picture->raw_palette = false;
    picture->palette_alpha = palette_alpha;
    return blitref_picture_expand(picture, palette_alpha, false, err);
}

blitref_status blitref_texel_format_check(const blitref_texel_format *format, blitref_error *err) {
    if (format->index_bits)
        return blitref_texel_format_name(format)
                   ? BLITREF_OK
                   : blitref_fail(err, BLITREF_ERR_ARGUMENT,
                                  "an indexed format must be P1, P2, P4, P8 or A8P8");
    if (format->bits == 0 || format->bits % 8 != 0 || format->bits > 32)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                            "a texel has %" PRIu32 " bits; it needs 8, 16, 24 or 32", format->bits);
    uint32_t taken = ~low_bits(format->bits);
    for (size_t i = 0; i < 4; i++) {
        const uint32_t mask = format->masks[i];
        if ((mask & taken) || (!mask && i != BLITREF_ALPHA_MASK))
            return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                                "the channel mask 0x%08" PRIx32 " has no bits of its own in a %" PRIu32
                                "-bit texel",
                                mask, format->bits);
        taken |= mask;
    }
    return blitref_channels_from_masks(format->masks, &(blitref_channels){0}, err);
}

static blitref_status allocate_raw(blitref_picture *picture, const blitref_texel_format *format,
                                   blitref_error *err) {
    free(picture->raw);
    picture->texel_format = *format;
    picture->raw = calloc(texel_count(picture), sizeof *picture->raw);
    return picture->raw ? BLITREF_OK : blitref_fail_memory(err);
}

static void unpack_rows(const blitref_texels *texels, size_t pitch, blitref_picture *picture) {
    const uint32_t bits = texels->format.bits;
    size_t at = 0;
    for (size_t y = 0; y < (size_t)texels->height; y++) {
        const uint8_t *row = texels->bytes + y * pitch;
        for (size_t x = 0; x < (size_t)texels->width; x++, at++) {
            const uint8_t *first = row + x * bits / 8;
            picture->raw[at] = bits < 8 ? (uint32_t)*first >> (8 - bits - x * bits % 8) & low_bits(bits)
                                        : blitref_unpack(first, bits / 8, false);
            if (picture->indices)
                picture->indices[at] = (uint8_t)picture->raw[at];
        }
    }
}

blitref_status blitref_picture_from_texels(const blitref_texels *texels, blitref_picture *picture,
                                           blitref_error *err) {
    *picture = (blitref_picture){0};
    BLITREF_TRY(blitref_texel_format_check(&texels->format, err));
    BLITREF_TRY(blitref_size_check(texels->width, texels->height, "picture", err));
    const size_t row_bytes = ((size_t)texels->width * texels->format.bits + 7) / 8;
    if (!texels->bytes || (texels->pitch && texels->pitch < row_bytes))
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "the texels need bytes, and a pitch of at least %zu",
                            row_bytes);
    const bool indexed = texels->format.index_bits != 0;
    BLITREF_TRY(blitref_picture_create(texels->width, texels->height, indexed, picture, err));
    blitref_status status = allocate_raw(picture, &texels->format, err);
    if (status == BLITREF_OK) {
        unpack_rows(texels, texels->pitch ? texels->pitch : row_bytes, picture);
        status = indexed ? blitref_picture_set_palette(picture, texels->palette, texels->palette_size,
                                                       texels->palette_alpha, err)
                         : blitref_picture_expand(picture, false, false, err);
    }
    if (status != BLITREF_OK)
        blitref_picture_free(picture);
    return status;
}

blitref_status blitref_picture_narrow(blitref_picture *picture, const blitref_texel_format *format,
                                      blitref_error *err) {
    BLITREF_TRY(allocate_raw(picture, format, err));
    for (size_t i = 0; format->index_bits && i < texel_count(picture); i++) {
        picture->raw[i] = picture->indices[i];
        if (picture->raw[i] >> format->index_bits)
            return blitref_fail(err, BLITREF_ERR_ARGUMENT, "index %" PRIu32 " does not fit in it",
                                picture->raw[i]);
    }
    if (format->index_bits)
        return BLITREF_OK;
    free(picture->indices);
    picture->indices = NULL;
    picture->palette_size = 0;
    picture->palette_alpha = false;
    for (size_t i = 0; i < texel_count(picture); i++) {
        picture->raw[i] = 0;
        for (size_t channel = 0; channel < 4; channel++) {
            const uint32_t mask = format->masks[channel], value = picture->image.pixels[4 * i + channel];
            picture->raw[i] |= mask ? value << 24 >> __builtin_clz(mask) & mask : 0;
        }
    }
    return blitref_picture_expand(picture, false, false, err);
}

blitref_status blitref_picture_duplicate(const blitref_picture *from, blitref_picture *to,
                                         blitref_error *err) {
    blitref_picture fresh;
    *to = (blitref_picture){0};
    BLITREF_TRY(blitref_picture_create(from->image.width, from->image.height, from->indices, &fresh, err));
    *to = *from;
    to->image = fresh.image;
    to->indices = fresh.indices;
    to->raw = NULL;
    if (from->raw && allocate_raw(to, &from->texel_format, err) != BLITREF_OK) {
        blitref_picture_free(to);
        return BLITREF_ERR_MEMORY;
    }
    blitref_image_convert(&to->image, &from->image);
    if (from->indices)
        memcpy(to->indices, from->indices, texel_count(from));
    if (from->raw)
        memcpy(to->raw, from->raw, texel_count(from) * sizeof *to->raw);
    return BLITREF_OK;
}
