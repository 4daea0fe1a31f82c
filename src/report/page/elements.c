/* A scene's elements, where they are in a frame, and which of them each finding is about. */
#include "report/page/page.h"

#include "base/box.h"
#include "raster/state.h"
#include "report/explain/explain.h"
#include "scene/recorded.h"

#include <stdlib.h>

static json_t *box_or_null(blitref_box box) {
    return blitref_box_empty(box) ? json_null() : blitref_box_json(box);
}

static bool is_unknown(const blitref_scene *scene, const blitref_quad *quad) {
    return blitref_quad_is_unknown(quad) || blitref_quad_withheld(scene, quad);
}

/* Null for an element that draws nothing. */
static json_t *boxes_json(const blitref_scene *scene, const blitref_draw_list *list) {
    const uint32_t count = blitref_scene_element_count(scene);
    blitref_box *boxes = calloc((size_t)count + 1, sizeof *boxes);
    if (!boxes)
        return NULL;
    for (const blitref_quad *quad = list->quads; quad < list->quads + list->count; quad++)
        if (!blitref_quad_invisible(quad) || is_unknown(scene, quad))
            boxes[quad->element] = blitref_box_union(boxes[quad->element], blitref_quad_box(list, quad));
    for (uint32_t id = count; id > 0; id--) {
        const uint32_t parent = blitref_scene_element(scene, id)->parent;
        boxes[parent] = blitref_box_union(boxes[parent], boxes[id]);
    }
    json_t *array = json_array();
    for (uint32_t id = 1; id <= count; id++)
        array = blitref_json_push(array, box_or_null(boxes[id]));
    free(boxes);
    return array;
}

json_t *blitref_draws_json(const blitref_scene *scene, const blitref_draw_list *list) {
    json_t *calls = json_array(), *unknown = json_array();
    for (const blitref_quad *quad = list->quads; quad < list->quads + list->count; quad++) {
        if (blitref_scene_is_recorded(scene))
            calls = blitref_json_push(calls,
                                      json_pack("[II]", (json_int_t)quad->element, (json_int_t)quad->call));
        if (is_unknown(scene, quad))
            unknown = blitref_json_push(unknown, json_integer(quad->element));
    }
    return json_pack("{so so so}", "boxes", boxes_json(scene, list), "calls", calls, "unknown", unknown);
}

void blitref_page_add_elements(blitref_page *page, const blitref_scene *scene) {
    blitref_page_set(page, "traced", json_boolean(blitref_scene_is_recorded(scene)));
    for (uint32_t id = 1; id <= blitref_scene_element_count(scene); id++) {
        const blitref_element_desc *element = blitref_scene_element(scene, id);
        int32_t depth = 0;
        for (uint32_t above = element->parent; above; above = blitref_scene_element(scene, above)->parent)
            depth++;
        blitref_page_push(page, "elements",
                          json_pack("{so si}", "name", blitref_text_json(element->name), "depth", depth));
    }
}

static json_t *ids_json(uint32_t id) {
    return id ? json_pack("[I]", (json_int_t)id) : json_array();
}

void blitref_page_link_findings(blitref_page *page, const blitref_causes *causes,
                                const blitref_blind_spots *spots, const blitref_caveats *caveats) {
    for (size_t i = 0; causes && i < causes->count; i++) {
        const blitref_cause *cause = &causes->items[i];
        json_t *ids = ids_json(cause->element);
        for (size_t k = 0; cause->mistake && !cause->element && k < cause->element_count; k++)
            ids = blitref_json_push(ids, json_integer(cause->elements[k]));
        blitref_page_push(page, "cause_ids", ids);
    }
    for (size_t i = 0; spots && i < spots->count; i++)
        blitref_page_push(page, "spot_ids", ids_json(spots->items[i].element));
    for (size_t i = 0; i < caveats->count; i++)
        blitref_page_push(page, "caveat_ids", ids_json(caveats->items[i].element));
}
