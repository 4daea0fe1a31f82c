#include "evidence/direct3d/vectors/vector.h"

#include "base/image.h"
#include "formats/direct3d/states_json.h"
#include "formats/scene_file/names.h"
#include "scene/direct3d/states.h"

#include <stdlib.h>
#include <string.h>

/* In a vector file, null means absent. */
static blitref_node stated(const blitref_node *object, const char *name) {
    blitref_node field = blitref_node_field(object, name);
    field.value = json_is_null(field.value) ? NULL : field.value;
    return field;
}

static blitref_status read_palette(const blitref_node *node, uint32_t needed, blitref_color entries[256],
                                   blitref_error *err) {
    if (!json_is_object(node->value))
        return blitref_node_expected(node, "an object from index to AARRGGBB", err);
    bool found = false;
    for (void *at = json_object_iter(node->value); at; at = json_object_iter_next(node->value, at)) {
        const blitref_node entry = blitref_node_field(node, json_object_iter_key(at));
        char *end = NULL;
        const unsigned long index = strtoul(entry.field, &end, 10);
        if (end == entry.field || *end || index > 255)
            return blitref_node_fail(&entry, err, "an index is a decimal number from 0 to 255");
        uint32_t argb = 0;
        BLITREF_TRY(blitref_node_hex(&entry, &argb, err));
        entries[index] = blitref_color_from_argb(argb);
        found |= index == needed;
    }
    return found ? BLITREF_OK
                 : blitref_node_fail(node, err, "there is no entry %u, which the texel needs", needed);
}

static blitref_status read_texel(const blitref_node *draw, blitref_picture *picture, blitref_error *err) {
    blitref_color entries[256] = {{0}};
    uint8_t bytes[4];
    blitref_texels texels = {bytes, 1, 1, .palette = entries, .palette_size = 256};
    const blitref_node texel = blitref_node_field(draw, "texel"), palette = stated(draw, "palette"),
                       alpha = stated(draw, "palette_alpha");
    uint32_t raw = 0;
    BLITREF_TRY(BLITREF_FIELD(texel_format, draw, "format", &texels.format, err));
    BLITREF_TRY(blitref_node_require(draw, "texel", err));
    BLITREF_TRY(blitref_node_hex(&texel, &raw, err));
    BLITREF_TRY(blitref_node_bool(&alpha, &texels.palette_alpha, err));
    const uint32_t bits = texels.format.bits;
    if (bits < 32 && raw >> bits)
        return blitref_node_fail(&texel, err, "it does not fit in %u bits", bits);
    if (texels.format.index_bits)
        BLITREF_TRY(read_palette(&palette, raw & 255, entries, err));
    for (size_t i = 0; i < 4; i++)
        bytes[i] = (uint8_t)((bits < 8 ? raw << (8 - bits) : raw) >> 8 * i);
    return blitref_picture_from_texels(&texels, picture, err);
}

static blitref_status add_texture(const blitref_node *draw, blitref_scene *scene, uint32_t *sprite,
                                  blitref_error *err) {
    const blitref_node key = stated(draw, "key");
    blitref_picture picture;
    blitref_sprite_desc desc = {.texture.picture = &picture};
    BLITREF_TRY(blitref_node_hex(&key, &desc.texture.key.value, err));
    BLITREF_TRY(read_texel(draw, &picture, err));
    if (key.value)
        desc.texture.key.kind = picture.indices ? BLITREF_KEY_INDEX : BLITREF_KEY_RAW;
    const blitref_status status = blitref_scene_add_sprite(scene, &desc, sprite, err);
    blitref_picture_free(&picture);
    return blitref_node_locate(draw, status, err);
}

static blitref_status add_draw(const blitref_node *draw, blitref_d3d_states states, blitref_scene *scene,
                               blitref_error *err) {
    static const char *const fields[] = {"format",  "texel",    "palette", "palette_alpha", "key",
                                         "diffuse", "specular", "z",       "states",        NULL};
    uint32_t diffuse = 0xffffffff, specular = 0;
    double z = 0;
    BLITREF_TRY(blitref_node_object(draw, fields, err));
    BLITREF_TRY(BLITREF_FIELD(hex, draw, "diffuse", &diffuse, err));
    BLITREF_TRY(BLITREF_FIELD(hex, draw, "specular", &specular, err));
    BLITREF_TRY(BLITREF_FIELD(number, draw, "z", 0, 1, &z, err));
    BLITREF_TRY(BLITREF_FIELD(states, draw, "states", &states, err));
    blitref_key key = {.pose = blitref_pose_default()};
    key.pose.color = blitref_color_from_argb(diffuse);
    blitref_element_desc element = {.kind = BLITREF_ELEMENT_FILL,
                                    .width = 1,
                                    .height = 1,
                                    .keys = &key,
                                    .key_count = 1,
                                    .state.specular = blitref_color_from_argb(specular),
                                    .z = (float)z,
                                    .states = &states};
    if (stated(draw, "format").value) {
        element.kind = BLITREF_ELEMENT_SPRITE;
        BLITREF_TRY(add_texture(draw, scene, &element.sprite, err));
    }
    return blitref_node_locate(draw, blitref_scene_add_element(scene, &element, NULL, err), err);
}

