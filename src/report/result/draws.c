/* `verify` and `diff` on a trace, draw by draw. */
#include "report/result/parts.h"

#include <inttypes.h>
#include <stdlib.h>

static void append_sentence(blitref_buffer *text, blitref_scene *const scenes[2],
                            const blitref_draw_difference *d) {
    if (d->element || d->draw)
        blitref_appendf(text, "`%s`",
                        blitref_scene_element(scenes[!d->element], d->element ? d->element : d->draw)->name);
    else
        blitref_appendf(text, "The frame");
    if (d->draw)
        blitref_appendf(text, ", call %" PRIu64, d->call);
    blitref_appendf(text, ": its %s is %s, not %s, at tick %" PRId64, d->field, d->found, d->expected,
                    d->first);
    if (d->ticks > 1)
        blitref_appendf(text, "; it differs in %" PRId64 " ticks, up to %" PRId64, d->ticks, d->last);
    blitref_appendf(text, ".");
}

static json_t *difference_json(blitref_scene *const scenes[2], const blitref_draw_difference *d) {
    blitref_buffer sentence = {0};
    append_sentence(&sentence, scenes, d);
    /* clang-format off */
    json_t *object = sentence.failed ? NULL : json_pack("{ss so so so ss ss ss s[II] so so}",
        "cause", d->cause,
        "element", blitref_element_name_json(scenes[0], d->element),
        "draw", blitref_element_name_json(scenes[1], d->draw),
        "call", d->draw ? json_integer((json_int_t)d->call) : json_null(),
        "field", d->field, "expected", d->expected, "found", d->found,
        "ticks", (json_int_t)d->first, (json_int_t)d->last,
        "box", blitref_box_json(d->box),
        "sentence", blitref_text_json(sentence.data));
    /* clang-format on */
    free(sentence.data);
    return object;
}

json_t *blitref_draws_result(blitref_scene *const scenes[2], const blitref_draw_comparison *found) {
    json_t *causes = json_array();
    for (size_t i = 0; i < found->difference_count; i++)
        causes = blitref_json_push(causes, blitref_json_set(difference_json(scenes, &found->differences[i]),
                                                            "tentative", json_boolean(found->doubt)));
    /* clang-format off */
    json_t *result = blitref_result_start("draws", json_pack("{ss ss? sI sI sI sI so so so}",
        "verdict", blitref_verdict_name(found->verdict),
        "doubt", found->doubt,
        "first_tick", (json_int_t)found->first,
        "first_frame", (json_int_t)(found->first + found->offset),
        "frames", (json_int_t)found->count,
        "draws", (json_int_t)found->draws,
        "causes", causes,
        "caveats", blitref_caveats_json(scenes[0], &found->caveats[0]),
        "capture_caveats", blitref_caveats_json(scenes[1], &found->caveats[1])));
    /* clang-format on */
    char compared[160];
    snprintf(compared, sizeof compared,
             "%" PRId64 " draws in %" PRId64 " frame%s, from tick %" PRId64 ", which is frame %" PRId64,
             found->draws, found->count, blitref_plural(found->count), found->first,
             found->first + found->offset);
    blitref_set_summary(&result, "%s", found->doubt ? found->doubt : compared);
    if (found->doubt)
        blitref_add_note(&result, "compared", "%s", compared);
    if (found->difference_count == BLITREF_MAX_DRAW_DIFFERENCES)
        blitref_add_note(&result, "limit", "Only the first %d are listed.", BLITREF_MAX_DRAW_DIFFERENCES);
    return result;
}
