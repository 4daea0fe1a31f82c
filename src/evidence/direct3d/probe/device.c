#include "evidence/direct3d/probe/device.h"

#include "base/image.h"
#include "evidence/direct3d/probe/sweep.h"
#include "formats/direct3d/states_json.h"
#include "scene/assumptions.h"

#include <stdio.h>
#include <string.h>

_Static_assert((int)BLITREF_SHEET_COUNT == (int)BLITREF_PROBE_SHEETS, "the report has a row for each sheet");

enum {
    TEXTURECAPS_ALPHAPALETTE = 0x80,
    VARYING_STATES = 7,
    FIRST_KEYED_SETTING = BLITREF_MATRIX_SETTINGS / 2
};

typedef struct judge {
    const blitref_node *node;
    bool wine;
    blitref_sheet_context context;
    blitref_probe_device *device;
} judge;

const char *blitref_receipt_text(const json_t *object, const char *field) {
    const char *text = json_string_value(json_object_get(object, field));
    return text ? text : "?";
}

static void describe_failure(char *text, size_t size, const blitref_sweep *sweep, uint32_t setting,
                             size_t texel, blitref_cell expected, blitref_cell found) {
    int used =
        snprintf(text, size, "%06x %s depth, not %06x %s, for texel %x", blitref_color_rgb(found.color),
                 found.depth_written ? "with" : "without", blitref_color_rgb(expected.color),
                 expected.depth_written ? "with" : "without", sweep->texels[texel]);
    if (sweep->entries[texel])
        used += snprintf(text + used, size - (size_t)used, " (entry %08x)", sweep->entries[texel]);
    for (uint32_t i = 0; i < VARYING_STATES; i++) {
        const blitref_matrix_state state = blitref_matrix_setting(setting, i);
        used += snprintf(text + used, size - (size_t)used, " %s=%u", state.name, state.value);
    }
}

/* Wine's alpha test compares floats, and lets alpha 127 pass GREATER 127: the cell is as with the test off.
 */
static bool is_wine_slip(const judge *j, const blitref_sweep *sweep, uint32_t setting, size_t texel,
                         const blitref_cells *expected, blitref_cell found) {
    return j->wine && (setting & BLITREF_MATRIX_TEST_BITS) == BLITREF_MATRIX_TEST_BITS &&
           sweep->texels[texel] >> 24 == 127 &&
           blitref_cells_agree(&j->context,
                               expected->at[setting & ~(uint32_t)BLITREF_MATRIX_TEST_BITS][texel], found);
}

static bool has_open_cells(const judge *j) {
    return j->context.sheet == BLITREF_SHEET_ALPHA_PALETTE && j->context.api != BLITREF_D3D9;
}

/* An alpha palette's key is judged against a working palette and a working key, so those are controls.
 * Elsewhere only the plainest draw is, and any other disagreement is a finding. */
static bool is_control(const judge *j, uint32_t setting) {
    return setting == 0 || j->context.sheet == BLITREF_SHEET_ORDINARY_PALETTE || has_open_cells(j);
}

static blitref_status judge_known_cells(const judge *j, const blitref_node *node, const blitref_sweep *sweep,
                                        const blitref_cells *found, blitref_error *err) {
    blitref_probe_sheet *sheet = &j->device->sheets[j->context.sheet];
    blitref_cells expected;
    BLITREF_TRY(blitref_sweep_draw(&j->context, sweep, 0, &expected, err));
    const uint32_t settings = has_open_cells(j) ? FIRST_KEYED_SETTING : blitref_setting_count(j->context.api);
    for (uint32_t setting = 0; setting < settings; setting++) {
        for (size_t texel = 0; texel < BLITREF_MATRIX_TEXELS; texel++) {
            const blitref_cell want = expected.at[setting][texel], got = found->at[setting][texel];
            if (blitref_cells_agree(&j->context, want, got)) {
                sheet->passed++;
            } else if (is_wine_slip(j, sweep, setting, texel, &expected, got)) {
                sheet->slips++;
            } else if (sheet->failed++ == 0 || is_control(j, setting)) {
                describe_failure(sheet->first_failure, sizeof sheet->first_failure, sweep, setting, texel,
                                 want, got);
                if (is_control(j, setting))
                    return blitref_node_fail(node, err, "a control failed: %s", sheet->first_failure);
            }
        }
    }
    return BLITREF_OK;
}