static blitref_status read_canvas(const blitref_node *node, blitref_scene_desc *desc, blitref_error *err) {
    size_t target = 0;
    uint32_t background = 0;
    BLITREF_TRY(blitref_node_require(node, "api", err));
    BLITREF_TRY(blitref_node_require(node, "background", err));
    BLITREF_TRY(BLITREF_FIELD(api, node, "api", &desc->api, err));
    BLITREF_TRY(BLITREF_FIELD(hex, node, "background", &background, err));
    BLITREF_TRY(BLITREF_FIELD(choice, node, "target", blitref_target_names,
                              BLITREF_COUNT(blitref_target_names), &target, err));
    desc->width = desc->height = 1;
    desc->background = blitref_color_from_argb(background);
    desc->target_alpha = target == 1;
    desc->arithmetic = BLITREF_ROUND; /* the middle of what a tolerance allows, not one end of it */
    return BLITREF_OK;
}

static blitref_status replay(const blitref_scene *scene, blitref_vector_run *run, blitref_error *err) {
    blitref_caveats caveats;
    BLITREF_TRY(blitref_scene_caveats(scene, (blitref_frames){0, 1}, NULL, &caveats, err));
    for (size_t i = caveats.count; i-- > 0;) {
        const blitref_assumption_id id = blitref_assumption_named(caveats.items[i].name);
        if (caveats.items[i].kind == BLITREF_CAVEAT_UNKNOWN)
            run->unknown = id;
        else
            run->assumed |= blitref_reading_is(&(blitref_readings){{0}}, id, "unknown");
    }
    blitref_caveats_free(&caveats);
    if (run->unknown != BLITREF_NO_ASSUMPTION)
        return BLITREF_OK;
    blitref_draw_list list = {0};
    blitref_explanation explanation = {0};
    blitref_status status = blitref_scene_draw_list(scene, 0, &list, err);
    if (status == BLITREF_OK)
        status = blitref_explain(&list, 0, 0, &explanation, err);
    if (status == BLITREF_OK)
        run->result = (blitref_pixel_result){(int32_t)blitref_color_rgb(explanation.result),
                                             explanation.fragments[0].depth_written};
    blitref_explanation_free(&explanation);
    blitref_draw_list_free(&list);
    return status;
}

/* A vector's result has no alpha, so the target's counts only if a blend reads it. Leaving it out otherwise
 * keeps a doubt about the alpha that is stored from making the colour unknown. */
static bool reads_target_alpha(const blitref_node *draws, const blitref_d3d_states *defaults) {
    for (size_t i = 0; i < json_array_size(draws->value); i++) {
        const blitref_node draw = blitref_node_item(draws, i);
        blitref_d3d_states states = *defaults;
        BLITREF_FIELD(states, &draw, "states", &states, NULL); /* a fault is reported when the draw is read */
        for (blitref_d3d_state_id id = BLITREF_RS_SRCBLEND; id <= BLITREF_RS_DESTBLEND; id++) {
            const blitref_factor factor = blitref_d3d_get(&states, id);
            if (factor == BLITREF_FACTOR_DEST_ALPHA || factor == BLITREF_FACTOR_INV_DEST_ALPHA ||
                factor == BLITREF_FACTOR_SRC_ALPHA_SAT)
                return true;
        }
    }
    return false;
}

blitref_status blitref_vector_draw(const blitref_node *node, const blitref_d3d_states *defaults,
                                   const blitref_scene_desc *base, blitref_vector_run *run,
                                   blitref_error *err) {
    *run = (blitref_vector_run){{-1, -1}, BLITREF_NO_ASSUMPTION};
    blitref_scene_desc desc = *base;
    BLITREF_TRY(read_canvas(node, &desc, err));
    const blitref_node draws = blitref_node_field(node, "draws");
    const size_t count = json_array_size(draws.value);
    if (count < 1 || count > BLITREF_MAX_VECTOR_DRAWS)
        return blitref_node_fail(&draws, err, "expected an array of 1 to %d draws", BLITREF_MAX_VECTOR_DRAWS);
    desc.target_alpha &= reads_target_alpha(&draws, defaults);
    blitref_scene *scene = NULL;
    blitref_status status = blitref_scene_create(&desc, &scene, err);
    for (size_t i = 0; status == BLITREF_OK && i < count; i++) {
        const blitref_node draw = blitref_node_item(&draws, i);
        status = add_draw(&draw, *defaults, scene, err);
    }
    if (status == BLITREF_OK)
        status = replay(scene, run, err);
    blitref_scene_free(scene);
    return status;
}

blitref_status blitref_vector_draw_reading(const blitref_node *node, const blitref_d3d_states *defaults,
                                           blitref_assumption_id unknown, size_t reading,
                                           blitref_vector_run *run, blitref_error *err) {
    blitref_scene_desc desc = {0};
    desc.assume.chosen[unknown] = (uint8_t)(reading + 1);
    return blitref_vector_draw(node, defaults, &desc, run, err);
}
