#include "evidence/direct3d/probe/sweep.h"

#include "base/image.h"
#include "base/text.h"
#include "formats/direct3d/states_json.h"
#include "scene/assumptions.h"
#include "scene/direct3d/texels.h"

#include <stdlib.h>
#include <string.h>

enum { CELL_CHARACTERS = 9 };

static blitref_status add_texture(const blitref_sheet_context *context, const blitref_sweep *sweep,
                                  blitref_scene *scene, blitref_error *err) {
    const blitref_sheet sheet = blitref_matrix_sheet(context->sheet);
    uint8_t bytes[4 * BLITREF_MATRIX_TEXELS];
    blitref_color entries[BLITREF_MATRIX_KEY_INDEX + BLITREF_MATRIX_TEXELS] = {{0}};
    for (size_t i = 0; i < BLITREF_MATRIX_TEXELS; i++) {
        entries[BLITREF_MATRIX_KEY_INDEX + i] = blitref_color_from_argb(sweep->entries[i]);
        for (size_t byte = 0; byte < 4; byte++) /* the next texel overwrites any excess */
            bytes[i * sheet.bytes + byte] = (uint8_t)(sweep->texels[i] >> 8 * byte);
    }
    const bool d3d9 = context->api == BLITREF_D3D9;
    blitref_texels texels = {bytes,
                             BLITREF_MATRIX_TEXELS,
                             1,
                             .palette = entries,
                             .palette_size = BLITREF_COUNT(entries),
                             .palette_alpha =
                                 d3d9 ? context->alpha_cap : context->sheet == BLITREF_SHEET_ALPHA_PALETTE};
    blitref_picture picture;
    BLITREF_TRY(blitref_texel_format_from_name(sheet.format, &texels.format, err));
    BLITREF_TRY(blitref_picture_from_texels(&texels, &picture, err));
    const blitref_key_kind kind = d3d9            ? BLITREF_KEY_NONE
                                  : sheet.indexed ? BLITREF_KEY_INDEX
                                                  : BLITREF_KEY_RAW;
    const blitref_sprite_desc sprite = {.texture = {.picture = &picture, .key = {kind, sweep->texels[0]}}};
    const blitref_status status = blitref_scene_add_sprite(scene, &sprite, NULL, err);
    blitref_picture_free(&picture);
    return status;
}

/* Each setting draws the three texels on a row of its own. */
static blitref_status add_row(blitref_scene *scene, uint32_t setting, blitref_error *err) {
    blitref_d3d_states states = {0};
    for (uint32_t i = 0; i < BLITREF_MATRIX_STATES; i++) {
        const blitref_matrix_state state = blitref_matrix_setting(setting, i);
        BLITREF_TRY(blitref_d3d_set(&states, state.name, state.value, err));
    }
    blitref_key key = {.pose = blitref_pose_default()};
    key.pose.y = setting;
    return blitref_scene_add_element(
        scene,
        &(blitref_element_desc){.sprite = 1, .keys = &key, .key_count = 1, .z = 0.25F, .states = &states},
        NULL, err);
}

static blitref_status replay_row(blitref_draw_list list, uint32_t setting, blitref_cells *cells,
                                 blitref_error *err) {
    list.quads += setting;
    list.count = 1;
    for (int32_t texel = 0; texel < BLITREF_MATRIX_TEXELS; texel++) {
        blitref_explanation explanation;
        BLITREF_TRY(blitref_explain(&list, texel, (int32_t)setting, &explanation, err));
        cells->at[setting][texel] =
            (blitref_cell){explanation.result, explanation.fragments[0].depth_written};
        blitref_explanation_free(&explanation);
    }
    return BLITREF_OK;
}

blitref_status blitref_sweep_draw(const blitref_sheet_context *context, const blitref_sweep *sweep,
                                  size_t reading, blitref_cells *cells, blitref_error *err) {
    blitref_scene_desc desc = {.width = BLITREF_MATRIX_TEXELS,
                               .height = BLITREF_MATRIX_SETTINGS,
                               .background = blitref_color_from_argb(BLITREF_MATRIX_BACKGROUND),
                               .arithmetic = BLITREF_ROUND,
                               .api = context->api};
    desc.assume.chosen[BLITREF_ASSUME_ALPHA_PALETTE_KEY] = (uint8_t)(reading + 1);
    const uint32_t settings = blitref_setting_count(context->api);
    blitref_scene *scene = NULL;
    blitref_draw_list list = {0};
    BLITREF_TRY(blitref_scene_create(&desc, &scene, err));
    blitref_status status = add_texture(context, sweep, scene, err);
    for (uint32_t setting = 0; status == BLITREF_OK && setting < settings; setting++)
        status = add_row(scene, setting, err);
    if (status == BLITREF_OK)
        status = blitref_scene_draw_list(scene, 0, &list, err);
    for (uint32_t setting = 0; status == BLITREF_OK && setting < settings; setting++)
        status = replay_row(list, setting, cells, err);
    blitref_draw_list_free(&list);
    blitref_scene_free(scene);
    return status;
}

