/* The fields of a scene file that docs/direct3d.md describes. */
#include "base/image.h"
#include "formats/direct3d/dds.h"
#include "formats/direct3d/states_json.h"
#include "formats/files/file.h"
#include "formats/files/path.h"
#include "formats/load.h"
#include "formats/scene_file/names.h"
#include "formats/scene_file/read.h"
#include "scene/direct3d/states.h"
#include "scene/direct3d/texels.h"
#include "scene/scene.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_PALETTE_BYTES = 1 << 20 };

blitref_status blitref_read_api(const blitref_node *root, blitref_scene_desc *desc, blitref_error *err) {
    size_t target = 0;
    int64_t alpha = desc->background.a;
    BLITREF_TRY(BLITREF_FIELD(api, root, "api", &desc->api, err));
    BLITREF_TRY(BLITREF_FIELD(choice, root, "target", blitref_target_names,
                              BLITREF_COUNT(blitref_target_names), &target, err));
    BLITREF_TRY(BLITREF_FIELD(integer, root, "background_alpha", 0, 255, &alpha, err));
    if (blitref_node_has(root, "background_alpha") && !target)
        return blitref_node_fail(root, err, "\"background_alpha\" needs \"target\": \"A8R8G8B8\"");
    desc->target_alpha = target;
    desc->background.a = (uint8_t)alpha;
    return BLITREF_OK;
}

blitref_status blitref_sheet_decode(const blitref_content *content, blitref_picture *picture,
                                    blitref_error *err) {
    *picture = (blitref_picture){0};
    const blitref_color black[256] = {{0}};
    blitref_dds dds;
    const bool bare = blitref_dds_parse(content->data, content->size, &dds, NULL) == BLITREF_OK &&
                      dds.texels.format.index_bits && !dds.texels.palette;
    dds.texels.palette = black;
    dds.texels.palette_size = BLITREF_COUNT(black);
    const blitref_status status =
        bare ? blitref_dds_picture(&dds, picture, err) : blitref_content_decode(content, picture, err);
    picture->palette_size = bare ? 0 : picture->palette_size;
    return status;
}

static blitref_status load_palette(const blitref_scene_reader *reader, const char *written,
                                   blitref_palette *palette, blitref_error *err) {
    char *path = NULL;
    blitref_buffer content = {0};
    BLITREF_TRY(blitref_path_resolve(reader->path, written, &path, err));
    blitref_status status = blitref_scene_add_source(reader->scene, path, err);
    if (status == BLITREF_OK)
        status = blitref_file_read(path, MAX_PALETTE_BYTES, &content, err);
    if (status == BLITREF_OK && (status = blitref_palette_decode((const uint8_t *)content.data, content.size,
                                                                 palette, err)) != BLITREF_OK)
        blitref_error_prefix(err, "%s", path);
    free(content.data);
    free(path);
    return status;
}

static blitref_status apply_palette(const blitref_scene_reader *reader, const blitref_node *sprite,
                                    blitref_picture *picture, blitref_error *err) {
    const blitref_node file = blitref_node_field(sprite, "palette");
    if (!picture->indices)
        return blitref_node_fail(sprite, err, "a palette has no effect, since the picture is not indexed");
    blitref_palette palette = {.size = picture->palette_size};
    bool alpha = false;
    for (int32_t i = 0; i < palette.size; i++)
        palette.entries[i] = blitref_picture_entry(picture, i);
    const char *written = NULL;
    BLITREF_TRY(blitref_node_string(&file, &written, err));
    BLITREF_TRY(BLITREF_FIELD(bool, sprite, "palette_alpha", &alpha, err));
    if (alpha && !reader->scene->desc.api)
        return blitref_node_fail(
            sprite, err, "\"palette_alpha\" needs the scene's \"api\", since its rules differ by version");
    if (written)
        BLITREF_TRY(blitref_node_locate(&file, load_palette(reader, written, &palette, err), err));
    return blitref_node_locate(
        written ? &file : sprite,
        blitref_picture_set_palette(picture, palette.entries, palette.size, alpha, err), err);
}

static blitref_status apply_format(const blitref_node *sprite, blitref_picture *picture, blitref_error *err) {
    const blitref_node node = blitref_node_field(sprite, "format");
    blitref_texel_format format;
    BLITREF_TRY(blitref_node_texel_format(&node, &format, err));
    if (picture->raw && memcmp(&format, &picture->texel_format, sizeof format) != 0) {
        const char *name = blitref_texel_format_name(&picture->texel_format);
        return blitref_node_fail(&node, err, "the file says that its format is %s", name ? name : "another");
    }
    if (picture->raw)
        return BLITREF_OK;
    if (format.index_bits && (!picture->indices || format.masks[BLITREF_ALPHA_MASK]))
        return blitref_node_fail(&node, err, "the picture does not hold such texels");
    return blitref_node_locate(&node, blitref_picture_narrow(picture, &format, err), err);
}

