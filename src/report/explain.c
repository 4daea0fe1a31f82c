#include "report/explain.h"

#include "formats/scene_file/names.h"
#include "raster/arithmetic.h"
#include "raster/fragment.h"
#include "raster/state.h"
#include "report/explain_steps.h"
#include "report/scene.h"

#include <stdlib.h>
#include <string.h>

static const char *const outcome_names[] = {"blended", "dropped by the key", "dropped by the alpha test",
                                            "dropped by the depth test"};

static uint8_t channel_of(blitref_color color, size_t channel) {
    return channel == 0 ? color.r : channel == 1 ? color.g : color.b;
}

/* The sum that gave one colour channel, as docs/scene.md writes it. */
static void append_sum(blitref_buffer *text, const blitref_blend *blend, blitref_arithmetic arithmetic,
                       const blitref_fragment *fragment, size_t channel) {
    const blitref_equation equation = blend->color;
    const int32_t straight = channel_of(fragment->stages[1], channel), alpha = fragment->stages[1].a;
    const int32_t shaded = blend->premultiply ? blitref_div255(straight * alpha, arithmetic) : straight;
    const int32_t before = channel_of(fragment->before, channel),
                  after = channel_of(fragment->after, channel);
    if (equation.op == BLITREF_OP_MIN || equation.op == BLITREF_OP_MAX) {
        blitref_appendf(text, "%s(%d, %d) = %d", equation.op == BLITREF_OP_MIN ? "min" : "max", shaded,
                        before, after);
        return;
    }
    const bool shader_product = blend->premultiply && equation.source == BLITREF_FACTOR_ONE;
    const int32_t terms[2][2] = {{shader_product ? straight : shaded,
                                  shader_product ? alpha : channel_of(fragment->source_factor, channel)},
                                 {before, channel_of(fragment->destination_factor, channel)}};
    const int32_t *first = terms[equation.op == BLITREF_OP_REV_SUBTRACT],
                  *second = terms[equation.op != BLITREF_OP_REV_SUBTRACT];
    const int32_t sign = equation.op == BLITREF_OP_ADD ? 1 : -1, a = first[0] * first[1],
                  b = second[0] * second[1];
    const bool rounds = arithmetic == BLITREF_ROUND;
    const int32_t unclamped =
        rounds ? blitref_div255(a, arithmetic) + sign * blitref_div255(b, arithmetic) : (a + sign * b) / 255;
    blitref_appendf(text,
                    rounds ? "round(%d * %d / 255) %c round(%d * %d / 255) = %d"
                           : "(%d * %d %c %d * %d) / 255 = %d",
                    first[0], first[1], sign > 0 ? '+' : '-', second[0], second[1], unclamped);
    if (unclamped != after)
        blitref_appendf(text, ", clamped to %d", after);
}

static json_t *sums_json(const blitref_draw_list *list, const blitref_fragment *fragment) {
    json_t *sums = json_array();
    for (size_t channel = 0; channel < 3 && fragment->outcome == BLITREF_BLENDED; channel++) {
        blitref_buffer sum = {0};
        append_sum(&sum, &list->quads[fragment->quad].state.blend, list->arithmetic, fragment, channel);
        sums = blitref_json_push(sums, json_string(sum.data));
        free(sum.data);
    }
    return sums;
}

static json_t *fragment_json(const blitref_scene *scene, const blitref_draw_list *list,
                             const blitref_fragment *fragment) {
    const blitref_quad *quad = &list->quads[fragment->quad];
    const blitref_element_desc *element = blitref_scene_element(scene, quad->element);
    const blitref_sprite_desc *sprite = blitref_scene_sprite(scene, element->sprite);
    return json_pack(
        "{s:o, s:o, s:s, s:s?, s:[ff], s:o, s:b, s:o, s:o, s:o, s:s, s:o, s:o, s:o}", "element",
        blitref_text_json(element->name), "sprite", blitref_text_json(sprite ? sprite->name : NULL), "blend",
        blitref_blend_label_of(&quad->state.blend).text, "filter",
        sprite ? blitref_filter_names[quad->state.filter] : NULL, "uv", fragment->u, fragment->v, "index",
        fragment->index < 0 ? json_null() : json_integer(fragment->index), "is_key", fragment->is_key,
        "texel", blitref_rgba_json(fragment->texel), "color", blitref_rgba_json(quad->color), "source",
        blitref_rgba_json(fragment->stages[1]), "outcome", outcome_names[fragment->outcome], "arithmetic",
        sums_json(list, fragment), "before", blitref_rgba_json(fragment->before), "after",
        blitref_rgba_json(fragment->after));
}

/* Sets fields of `object`, and releases it if one cannot be set. */
static json_t *updated(json_t *object, json_t *fields) {
    if (json_object_update_new(object, fields) == 0)
        return object;
    json_decref(object);
    return NULL;
}

