/* The exported vectors: each case gets the result that the contract gives it, or none. */
#include "evidence/direct3d/vectors/vector.h"
#include "formats/direct3d/states_json.h"
#include "formats/text/json_values.h"
#include "scene/direct3d/states.h"

#include <stdlib.h>

static bool store_result(json_t *object, blitref_pixel_result result, bool tests_depth) {
    const bool known = result.rgb >= 0;
    return json_object_set_new(object, "rgb",
                               known ? json_sprintf("%06x", (uint32_t)result.rgb) : json_null()) == 0 &&
           json_object_set_new(object, "depth_written",
                               known && tests_depth ? json_boolean(result.depth_written) : json_null()) == 0;
}

static blitref_status fill_case(json_t *value, const blitref_d3d_states *defaults, blitref_error *err) {
    const blitref_node node = {.value = value};
    const json_t *first_draw = json_array_get(json_object_get(value, "draws"), 0);
    const bool tests_depth = json_object_get(json_object_get(first_draw, "states"), "ZENABLE") != NULL;
    blitref_vector_run run;
    BLITREF_TRY(blitref_vector_draw(&node, defaults, &(blitref_scene_desc){0}, &run, err));
    if (!store_result(value, run.result, tests_depth))
        return blitref_fail_memory(err);
    const blitref_assumption_id unknown = run.unknown;
    const blitref_assumption *assumption = blitref_assumption_at(unknown);
    if (!assumption)
        return BLITREF_OK;
    if (json_object_set_new(value, "unknown", json_string(assumption->name)) != 0 ||
        json_object_set_new(value, "readings", json_object()) != 0)
        return blitref_fail_memory(err);
    json_t *readings = json_object_get(value, "readings");
    for (size_t i = 1; assumption->readings[i]; i++) {
        BLITREF_TRY(blitref_vector_draw_reading(&node, defaults, unknown, i, &run, err));
        if (json_object_set_new(readings, assumption->readings[i], json_object()) != 0 ||
            !store_result(json_object_get(readings, assumption->readings[i]), run.result, tests_depth))
            return blitref_fail_memory(err);
    }
    return BLITREF_OK;
}

blitref_status blitref_vector_set(json_t **root, blitref_error *err) {
    blitref_d3d_states defaults = {0};
    for (blitref_d3d_state_id id = 0; id < BLITREF_RS_COUNT; id++)
        BLITREF_TRY(blitref_d3d_store(&defaults, id, blitref_d3d_get(&defaults, id), err));
    *root = json_pack("{sisssoso}", "schema", 1, "origin",
                      "blitref " BLITREF_VERSION
                      ", from its contract. A null result is not known: its readings are "
                      "not expected values.",
                      "defaults", blitref_d3d_states_json(&defaults, false), "cases", blitref_vector_cases());
    blitref_status status = *root ? BLITREF_OK : blitref_fail_memory(err);
    const json_t *cases = json_object_get(*root, "cases");
    for (size_t i = 0; status == BLITREF_OK && i < json_array_size(cases); i++)
        status = fill_case(json_array_get(cases, i), &defaults, err);
    if (status != BLITREF_OK) {
        json_decref(*root);
        *root = NULL;
    }
    return status;
}

/* One case a line, so that line tools can pick cases out. */
blitref_status blitref_vectors_create(char **text, blitref_error *err) {
    *text = NULL;
    json_t *root = NULL;
    BLITREF_TRY(blitref_vector_set(&root, err));
    blitref_buffer out = {0};
    for (void *at = json_object_iter(root); at; at = json_object_iter_next(root, at)) {
        const json_t *value = json_object_iter_value(at);
        blitref_appendf(&out, "%s\n\"%s\": ", out.size ? "," : "{", json_object_iter_key(at));
        const size_t lines = json_is_array(value) ? json_array_size(value) : 1;
        for (size_t i = 0; i < lines; i++) {
            if (json_is_array(value))
                blitref_append(&out, i ? ",\n" : "[\n", 2);
            blitref_append_json(&out, json_is_array(value) ? json_array_get(value, i) : value, 0);
        }
    }
    blitref_appendf(&out, "\n]\n}\n");
    json_decref(root);
    if (out.failed) {
        free(out.data);
        return blitref_fail_memory(err);
    }
    *text = out.data;
    return BLITREF_OK;
}