/* What sets the sprite's texels apart from the file's; "" if nothing does. NULL without memory. */
static char *variant_of(const blitref_node *sprite) {
    const json_t *palette = json_object_get(sprite->value, "palette"),
                 *format = json_object_get(sprite->value, "format"),
                 *alpha = json_object_get(sprite->value, "palette_alpha");
    if (!palette && !format && !alpha)
        return strdup("");
    json_t *fields = json_pack("[O?O?O?]", palette, format, alpha);
    char *text = json_dumps(fields, JSON_COMPACT);
    json_decref(fields);
    return text;
}

blitref_status blitref_read_texels(const blitref_scene_reader *reader, const blitref_node *sprite,
                                   const blitref_picture *file, blitref_sprite_texels *texels,
                                   blitref_error *err) {
    if (file->indices && !file->palette_size && !blitref_node_has(sprite, "palette"))
        return blitref_node_fail(sprite, err,
                                 "the texture is indexed and holds no palette; name one in \"palette\"");
    char *variant = variant_of(sprite);
    if (!variant)
        return blitref_fail_memory(err);
    const bool made_already = texels->variant && strcmp(variant, texels->variant) == 0;
    free(texels->variant);
    texels->variant = variant;
    texels->picture = *variant ? &texels->own : file;
    if (made_already || !*variant)
        return BLITREF_OK;
    blitref_picture_free(&texels->own);
    BLITREF_TRY(blitref_picture_duplicate(file, &texels->own, err));
    if (blitref_node_has(sprite, "palette") || blitref_node_has(sprite, "palette_alpha"))
        BLITREF_TRY(apply_palette(reader, sprite, &texels->own, err));
    return blitref_node_has(sprite, "format") ? apply_format(sprite, &texels->own, err) : BLITREF_OK;
}

blitref_status blitref_read_raw_key(const blitref_node *node, const blitref_picture *picture,
                                    blitref_color_key *key, blitref_error *err) {
    const char *text = json_string_value(node->value);
    int64_t number = 0;
    if (text && text[0] == '0' && (text[1] == 'x' || text[1] == 'X')) {
        key->kind = picture->indices ? BLITREF_KEY_INDEX : BLITREF_KEY_RAW;
        return blitref_node_hex(node, &key->value, err);
    }
    if (picture->raw && !picture->indices && json_is_number(node->value)) {
        BLITREF_TRY(blitref_node_integer(node, 0, UINT32_MAX, &number, err));
        *key = (blitref_color_key){BLITREF_KEY_RAW, (uint32_t)number};
    }
    return BLITREF_OK;
}

blitref_status blitref_read_states(const blitref_node *element, const blitref_node *declared,
                                   blitref_d3d_states *states, blitref_element_desc *desc,
                                   blitref_error *err) {
    if (!blitref_node_has(element, "states") &&
        (blitref_node_has(element, "z") || blitref_node_has(element, "specular")))
        return blitref_node_fail(element, err, "\"z\" and \"specular\" have no effect without \"states\"");
    if (!blitref_node_has(element, "states"))
        return BLITREF_OK;
    double z = 0;
    uint32_t specular = 0;
    *states = (blitref_d3d_states){0};
    BLITREF_TRY(BLITREF_FIELD(states, element, "states", states, err));
    BLITREF_TRY(BLITREF_FIELD(number, element, "z", 0, 1, &z, err));
    BLITREF_TRY(BLITREF_FIELD(hex, element, "specular", &specular, err));
    desc->states = states;
    desc->z = (float)z;
    desc->state.specular = blitref_color_from_argb(specular);
    const bool own_blend = blitref_node_has(element, "blend") || blitref_node_has(element, "premultiply");
    bool blend_states = false;
    for (blitref_d3d_state_id id = BLITREF_RS_ALPHABLENDENABLE; id <= BLITREF_RS_BLENDFACTOR; id++)
        blend_states |= blitref_d3d_given(states, id);
    if (own_blend && blend_states)
        return blitref_node_fail(element, err, "both \"blend\" and \"states\" say how it blends; keep one");
    if (blend_states ||
        !(own_blend || blitref_node_has(declared, "blend") || blitref_node_has(declared, "premultiply")))
        desc->state.blend = (blitref_blend){0};
    return BLITREF_OK;
}