static json_t *draw_json(const blitref_scene *scene, const blitref_draw_list *list,
                         const blitref_fragment *fragment) {
    const blitref_quad *quad = &list->quads[fragment->quad];
    json_t *draw = fragment_json(scene, list, fragment);
    if (blitref_scene_describe(scene).api)
        draw = updated(draw, json_pack("{s:o, s:b}", "steps", blitref_steps_json(scene, quad, fragment),
                                       "depth_written", fragment->depth_written));
    if (blitref_quad_withheld(scene, quad))
        draw = updated(draw, json_pack("{s:s, s:n, s:n, s:n, s:n}", "outcome", "unknown", "texel", "source",
                                       "after", "depth_written"));
    return draw;
}

bool blitref_explanation_known(const blitref_scene *scene, const blitref_draw_list *list,
                               const blitref_explanation *explanation) {
    for (size_t i = 0; i < explanation->count; i++)
        if (blitref_quad_withheld(scene, &list->quads[explanation->fragments[i].quad]))
            return false;
    return true;
}

json_t *blitref_explanation_json(const blitref_scene *scene, const blitref_draw_list *list,
                                 const blitref_explanation *explanation) {
    json_t *draws = json_array();
    for (size_t i = 0; i < explanation->count; i++)
        draws = blitref_json_push(draws, draw_json(scene, list, &explanation->fragments[i]));
    return json_pack("{s:o, s:o, s:o}", "background", blitref_rgba_json(blitref_clear_color(list)), "draws",
                     draws, "result",
                     blitref_explanation_known(scene, list, explanation)
                         ? blitref_rgba_json(explanation->result)
                         : json_null());
}

static void append_color(blitref_buffer *text, const char *label, blitref_color color) {
    blitref_appendf(text, "  %-9s %3d %3d %3d  alpha %3d", label, color.r, color.g, color.b, color.a);
}

static void append_canvas(blitref_buffer *text, const char *label, blitref_color color) {
    blitref_appendf(text, "%-11s %3d %3d %3d  #%02x%02x%02x\n", label, color.r, color.g, color.b, color.r,
                    color.g, color.b);
}

static void append_source(blitref_buffer *text, const blitref_quad *quad, const blitref_fragment *fragment) {
    const bool sprite = quad->texture != NULL;
    if (sprite) {
        append_color(text, "texel", fragment->texel);
        blitref_appendf(text, "  %s at %.3f, %.3f", blitref_filter_names[quad->state.filter], fragment->u,
                        fragment->v);
        if (fragment->index >= 0)
            blitref_appendf(text, ", index %d", fragment->index);
        blitref_appendf(text, "%s\n", fragment->is_key ? ", the key" : "");
    }
    if (fragment->outcome != BLITREF_DROPPED_BY_KEY) {
        append_color(text, "tint", quad->color);
        blitref_appendf(text, "\n");
        append_color(text, "source", fragment->stages[1]);
        blitref_appendf(text, "%s\n",
                        sprite && blitref_state_modulates(&quad->state) ? "  texel * tint / 255" : "");
    }
    if (fragment->outcome != BLITREF_BLENDED)
        blitref_appendf(text, "  %s\n", outcome_names[fragment->outcome]);
}

static void append_fragment(blitref_buffer *text, const blitref_scene *scene, const blitref_draw_list *list,
                            const blitref_fragment *fragment) {
    const blitref_quad *quad = &list->quads[fragment->quad];
    const blitref_element_desc *element = blitref_scene_element(scene, quad->element);
    const blitref_sprite_desc *sprite = blitref_scene_sprite(scene, element->sprite);
    blitref_appendf(text, "\n");
    blitref_append_shown(text, "%s (%s%s", element->name, sprite ? "sprite " : "fill",
                         sprite ? sprite->name : "");
    blitref_appendf(text, ", %s)\n", blitref_blend_label_of(&quad->state.blend).text);
    const bool direct3d = blitref_scene_describe(scene).api != BLITREF_D3D_NONE;
    if (direct3d)
        blitref_steps_text(scene, quad, fragment, text);
    else
        append_source(text, quad, fragment);
    for (size_t channel = 0; channel < 3 && fragment->outcome == BLITREF_BLENDED; channel++) {
        blitref_appendf(text, "  %-*s ", direct3d ? 10 : 9,
                        (const char *const[]){"red", "green", "blue"}[channel]);
        append_sum(text, &quad->state.blend, list->arithmetic, fragment, channel);
        blitref_appendf(text, "\n");
    }
}

void blitref_explanation_text(const blitref_scene *scene, const blitref_draw_list *list,
                              const blitref_explanation *explanation, blitref_buffer *text) {
    append_canvas(text, "background", blitref_clear_color(list));
    for (size_t i = 0; i < explanation->count; i++)
        append_fragment(text, scene, list, &explanation->fragments[i]);
    blitref_appendf(text, "\n");
    if (blitref_explanation_known(scene, list, explanation))
        append_canvas(text, "result", explanation->result);
    else
        blitref_appendf(text, "%-11s not known\n", "result");
}
