#include "raster/fragment.h"
#include "report/json/json.h"
#include "report/words.h"

#include <stdlib.h>

static json_t *sums_json(const blitref_draw_list *list, const blitref_fragment *fragment) {
    json_t *sums = json_array();
    for (size_t channel = 0; channel < 3 && fragment->outcome == BLITREF_BLENDED; channel++) {
        blitref_buffer sum = {0};
        blitref_append_sum(&sum, list, fragment, channel);
        sums = blitref_json_push(sums, json_string(sum.data));
        free(sum.data);
    }
    return sums;
}

static json_t *fragment_json(const blitref_scene *scene, const blitref_draw_list *list,
                             const blitref_fragment *fragment) {
    const blitref_quad *quad = &list->quads[fragment->quad];
    const blitref_element_desc *element = blitref_scene_element(scene, quad->element);
    const blitref_sprite_desc *sprite = blitref_scene_quad_sprite(scene, quad);
    json_t *object = json_pack(
        "{s:o, s:o, s:s, s:s?, s:[ff], s:o, s:b, s:o, s:o, s:o, s:s, s:o, s:o, s:o}", "element",
        blitref_text_json(element->name), "sprite", blitref_text_json(sprite ? sprite->name : NULL), "blend",
        blitref_blend_label_of(&quad->state.blend).text, "filter", blitref_fragment_filter(quad, fragment),
        "uv", fragment->u, fragment->v, "index",
        fragment->index < 0 ? json_null() : json_integer(fragment->index), "is_key", fragment->is_key,
        "texel", blitref_rgba_json(fragment->texel), "color", blitref_rgba_json(fragment->color), "source",
        blitref_rgba_json(fragment->stages[1]), "outcome", blitref_outcome_names[fragment->outcome],
        "arithmetic", sums_json(list, fragment), "before", blitref_rgba_json(fragment->before), "after",
        blitref_rgba_json(fragment->after));
    return blitref_scene_is_recorded(scene)
               ? blitref_json_set(object, "call", json_integer((json_int_t)quad->call))
               : object;
}

static json_t *steps_json(const blitref_account *account, const blitref_fragment *fragment) {
    const uint32_t element = account->list.quads[fragment->quad].element;
    json_t *steps = json_array();
    for (blitref_d3d_step step = 0; step < BLITREF_D3D_STEP_COUNT; step++) {
        blitref_buffer detail = {0};
        const blitref_d3d_rule *rule = blitref_scene_rule(account->scene, element, fragment, step);
        if (blitref_append_step(&detail, account, fragment, step))
            steps = blitref_json_push(steps, json_pack("{ss ss so}", "step", blitref_step_names[step],
                                                       "detail", detail.failed ? NULL : detail.data, "rule",
                                                       rule ? blitref_d3d_rule_json(rule) : json_null()));
        free(detail.data);
    }
    return steps;
}

static json_t *draw_json(const blitref_account *account, const blitref_fragment *fragment) {
    json_t *draw = fragment_json(account->scene, &account->list, fragment);
    const blitref_quad *quad = &account->list.quads[fragment->quad];
    if (blitref_primitive_name(quad))
        draw = blitref_json_set(draw, blitref_primitive_name(quad), json_integer(fragment->primitive));
    if (blitref_fragment_filter(quad, fragment) && blitref_fragment_level(quad, fragment) > 0)
        draw = blitref_json_set(draw, "mipmap_level", json_real(blitref_fragment_level(quad, fragment)));
    if (blitref_scene_describe(account->scene).api)
        draw = blitref_json_merge(draw, json_pack("{so sb}", "steps", steps_json(account, fragment),
                                                  "depth_written", fragment->depth_written));
    if (blitref_quad_withheld(account->scene, quad))
        draw = blitref_json_merge(draw, json_pack("{ss sn sn sn sn}", "outcome", "unknown", "texel", "source",
                                                  "after", "depth_written"));
    return draw;
}

static json_t *readings_json(const blitref_account *account) {
    json_t *readings = json_array();
    for (size_t i = 0; i < account->reading_count; i++)
        readings =
            blitref_json_push(readings, json_pack("{ss so}", "assume", account->readings[i].assume, "result",
                                                  blitref_rgba_json(account->readings[i].result)));
    return readings;
}

static json_t *clipped_json(const blitref_account *account) {
    json_t *clipped = json_array();
    for (size_t i = 0; i < account->clipped_count; i++) {
        const blitref_quad *quad = &account->list.quads[account->clipped[i]];
        clipped = blitref_json_push(
            clipped, json_pack("{so so}", "element", blitref_element_name_json(account->scene, quad->element),
                               "clip", blitref_box_json(quad->clip)));
    }
    return clipped;
}

json_t *blitref_account_json(const blitref_account *account, const blitref_caveats *caveats) {
    json_t *draws = json_array();
    for (size_t i = 0; i < account->explanation.count; i++)
        draws = blitref_json_push(draws, draw_json(account, &account->explanation.fragments[i]));
    json_t *object = json_pack(
        "{so so so}", "background", blitref_rgba_json(blitref_clear_color(&account->list)), "draws", draws,
        "result", account->known ? blitref_rgba_json(account->explanation.result) : json_null());
    if (account->clipped_count)
        object = blitref_json_set(object, "clipped", clipped_json(account));
    if (!account->known)
        object = blitref_json_set(object, "readings", readings_json(account));
    return blitref_json_set(object, "caveats", blitref_caveats_json(account->scene, caveats));
}
