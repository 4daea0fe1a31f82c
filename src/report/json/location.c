#include "report/location.h"

#include "report/json/json.h"

static json_t *quad_json(const blitref_scene *scene, const blitref_draw_list *list,
                         const blitref_quad *quad) {
    static const char *const blends[] = {"over", "add", "other"};
    const blitref_transform *t = &quad->transform;
    const blitref_sprite_desc *sprite =
        blitref_scene_sprite(scene, blitref_scene_element(scene, quad->element)->sprite);
    /* clang-format off */
    return json_pack("{so so so so s[oo] ss si so so}",
        "element", blitref_element_name_json(scene, quad->element),
        "sprite", blitref_text_json(sprite ? sprite->name : NULL),
        "x", blitref_number_json(t->x),
        "y", blitref_number_json(t->y),
        "scale", blitref_number_json(t->xx), blitref_number_json(t->yy),
        "blend", blends[blitref_blend_classify(&quad->state.blend)],
        "alpha", quad->color.a,
        "tint", blitref_rgb_json(quad->color),
        "box", blitref_box_json(blitref_quad_box(list, quad)));
    /* clang-format on */
}

static json_t *correction_json(const blitref_correction *correction) {
    return json_pack("{ss so so s[oo]}", "kind", blitref_correction_name(correction->kind), "element",
                     blitref_text_json(correction->element), "fields", blitref_text_json(correction->fields),
                     "by", blitref_number_json(correction->by[0]), blitref_number_json(correction->by[1]));
}

json_t *blitref_location_json(const blitref_location *result, const blitref_draw_list *list,
                              const char *output) {
    json_t *placed = json_array(), *corrections = json_array(), *skipped = json_array();
    for (size_t i = 0; i < list->count; i++)
        placed = blitref_json_push(placed, quad_json(result->scene, list, &list->quads[i]));
    for (size_t i = 0; i < result->correction_count; i++)
        corrections = blitref_json_push(corrections, correction_json(&result->corrections[i]));
    for (size_t i = 0; i < result->skipped.count; i++)
        skipped = blitref_json_push(skipped, blitref_text_json(result->skipped.lines[i]));
    /* clang-format off */
    json_t *object = json_pack("{ss so so so sI sb so so so so}",
        "verdict", blitref_verdict_name(result->verdict),
        "doubt", blitref_text_json(result->doubt),
        "output", blitref_text_json(output),
        "reproduced", blitref_number_json(blitref_share_reproduced(&result->difference)),
        "searched", (json_int_t)result->searched,
        "cut_short", result->cut_short,
        "placed", placed,
        "corrections", corrections,
        "skipped", skipped,
        "caveats", blitref_caveats_json(result->scene, &result->caveats));
    /* clang-format on */
    return blitref_json_fill(object, blitref_difference_json(&result->difference));
}
