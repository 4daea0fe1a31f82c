#include "scene/direct3d/sprite.h"

#include "base/image.h"
#include "raster/texture.h"
#include "scene/assumptions.h"
#include "scene/direct3d/texels.h"

static blitref_status check_format(blitref_d3d_api api, const blitref_texel_format *format,
                                   blitref_error *err) {
    const bool a8p8 = format->index_bits && format->masks[BLITREF_ALPHA_MASK];
    const bool narrow_index = format->index_bits && format->index_bits < 8;
    if (api >= BLITREF_D3D8 ? narrow_index : a8p8)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "%s has no %s textures", blitref_d3d_api_name(api),
                            blitref_texel_format_name(format));
    return BLITREF_OK;
}

/* Direct3D never compares expanded colours, so a colour is taken only where it is the raw value too. */
static blitref_status make_key_raw(const blitref_scene_desc *scene, const blitref_picture *picture,
                                   blitref_color_key *key, blitref_error *err) {
    const blitref_texel_format *format = &picture->texel_format;
    if (key->kind == BLITREF_KEY_NONE)
        return BLITREF_OK;
    if (scene->api >= BLITREF_D3D8)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                            "%s has no colour key; put it in the picture's alpha, as D3DX does on loading",
                            blitref_d3d_api_name(scene->api));
    if (picture->indices && key->kind == BLITREF_KEY_COLOR)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                            "the key of an indexed texture is an index, not a colour");
    if (key->kind == BLITREF_KEY_COLOR && picture->raw &&
        (format->masks[0] != 0xff0000 || format->masks[BLITREF_ALPHA_MASK]))
        return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                            "the key is compared with raw texels, so give it as one, such as \"0x%x\"",
                            picture->raw[0]);
    if (key->kind == BLITREF_KEY_COLOR && picture->raw)
        key->kind = BLITREF_KEY_RAW;
    if (key->kind == BLITREF_KEY_RAW && picture->raw)
        key->ignored = blitref_reading_is(&scene->assume, BLITREF_ASSUME_KEY_X_BITS, "compared")
                           ? 0
                           : blitref_texel_x_bits(format);
    return BLITREF_OK;
}

static blitref_d3d_facts examine(const blitref_texture *texture) {
    const blitref_picture *picture = &texture->picture;
    const blitref_texel_format *format = &picture->texel_format;
    blitref_d3d_facts facts = {
        .indexed = picture->indices != NULL,
        .narrow_index = format->index_bits && format->index_bits < 8,
        .keyed = texture->members != NULL,
        .own_alpha = picture->raw ? format->masks[BLITREF_ALPHA_MASK] != 0
                                  : !picture->indices && !texture->plain.opaque,
        .alpha_palette = picture->palette_alpha,
    };
    for (int32_t i = 0; i < picture->palette_size; i++)
        facts.alpha_palette |= picture->palette[i].a != 255;
    const uint32_t x_bits = facts.keyed ? blitref_texel_x_bits(format) : 0;
    const blitref_channels channels = blitref_texel_channels(format);
    const bool narrow = format->bits < 24;
    const int64_t count =
        picture->raw && !facts.indexed ? blitref_box_area(blitref_image_box(&picture->image)) : 0;
    for (int64_t i = 0; i < count && (x_bits || (narrow && !facts.widening_decides)); i++) {
        const uint32_t raw = picture->raw[i], difference = raw ^ texture->key.value;
        facts.x_bits_decide |= difference && !(difference & ~x_bits);
        facts.widening_decides = facts.widening_decides ||
                                 (narrow && !blitref_color_equal(blitref_channels_unpack(&channels, raw),
                                                                 blitref_channels_round(&channels, raw)));
    }
    return facts;
}

/* Makes the texture again, with the colours that a reading gives. It is already cut to its rect. */
static blitref_status recolor(blitref_texture **texture, bool palette_alpha, blitref_error *err) {
    blitref_texture *old = *texture;
    blitref_texture_desc desc = blitref_texture_describe(old);
    blitref_picture picture;
    BLITREF_TRY(blitref_picture_duplicate(desc.picture, &picture, err));
    picture.palette_alpha = palette_alpha;
    desc.picture = &picture;
    blitref_texture *made = NULL;
    blitref_status status = blitref_picture_expand(&picture, false, true, err);
    if (status == BLITREF_OK)
        status = blitref_texture_create(&desc, &made, err);
    blitref_picture_free(&picture);
    BLITREF_TRY(status);
    blitref_texture_free(old);
    *texture = made;
    return BLITREF_OK;
}

static blitref_status settle(const blitref_scene_desc *scene, blitref_texture **texture,
                             blitref_d3d_facts *facts, blitref_error *err) {
    *facts = examine(*texture);
    if ((*texture)->key.kind == BLITREF_KEY_COLOR && facts->own_alpha)
        return blitref_fail(
            err, BLITREF_ERR_ARGUMENT,
            "the picture has alpha, and Direct3D compares that too; give the key as \"0xAARRGGBB\"");
    const bool opaque = scene->api == BLITREF_DX5 && facts->alpha_palette &&
                        !blitref_reading_is(&scene->assume, BLITREF_ASSUME_DX5_PALETTE_ALPHA, "alpha");
    const bool rounded =
        facts->widening_decides && blitref_reading_is(&scene->assume, BLITREF_ASSUME_TEXEL_WIDENING, "round");
    return opaque || rounded ? recolor(texture, facts->alpha_palette, err) : BLITREF_OK;
}

blitref_status blitref_d3d_texture_create(const blitref_scene_desc *scene, const blitref_texture_desc *desc,
                                          blitref_texture **texture, blitref_d3d_facts *facts,
                                          blitref_error *err) {
    *facts = (blitref_d3d_facts){0};
    if (!scene->api || !desc->picture)
        return blitref_texture_create(desc, texture, err);
    blitref_texture_desc raw = *desc;
    BLITREF_TRY(check_format(scene->api, &desc->picture->texel_format, err));
    BLITREF_TRY(make_key_raw(scene, desc->picture, &raw.key, err));
    BLITREF_TRY(blitref_texture_create(&raw, texture, err));
    const blitref_status status = settle(scene, texture, facts, err);
    if (status != BLITREF_OK) {
        blitref_texture_free(*texture);
        *texture = NULL;
    }
    return status;
}
