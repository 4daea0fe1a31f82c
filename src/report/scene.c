#include "report/scene.h"

#include "formats/scene_file/names.h"
#include "raster/state.h"

#include <stdio.h>

blitref_blend_label blitref_blend_label_of(const blitref_blend *blend) {
    blitref_blend_label label;
    const blitref_blend_kind kind = blitref_blend_classify(blend);
    const blitref_equation color = blitref_blend_resolve(*blend).color;
    const bool adds = color.op == BLITREF_OP_ADD;
    if (kind != BLITREF_BLEND_OTHER)
        snprintf(label.text, sizeof label.text, "%s", blitref_blend_names[kind]);
    else
        snprintf(label.text, sizeof label.text, "%s, %s%s%s%s", blitref_factor_names[color.source],
                 blitref_factor_names[color.destination], adds ? "" : ", ",
                 adds ? "" : blitref_blend_op_names[color.op], blend->premultiply ? ", premultiplied" : "");
    return label;
}

json_t *blitref_caveats_json(const blitref_scene *scene, const blitref_caveats *caveats) {
    json_t *array = json_array();
    for (size_t i = 0; i < caveats->count; i++) {
        const blitref_caveat *caveat = &caveats->items[i];
        const blitref_element_desc *element = blitref_scene_element(scene, caveat->element);
        array = blitref_json_push(
            array, json_pack("{s:s, s:o, s:o, s:o, s:o}", "kind",
                             caveat->kind == BLITREF_CAVEAT_UNKNOWN ? "unknown" : "assumption", "name",
                             blitref_text_json(caveat->name), "value", blitref_text_json(caveat->value),
                             "element", blitref_text_json(element ? element->name : NULL), "text",
                             blitref_text_json(caveat->text)));
    }
    return array;
}
