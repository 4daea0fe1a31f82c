/* What a result rests on, and what was rendered. */
#include "report/result/result.h"
#include "report/text/say.h"
#include "report/text/text.h"
#include "scene/assumptions.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static void say_caveat(blitref_buffer *text, const json_t *caveat, size_t others) {
    const char *element = blitref_text_at(caveat, "element"), *value = blitref_text_at(caveat, "value");
    const bool unknown = blitref_text_is(caveat, "kind", "unknown");
    const bool skipped = unknown && blitref_text_is(caveat, "value", "skip");
    char more[40] = "";
    if (element && others)
        snprintf(more, sizeof more, " and %zu more", others);
    blitref_say(text, "%s %s%s%s: %s%s%s%s%s\n", unknown ? "unknown" : "assumed",
                blitref_text_at(caveat, "name"), value ? "=" : "", value ? value : "", element ? element : "",
                more, element ? ": " : "", skipped ? "not drawn: " : "", blitref_text_at(caveat, "text"));
}

/* BLITREF_NO_ASSUMPTION for a caveat that needs a line of its own. */
static blitref_assumption_id shared_line(const json_t *caveat, const json_t *const *first) {
    const blitref_assumption_id id = blitref_assumption_named(blitref_text_at(caveat, "name"));
    const blitref_assumption *known = blitref_assumption_at(id);
    const bool direct3d = blitref_assumption_is_direct3d(id) &&
                          (!first[id] || blitref_text_is(first[id], "text", blitref_text_at(caveat, "text")));
    const bool shared = known && (direct3d || (blitref_text_is(caveat, "kind", "assumption") &&
                                               blitref_text_is(caveat, "text", known->text)));
    return shared ? id : BLITREF_NO_ASSUMPTION;
}

void blitref_say_caveat_list(blitref_buffer *text, const json_t *caveats) {
    const json_t *first[BLITREF_NO_ASSUMPTION + 1] = {0}, *caveat;
    size_t others[BLITREF_NO_ASSUMPTION + 1] = {0};
    for (size_t i = 0; (caveat = json_array_get(caveats, i)); i++) {
        const blitref_assumption_id id = shared_line(caveat, first);
        others[id] += first[id] != NULL;
        first[id] = first[id] ? first[id] : caveat;
        if (id == BLITREF_NO_ASSUMPTION)
            say_caveat(text, caveat, 0);
    }
    for (size_t id = 0; id < BLITREF_MAX_ASSUMPTIONS; id++)
        if (first[id])
            say_caveat(text, first[id], others[id]);
}

void blitref_say_caveats(blitref_buffer *text, const blitref_scene *scene, const blitref_caveats *caveats) {
    json_t *list = blitref_caveats_json(scene, caveats);
    text->failed |= !list;
    blitref_say_caveat_list(text, list);
    json_decref(list);
}

void blitref_say_assumed(blitref_buffer *text, const blitref_readings *assumed) {
    for (blitref_assumption_id id = 0; blitref_assumption_at(id); id++) {
        blitref_caveat caveat = blitref_assumed(assumed, id, 0);
        if (assumed->chosen[id])
            blitref_say_caveats(text, NULL, &(blitref_caveats){&caveat, 1});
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
