#include "base/image.h"
#include "report/result/parts.h"

#include <inttypes.h>

enum { LINES_SHOWN = 24, REGIONS_SHOWN = 8 };

static const char *correction_name(blitref_correction_kind kind) {
    return kind == BLITREF_CORRECTION_CHANGED ? "changed"
           : kind == BLITREF_CORRECTION_ADDED ? "added"
                                              : "removed";
}

/* Rounded down, so that only all of the pixels are 1. */
static double share_reproduced(const blitref_difference *difference) {
    const int64_t all = difference->compared_pixels;
    const int64_t parts = all ? (all - difference->differing_pixels) * 10000 / all : 0;
    return (double)parts / 10000;
}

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
    return json_pack("{ss so so s[oo]}", "kind", correction_name(correction->kind), "element",
                     blitref_text_json(correction->element), "fields", blitref_text_json(correction->fields),
                     "by", blitref_number_json(correction->by[0]), blitref_number_json(correction->by[1]));
}

static void note_quad(json_t **result, const blitref_scene *scene, const blitref_quad *quad) {
    const blitref_transform *t = &quad->transform;
    blitref_buffer text = {0};
    blitref_appendf(&text, "`%s` at %g,%g", blitref_scene_element(scene, quad->element)->name, t->x, t->y);
    if (t->xx != t->yy)
        blitref_appendf(&text, ", scale %g by %g", t->xx, t->yy);
    else if (t->xx != 1)
        blitref_appendf(&text, ", scale %g", t->xx);
    if (blitref_blend_classify(&quad->state.blend) == BLITREF_BLEND_ADD)
        blitref_appendf(&text, ", add");
    if (quad->color.a != 255)
        blitref_appendf(&text, ", alpha %d", quad->color.a);
    if (blitref_color_rgb(quad->color) != 0xffffff)
        blitref_appendf(&text, ", tint #%06x", blitref_color_rgb(quad->color));
    blitref_add_built_note(result, "placed", &text);
}

static void note_correction(json_t **result, const blitref_correction *correction) {
    blitref_buffer text = {0};
    blitref_appendf(&text, "`%s`", correction->element);
    if (correction->fields)
        blitref_appendf(&text, ": %s", correction->fields);
    if (correction->by[0] != 0 || correction->by[1] != 0)
        blitref_appendf(&text, "; moved by %.5g,%.5g", correction->by[0], correction->by[1]);
    if (correction->kind == BLITREF_CORRECTION_REMOVED)
        blitref_appendf(&text, ": it is not there");
    blitref_add_built_note(result, correction_name(correction->kind), &text);
}

static void describe(json_t **result, const blitref_location *found, const blitref_draw_list *list) {
    const blitref_difference *difference = &found->difference;
    if (found->doubt)
        blitref_set_summary(result, "%s", found->doubt);
    else
        blitref_set_summary(result, "%zu draw%s reproduce%s %g%% of the pixels; %zu sprite%s searched",
                            list->count, blitref_plural((int64_t)list->count), list->count == 1 ? "s" : "",
                            100 * share_reproduced(difference), found->searched,
                            blitref_plural((int64_t)found->searched));
    const size_t lines = found->correction_count ? found->correction_count : list->count;
    for (size_t i = 0; i < lines && i < LINES_SHOWN; i++) {
        if (found->correction_count)
            note_correction(result, &found->corrections[i]);
        else
            note_quad(result, found->scene, &list->quads[i]);
    }
    blitref_note_the_rest(result, found->correction_count ? "changed" : "placed", (int64_t)lines,
                          LINES_SHOWN);
    for (size_t i = 0; i < difference->region_count && i < REGIONS_SHOWN; i++) {
        const blitref_region *region = &difference->regions[i];
        blitref_add_note(result, "left", "%dx%d at %d,%d: %" PRId64 " pixel%s not reproduced",
                         region->box.width, region->box.height, region->box.x, region->box.y, region->pixels,
                         blitref_plural(region->pixels));
    }
    blitref_note_the_rest(result, "left", difference->total_regions, REGIONS_SHOWN);
    if (found->cut_short)
        blitref_add_note(result, "limit",
                         "the search used up its work; give it fewer sprites to try more of each");
}

json_t *blitref_location_result(const blitref_location *found, const blitref_draw_list *list,
                                const char *output) {
    json_t *placed = json_array(), *corrections = json_array(), *skipped = json_array();
    for (size_t i = 0; i < list->count; i++)
        placed = blitref_json_push(placed, quad_json(found->scene, list, &list->quads[i]));
    for (size_t i = 0; i < found->correction_count; i++)
        corrections = blitref_json_push(corrections, correction_json(&found->corrections[i]));
    for (size_t i = 0; i < found->skipped.count; i++)
        skipped = blitref_json_push(skipped, blitref_text_json(found->skipped.lines[i]));
    /* clang-format off */
    json_t *result = blitref_result_start("location", json_pack("{ss so so so sI sb so so so so}",
        "verdict", blitref_verdict_name(found->verdict),
        "doubt", blitref_text_json(found->doubt),
        "output", blitref_text_json(output),
        "reproduced", blitref_number_json(share_reproduced(&found->difference)),
        "searched", (json_int_t)found->searched,
        "cut_short", found->cut_short,
        "placed", placed,
        "corrections", corrections,
        "skipped", skipped,
        "caveats", blitref_caveats_json(found->scene, &found->caveats)));
    /* clang-format on */
    describe(&result, found, list);
    if (output)
        blitref_add_note(&result, "wrote", "%s", output);
    return blitref_json_fill(result, blitref_difference_json(&found->difference));
}
