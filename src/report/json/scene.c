#include "report/json/json.h"

json_t *blitref_element_name_json(const blitref_scene *scene, uint32_t id) {
    return blitref_text_json(id ? blitref_scene_element(scene, id)->name : NULL);
}

json_t *blitref_caveats_json(const blitref_scene *scene, const blitref_caveats *caveats) {
    json_t *array = json_array();
    for (size_t i = 0; i < caveats->count; i++) {
        const blitref_caveat *caveat = &caveats->items[i];

        array = blitref_json_push(
            array, json_pack("{s:s, s:o, s:o, s:o, s:o}", "kind",
                             caveat->kind == BLITREF_CAVEAT_UNKNOWN ? "unknown" : "assumption", "name",
                             blitref_text_json(caveat->name), "value", blitref_text_json(caveat->value),
                             "element", blitref_element_name_json(scene, caveat->element), "text",
                             blitref_text_json(caveat->text)));
    }
    return array;
}

json_t *blitref_render_json(const char *output, const blitref_scene *scene,
                            const blitref_render_result *result, const blitref_caveats *caveats) {
    const blitref_scene_desc canvas = blitref_scene_describe(scene);
    return json_pack("{so s[ii] sI sI so}", "output", blitref_text_json(output), "size", canvas.width,
                     canvas.height, "frames", (json_int_t)result->frames, "frozen",
                     (json_int_t)result->frozen, "caveats", blitref_caveats_json(scene, caveats));
}
