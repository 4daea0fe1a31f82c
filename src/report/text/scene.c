/* What a result rests on, and what was rendered. */
#include "report/text/say.h"
#include "report/text/text.h"
#include "scene/assumptions.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static void say_caveat(blitref_buffer *text, const blitref_scene *scene, const blitref_caveat *caveat,
                       size_t others) {
    const blitref_element_desc *element = scene ? blitref_scene_element(scene, caveat->element) : NULL;
    const bool unknown = caveat->kind == BLITREF_CAVEAT_UNKNOWN;
    const bool skipped = unknown && caveat->value && strcmp(caveat->value, "skip") == 0;
    char more[40] = "";
    if (element && others)
        snprintf(more, sizeof more, " and %zu more", others);
    blitref_say(text, "%s %s%s%s: %s%s%s%s%s\n", unknown ? "unknown" : "assumed", caveat->name,
                caveat->value ? "=" : "", caveat->value ? caveat->value : "", element ? element->name : "",
                more, element ? ": " : "", skipped ? "not drawn: " : "", caveat->text);
}

/* BLITREF_NO_ASSUMPTION for a caveat that needs a line of its own. */
static blitref_assumption_id shared_line(const blitref_caveat *caveat, const blitref_caveat *const *first) {
    const blitref_assumption_id id = blitref_assumption_named(caveat->name);
    const blitref_assumption *known = blitref_assumption_at(id);
    const bool direct3d =
        blitref_assumption_is_direct3d(id) && (!first[id] || strcmp(first[id]->text, caveat->text) == 0);
    const bool shared =
        known &&
        (direct3d || (caveat->kind == BLITREF_CAVEAT_ASSUMPTION && strcmp(known->text, caveat->text) == 0));
    return shared ? id : BLITREF_NO_ASSUMPTION;
}

void blitref_say_caveats(blitref_buffer *text, const blitref_scene *scene, const blitref_caveats *caveats) {
    const blitref_caveat *first[BLITREF_NO_ASSUMPTION + 1] = {0};
    size_t others[BLITREF_NO_ASSUMPTION + 1] = {0};
    for (const blitref_caveat *caveat = caveats->items; caveat < caveats->items + caveats->count; caveat++) {
        const blitref_assumption_id id = shared_line(caveat, first);
        others[id] += first[id] != NULL;
        first[id] = first[id] ? first[id] : caveat;
        if (id == BLITREF_NO_ASSUMPTION)
            say_caveat(text, scene, caveat, 0);
    }
    for (size_t id = 0; id < BLITREF_MAX_ASSUMPTIONS; id++)
        if (first[id])
            say_caveat(text, scene, first[id], others[id]);
}

void blitref_say_assumed(blitref_buffer *text, const blitref_readings *assumed) {
    for (blitref_assumption_id id = 0; blitref_assumption_at(id); id++) {
        const blitref_caveat caveat = blitref_assumed(assumed, id, 0);
        if (assumed->chosen[id])
            say_caveat(text, NULL, &caveat, 0);
    }
}

void blitref_say_assumptions(blitref_buffer *text) {
    const blitref_assumption *assumption;
    for (size_t id = 0; (assumption = blitref_assumption_at(id)); id++) {
        blitref_say_in(text, BLITREF_BOLD, "%s", assumption->name);
        blitref_appendf(text, "=%s", assumption->readings[0]);
        for (size_t i = 1; i < BLITREF_MAX_READINGS && assumption->readings[i]; i++)
            blitref_appendf(text, "%s%s", i == 1 ? ", or " : " or ", assumption->readings[i]);
        blitref_appendf(text, "\n  %s\n", assumption->text);
    }
}

void blitref_say_render(blitref_buffer *text, const char *output, const blitref_scene *scene,
                        const blitref_render_result *result) {
    const blitref_scene_desc canvas = blitref_scene_describe(scene);
    blitref_say(text, "%s: %" PRId64 " frame%s of %dx%d\n", output, result->frames,
                blitref_plural(result->frames), canvas.width, canvas.height);
}