static blitref_status judge_open_cells(const judge *j, const blitref_sweep *sweep, const blitref_cells *found,
                                       blitref_error *err) {
    const blitref_assumption *key = blitref_assumption_at(BLITREF_ASSUME_ALPHA_PALETTE_KEY);
    j->device->open_cells += (BLITREF_MATRIX_SETTINGS - FIRST_KEYED_SETTING) * BLITREF_MATRIX_TEXELS;
    for (size_t reading = 1; key->readings[reading]; reading++) {
        blitref_cells expected;
        BLITREF_TRY(blitref_sweep_draw(&j->context, sweep, reading, &expected, err));
        for (uint32_t setting = FIRST_KEYED_SETTING; setting < BLITREF_MATRIX_SETTINGS; setting++)
            for (size_t texel = 0; texel < BLITREF_MATRIX_TEXELS; texel++)
                j->device->contradicted[reading] +=
                    !blitref_cells_agree(&j->context, expected.at[setting][texel], found->at[setting][texel]);
    }
    return BLITREF_OK;
}

static bool is_enumerated(const judge *j, const char *format) {
    const json_t *formats = json_object_get(j->node->value, "formats");
    for (size_t i = 0; i < json_array_size(formats); i++)
        if (strcmp(blitref_receipt_text(json_array_get(formats, i), "name"), format) == 0)
            return true;
    return false;
}

/* Cells are not taken on the probe's word that they may be: a driver can draw a format that it lacks. */
static const char *limitation_of(const judge *j, const json_t *recorded) {
    const blitref_sheet_id id = j->context.sheet;
    const blitref_sheet sheet = blitref_matrix_sheet(id);
    if (json_is_string(json_object_get(recorded, "limitation")))
        return blitref_receipt_text(recorded, "limitation");
    if (!is_enumerated(j, sheet.format))
        return "the format is not enumerated";
    if (id == BLITREF_SHEET_ALPHA_PALETTE && !j->context.alpha_cap)
        return "the device does not report ALPHAPALETTE";
    if (id == BLITREF_SHEET_ALPHA_PALETTE && j->device->sheets[BLITREF_SHEET_ORDINARY_PALETTE].limitation[0])
        return "its control, the ordinary palette, was not drawn";
    uint32_t flags = BLITREF_DDPCAPS_ALPHA;
    const blitref_node first = {.value = json_array_get(json_object_get(recorded, "sweeps"), 0)};
    if (has_open_cells(j) && BLITREF_FIELD(hex, &first, "palette_flags", &flags, NULL) == BLITREF_OK &&
        !(flags & BLITREF_DDPCAPS_ALPHA))
        return "the runtime took DDPCAPS_ALPHA off the palette";
    return NULL;
}

static blitref_status check_states(const judge *j, blitref_error *err) {
    const blitref_node states = blitref_node_field(j->node, "states"),
                       misread = blitref_node_field(j->node, "states_misread");
    for (uint32_t i = j->context.api == BLITREF_D3D9; i < BLITREF_MATRIX_STATES; i++) {
        const blitref_node row = blitref_node_field(&states, blitref_matrix_setting(0, i).name);
        for (uint32_t setting = 0; setting < blitref_setting_count(j->context.api); setting++) {
            const blitref_node value = blitref_node_item(&row, setting);
            const uint32_t set = blitref_matrix_setting(setting, i).value;
            if (!json_is_integer(value.value) || json_integer_value(value.value) != set)
                return blitref_node_fail(&value, err, "a control failed: %u was set, and was not read back",
                                         set);
        }
    }
    if (!json_is_integer(misread.value) || json_integer_value(misread.value) != 0)
        return blitref_node_fail(&misread, err,
                                 "a control failed: some states were not read back as they were set");
    return BLITREF_OK;
}

