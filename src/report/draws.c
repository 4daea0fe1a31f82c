#include "report/draws.h"

#include "report/json/json.h"
#include "report/text/say.h"

#include <inttypes.h>
#include <stdlib.h>

static void say_sentence(blitref_buffer *text, blitref_scene *const scenes[2],
                         const blitref_draw_difference *d) {
    if (d->element || d->draw)
        blitref_say(text, "`%s`",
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

void blitref_say_draw_comparison(blitref_buffer *text, blitref_scene *const scenes[2],
                                 const blitref_draw_comparison *result) {
    blitref_say_verdict(text, result->verdict);
    if (result->doubt)
        blitref_appendf(text, "%s\n  compared ", result->doubt);
    blitref_appendf(
        text, "%" PRId64 " draws in %" PRId64 " frame%s, from tick %" PRId64 ", which is frame %" PRId64 "\n",
        result->draws, result->count, blitref_plural(result->count), result->first,
        result->first + result->offset);
    for (size_t i = 0; i < result->difference_count; i++) {
        blitref_appendf(text, "  %-8s %s: ", result->doubt ? "lead" : "cause", result->differences[i].cause);
        say_sentence(text, scenes, &result->differences[i]);
        blitref_appendf(text, "\n");
    }
    if (result->difference_count == BLITREF_MAX_DRAW_DIFFERENCES)
        blitref_appendf(text, "  Only the first %d are listed.\n", BLITREF_MAX_DRAW_DIFFERENCES);
}

static json_t *difference_json(blitref_scene *const scenes[2], const blitref_draw_difference *d) {
    blitref_buffer sentence = {0};
    say_sentence(&sentence, scenes, d);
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

json_t *blitref_draw_comparison_json(blitref_scene *const scenes[2], const blitref_draw_comparison *result) {
    json_t *causes = json_array();
    for (size_t i = 0; i < result->difference_count; i++)
        causes = blitref_json_push(causes, difference_json(scenes, &result->differences[i]));
    /* clang-format off */
    return json_pack("{ss ss? sI sI sI sI so so so}",
        "verdict", blitref_verdict_name(result->verdict),
        "doubt", result->doubt,
        "first_tick", (json_int_t)result->first,
        "first_frame", (json_int_t)(result->first + result->offset),
        "frames", (json_int_t)result->count,
        "draws", (json_int_t)result->draws,
        "causes", causes,
        "caveats", blitref_caveats_json(scenes[0], &result->caveats[0]),
        "capture_caveats", blitref_caveats_json(scenes[1], &result->caveats[1]));
    /* clang-format on */
}
