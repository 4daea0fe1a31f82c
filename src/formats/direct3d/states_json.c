#include "formats/direct3d/states_json.h"

#include "base/text.h"
#include "scene/direct3d/rules.h"
#include "scene/direct3d/states.h"

static blitref_status read_value(const blitref_node *node, blitref_d3d_state_id id, uint32_t *value,
                                 blitref_error *err) {
    if (json_is_string(node->value))
        return blitref_node_locate(
            node, blitref_d3d_value_parse(id, json_string_value(node->value), value, err), err);
    int64_t number = json_is_true(node->value);
    if (!json_is_boolean(node->value) || blitref_d3d_value_names(id))
        BLITREF_TRY(blitref_node_integer(node, 0, UINT32_MAX, &number, err));
    *value = (uint32_t)number;
    return BLITREF_OK;
}

blitref_status blitref_node_states(const blitref_node *node, blitref_d3d_states *states, blitref_error *err) {
    if (node->value && !json_is_object(node->value))
        return blitref_node_expected(node, "an object of Direct3D states", err);
    blitref_d3d_states seen = {0};
    for (void *at = json_object_iter(node->value); at; at = json_object_iter_next(node->value, at)) {
        const blitref_node field = blitref_node_field(node, json_object_iter_key(at));
        blitref_d3d_state_id id = 0;
        uint32_t value = 0;
        BLITREF_TRY(blitref_node_locate(node, blitref_d3d_state_find(field.field, &id, err), err));
        if (blitref_d3d_given(&seen, id))
            return blitref_node_fail(&field, err, "%s is set twice", blitref_d3d_state_name(id));
        BLITREF_TRY(read_value(&field, id, &value, err));
        BLITREF_TRY(blitref_node_locate(&field, blitref_d3d_store(states, id, value, err), err));
        seen.given |= (uint64_t)1 << id;
    }
    return BLITREF_OK;
}

blitref_status blitref_node_api(const blitref_node *node, blitref_d3d_api *api, blitref_error *err) {
    size_t index = *api;
    BLITREF_TRY(blitref_node_choice(node, blitref_d3d_api_names, BLITREF_D3D_API_COUNT, &index, err));
    *api = (blitref_d3d_api)index;
    return BLITREF_OK;
}

blitref_status blitref_node_texel_format(const blitref_node *node, blitref_texel_format *format,
                                         blitref_error *err) {
    const char *name = NULL;
    BLITREF_TRY(blitref_node_string(node, &name, err));
    return name ? blitref_node_locate(node, blitref_texel_format_from_name(name, format, err), err)
                : BLITREF_OK;
}

blitref_status blitref_node_hex(const blitref_node *node, uint32_t *value, blitref_error *err) {
    const char *text = json_string_value(node->value);
    if (node->value && (!text || !blitref_parse_hex(text, value)))
        return blitref_node_expected(node, "a string of up to 8 hex digits", err);
    return BLITREF_OK;
}

json_t *blitref_d3d_states_json(const blitref_d3d_states *states, bool named) {
    json_t *object = json_object();
    for (blitref_d3d_state_id id = 0; object && id < BLITREF_RS_COUNT; id++) {
        if (!blitref_d3d_given(states, id))
            continue;
        char text[48];
        const bool as_text =
            (named || !blitref_d3d_value_names(id)) && blitref_d3d_value_text(id, states->values[id], text);
        if (json_object_set_new(object, blitref_d3d_state_name(id),
                                as_text ? json_string(text) : json_integer(states->values[id])) != 0) {
            json_decref(object);
            object = NULL;
        }
    }
    return object;
}