bool blitref_cells_agree(const blitref_sheet_context *context, blitref_cell a, blitref_cell b) {
    const int32_t allowed = context->target.bits < 24 ? 2 + 8 : 2;
    return a.depth_written == b.depth_written && abs(a.color.r - b.color.r) <= allowed &&
           abs(a.color.g - b.color.g) <= allowed && abs(a.color.b - b.color.b) <= allowed;
}

/* A cell is the target's raw pixel in eight hex digits, then '+' if depth was written and '-' if not. */
static blitref_status read_row(const blitref_sheet_context *context, const blitref_node *node, size_t count,
                               blitref_cell *cells, blitref_error *err) {
    const char *text = json_string_value(node->value);
    const blitref_channels channels = blitref_texel_channels(&context->target);
    bool sound = text && strlen(text) == count * CELL_CHARACTERS;
    for (size_t i = 0; sound && i < count; i++, text += CELL_CHARACTERS) {
        char digits[CELL_CHARACTERS] = {0};
        uint32_t raw = 0;
        memcpy(digits, text, CELL_CHARACTERS - 1);
        sound = blitref_parse_hex(digits, &raw) && strchr("+-", text[CELL_CHARACTERS - 1]);
        cells[i] = (blitref_cell){blitref_channels_unpack(&channels, raw), text[CELL_CHARACTERS - 1] == '+'};
    }
    return sound ? BLITREF_OK : blitref_node_fail(node, err, "expected a string of %zu cells", count);
}

static blitref_status expect_hex(const blitref_node *node, uint32_t expected, uint32_t mask,
                                 blitref_error *err) {
    uint32_t found = ~expected;
    BLITREF_TRY(blitref_node_hex(node, &found, err));
    if ((found ^ expected) & mask)
        return blitref_node_fail(node, err, "a control failed: %08x was set, and was not read back",
                                 expected);
    return BLITREF_OK;
}

static blitref_status check_inputs(const blitref_sheet_context *context, const blitref_sweep *sweep,
                                   const blitref_node *node, blitref_error *err) {
    const bool ddraw = context->api != BLITREF_D3D9, indexed = blitref_matrix_sheet(context->sheet).indexed;
    const blitref_node low = blitref_node_field(node, "key_low"), high = blitref_node_field(node, "key_high"),
                       flags = blitref_node_field(node, "palette_flags"),
                       palette = blitref_node_field(node, "palette");
    if (ddraw) {
        BLITREF_TRY(expect_hex(&low, sweep->texels[0], UINT32_MAX, err));
        BLITREF_TRY(expect_hex(&high, sweep->texels[0], UINT32_MAX, err));
    }
    if (ddraw && indexed)
        BLITREF_TRY(expect_hex(&flags,
                               context->sheet == BLITREF_SHEET_ALPHA_PALETTE ? BLITREF_DDPCAPS_ALPHA : 0,
                               BLITREF_DDPCAPS_ALPHA, err));
    for (size_t i = 0; indexed && i < BLITREF_MATRIX_TEXELS; i++) {
        const blitref_node entry = blitref_node_item(&palette, i);
        BLITREF_TRY(expect_hex(&entry, sweep->entries[i], UINT32_MAX, err));
    }
    return BLITREF_OK;
}

blitref_status blitref_sweep_read(const blitref_sheet_context *context, const blitref_sweep *sweep,
                                  const blitref_node *node, blitref_cells *cells, blitref_error *err) {
    BLITREF_TRY(check_inputs(context, sweep, node, err));
    const blitref_node controls = blitref_node_field(node, "controls"),
                       rows = blitref_node_field(node, "cells");
    blitref_cell found[BLITREF_MATRIX_CONTROLS];
    BLITREF_TRY(read_row(context, &controls, BLITREF_MATRIX_CONTROLS, found, err));
    for (size_t i = 0; i < BLITREF_MATRIX_CONTROLS; i++) {
        const uint32_t rgb =
            i == BLITREF_CONTROL_NOT_DRAWN ? BLITREF_MATRIX_BACKGROUND : BLITREF_MATRIX_CONTROL_RGB;
        if (!blitref_cells_agree(context, found[i],
                                 (blitref_cell){blitref_color_from_argb(rgb), i == BLITREF_CONTROL_DEPTH}))
            return blitref_node_fail(&controls, err,
                                     "a control failed: an untextured quad has the wrong colour or depth");
    }
    for (size_t texel = 0; texel < BLITREF_MATRIX_TEXELS; texel++) {
        const blitref_node row = blitref_node_item(&rows, texel);
        blitref_cell column[BLITREF_MATRIX_SETTINGS];
        BLITREF_TRY(read_row(context, &row, blitref_setting_count(context->api), column, err));
        for (size_t setting = 0; setting < blitref_setting_count(context->api); setting++)
            cells->at[setting][texel] = column[setting];
    }
    return BLITREF_OK;
}
