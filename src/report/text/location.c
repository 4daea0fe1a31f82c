#include "report/location.h"

#include "base/image.h"
#include "report/text/say.h"

#include <inttypes.h>

enum { LINES_SHOWN = 24, REGIONS_SHOWN = 8 };

static void say_quad(blitref_buffer *text, const blitref_scene *scene, const blitref_quad *quad) {
    const blitref_transform *t = &quad->transform;
    blitref_say(text, "`%s` at %g,%g", blitref_scene_element(scene, quad->element)->name, t->x, t->y);
    if (t->xx != t->yy)
        blitref_appendf(text, ", scale %g by %g", t->xx, t->yy);
    else if (t->xx != 1)
        blitref_appendf(text, ", scale %g", t->xx);
    if (blitref_blend_classify(&quad->state.blend) == BLITREF_BLEND_ADD)
        blitref_appendf(text, ", add");
    if (quad->color.a != 255)
        blitref_appendf(text, ", alpha %d", quad->color.a);
    if (blitref_color_rgb(quad->color) != 0xffffff)
        blitref_appendf(text, ", tint #%06x", blitref_color_rgb(quad->color));
    blitref_appendf(text, "\n");
}

static void say_correction(blitref_buffer *text, const blitref_correction *correction) {
    blitref_say(text, "  %-9s`%s`", blitref_correction_name(correction->kind), correction->element);
    if (correction->fields)
        blitref_say(text, ": %s", correction->fields);
    if (correction->by[0] != 0 || correction->by[1] != 0)
        blitref_appendf(text, "; moved by %.5g,%.5g", correction->by[0], correction->by[1]);
    blitref_appendf(text, correction->kind == BLITREF_CORRECTION_REMOVED ? ": it is not there\n" : "\n");
}

static void say_rest(blitref_buffer *text, int64_t count, int64_t shown) {
    if (count > shown)
        blitref_appendf(text, "  %-9sand %" PRId64 " more\n", "", count - shown);
}

void blitref_say_location(blitref_buffer *text, const blitref_location *result, const blitref_draw_list *list,
                          const char *output) {
    const blitref_difference *difference = &result->difference;
    blitref_say_verdict(text, result->verdict);
    if (result->doubt)
        blitref_say(text, "%s\n", result->doubt);
    else
        blitref_appendf(text, "%zu draw%s reproduce%s %g%% of the pixels; %zu sprite%s searched\n",
                        list->count, blitref_plural((int64_t)list->count), list->count == 1 ? "s" : "",
                        100 * blitref_share_reproduced(difference), result->searched,
                        blitref_plural((int64_t)result->searched));
    const size_t lines = result->correction_count ? result->correction_count : list->count;
    for (size_t i = 0; i < lines && i < LINES_SHOWN; i++) {
        if (result->correction_count) {
            say_correction(text, &result->corrections[i]);
            continue;
        }
        blitref_appendf(text, "  %-9s", i ? "" : "placed");
        say_quad(text, result->scene, &list->quads[i]);
    }
    say_rest(text, (int64_t)lines, LINES_SHOWN);
    for (size_t i = 0; i < difference->region_count && i < REGIONS_SHOWN; i++) {
        const blitref_region *region = &difference->regions[i];
        blitref_appendf(text, "  %-9s%dx%d at %d,%d: %" PRId64 " pixel%s not reproduced\n", i ? "" : "left",
                        region->box.width, region->box.height, region->box.x, region->box.y, region->pixels,
                        blitref_plural(region->pixels));
    }
    say_rest(text, difference->total_regions, REGIONS_SHOWN);
    if (result->cut_short)
        blitref_appendf(
            text, "  %-9sthe search used up its work; give it fewer sprites to try more of each\n", "limit");
    if (output)
        blitref_say(text, "  %-9s%s\n", "wrote", output);
}