static blitref_status judge_sheet(const judge *j, blitref_error *err) {
    const blitref_sheet_id id = j->context.sheet;
    blitref_probe_sheet *sheet = &j->device->sheets[id];
    sheet->name = blitref_matrix_sheet(id).name;
    const blitref_node sheets = blitref_node_field(j->node, "sheets"),
                       node = blitref_node_field(&sheets, sheet->name),
                       sweeps = blitref_node_field(&node, "sweeps");
    const char *limitation = limitation_of(j, node.value);
    if (limitation) {
        snprintf(sheet->limitation, sizeof sheet->limitation, "%s", limitation);
        return BLITREF_OK;
    }
    BLITREF_TRY(check_states(j, err));
    if (json_array_size(sweeps.value) != blitref_matrix_sweep_count(id))
        return blitref_node_fail(&sweeps, err, "expected %u sweeps", blitref_matrix_sweep_count(id));
    for (uint32_t i = 0; i < blitref_matrix_sweep_count(id); i++) {
        const blitref_node item = blitref_node_item(&sweeps, i);
        const blitref_sweep sweep =
            blitref_matrix_sweep(id, i, j->context.api == BLITREF_D3D9, j->context.alpha_cap);
        blitref_cells found;
        BLITREF_TRY(blitref_sweep_read(&j->context, &sweep, &item, &found, err));
        BLITREF_TRY(judge_known_cells(j, &item, &sweep, &found, err));
        if (has_open_cells(j))
            BLITREF_TRY(judge_open_cells(j, &sweep, &found, err));
    }
    return BLITREF_OK;
}

static blitref_status read_context(judge *j, blitref_error *err) {
    static const char *const targets[] = {"X8R8G8B8", "R5G6B5", "X1R5G5B5"};
    const blitref_node caps = blitref_node_field(j->node, "caps");
    uint32_t texture_caps = 0;
    size_t target = 0;
    BLITREF_TRY(blitref_node_require(j->node, "target", err));
    BLITREF_TRY(BLITREF_FIELD(choice, j->node, "target", targets, BLITREF_COUNT(targets), &target, err));
    BLITREF_TRY(BLITREF_FIELD(hex, &caps, "texture", &texture_caps, err));
    j->context.alpha_cap = texture_caps & TEXTURECAPS_ALPHAPALETTE;
    return blitref_texel_format_from_name(targets[target], &j->context.target, err);
}

blitref_status blitref_device_judge(const blitref_node *node, bool wine, blitref_probe_device *device,
                                    blitref_error *err) {
    if (json_is_string(json_object_get(node->value, "limitation"))) {
        snprintf(device->limitation, sizeof device->limitation, "%s",
                 blitref_receipt_text(node->value, "limitation"));
        return BLITREF_OK;
    }
    judge j = {node, wine, {.api = device->api}, device};
    BLITREF_TRY(read_context(&j, err));
    const blitref_sheet_id end = device->api == BLITREF_D3D9 ? BLITREF_SHEET_COUNT : BLITREF_SHEET_A8P8;
    for (j.context.sheet = 0; j.context.sheet < end; j.context.sheet++)
        BLITREF_TRY(judge_sheet(&j, err));
    const blitref_assumption *key = blitref_assumption_at(BLITREF_ASSUME_ALPHA_PALETTE_KEY);
    for (size_t reading = 1; device->open_cells && key->readings[reading]; reading++)
        device->reading = device->contradicted[reading] ? device->reading : key->readings[reading];
    return BLITREF_OK;
}
