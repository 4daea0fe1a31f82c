/* Causes, blind spots, readings and caveats. */
#include "report/result/parts.h"
#include "verify/diagnose/groups.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

json_t *blitref_element_name_json(const blitref_scene *scene, uint32_t id) {
    return blitref_text_json(id ? blitref_scene_element(scene, id)->name : NULL);
}

json_t *blitref_caveats_json(const blitref_scene *scene, const blitref_caveats *caveats) {
    json_t *array = json_array();
    for (size_t i = 0; i < caveats->count; i++) {
        const blitref_caveat *caveat = &caveats->items[i];
        array = blitref_json_push(
            array, json_pack("{s:s, s:o, s:o, s:o, s:o}", "kind",
                             caveat->kind == BLITREF_CAVEAT_UNKNOWN ? "unknown" : "assumption", "name",
                             blitref_text_json(caveat->name), "value", blitref_text_json(caveat->value),
                             "element", blitref_element_name_json(scene, caveat->element), "text",
                             blitref_text_json(caveat->text)));
    }
    return array;
}

static json_t *amounts_json(const blitref_cause *cause) {
    const double *amounts = cause->amounts;
    if (cause->amount_count == 3)
        return blitref_rgb_json(
            (blitref_color){(uint8_t)amounts[0], (uint8_t)amounts[1], (uint8_t)amounts[2]});
    if (cause->amount_count == 1)
        return blitref_number_json(amounts[0]);
    return json_pack("[oo]", blitref_number_json(amounts[0]), blitref_number_json(amounts[1]));
}

/* A `value` stands in place of the declared one; `by` is a difference from it, or a factor. */
static const char *amounts_key(blitref_cause_kind kind) {
    const bool replaces = kind == BLITREF_CAUSE_BACKGROUND || kind == BLITREF_CAUSE_SPRITE ||
                          kind == BLITREF_CAUSE_ALPHA || kind == BLITREF_CAUSE_TINT ||
                          kind == BLITREF_CAUSE_ALPHA_TEST || kind == BLITREF_CAUSE_GAMMA;
    return replaces ? "value" : "by";
}

static json_t *cause_json(const blitref_scene *scene, const blitref_cause *cause) {
    json_t *elements = json_array();
    for (size_t i = 0; i < cause->element_count; i++)
        elements = blitref_json_push(elements, blitref_element_name_json(scene, cause->elements[i]));
    /* clang-format off */
    json_t *object = json_pack("{ss so so si so so so so}",
        "cause", blitref_cause_name(cause->kind),
        "element", blitref_element_name_json(scene, cause->element),
        "elements", elements,
        "group", cause->group,
        "explained", blitref_number_json(floor(cause->explained * 1e4 + 1e-6) / 1e4),
        "box", blitref_box_json(cause->box),
        "sentence", blitref_text_json(cause->sentence),
        "hint", blitref_text_json(cause->hint));
    /* clang-format on */
    object = blitref_json_set(object, "convention", json_boolean(blitref_cause_is_convention(cause->kind)));
    if (cause->lead)
        object = blitref_json_set(object, "lead", json_string(cause->lead));
    if (cause->has_call)
        object = blitref_json_set(object, "call", json_integer((json_int_t)cause->call));
    return cause->amount_count > 0 ? blitref_json_set(object, amounts_key(cause->kind), amounts_json(cause))
                                   : object;
}

/* What follows a cause's sentence. Its share is rounded down, so that 100 is said only of all the error. */
static json_t *cause_note_json(const blitref_cause *cause, bool rival, const blitref_frame_span *frames) {
    const double percent = floor(cause->explained * 1000 + 1e-6) / 10;
    blitref_buffer note = {0};
    if (cause->has_call)
        blitref_appendf(&note, " See call %" PRIu64 ".", cause->call);
    if (rival)
        blitref_appendf(&note, " That fits the capture as well.");
    else if (frames)
        blitref_appendf(&note, " Frames %" PRId64 " to %" PRId64 ".", frames->first, frames->last);
    else if (cause->kind != BLITREF_CAUSE_UNEXPLAINED && percent > 0)
        blitref_appendf(&note, " That explains %g%% of the error.", percent);
    json_t *json = note.failed ? NULL : json_string(note.size ? note.data + 1 : "");
    free(note.data);
    return json;
}

static json_t *conventions_json(blitref_cause_set set) {
    json_t *array = json_array();
    for (blitref_cause_kind kind = 0; kind < BLITREF_CAUSE_KINDS; kind++)
        if (set & BLITREF_CAUSE_BIT(kind))
            array = blitref_json_push(array, json_string(blitref_cause_name(kind)));
    return array;
}

/* Their names are as --accept takes them. */
static void note_conventions(json_t **result, const char *label, const char *before, blitref_cause_set set) {
    blitref_buffer text = {0};
    blitref_appendf(&text, "%s", before);
    for (blitref_cause_kind kind = 0; kind < BLITREF_CAUSE_KINDS; kind++)
        if (set & BLITREF_CAUSE_BIT(kind))
            blitref_appendf(&text, "%s%s", blitref_cause_name(kind), set >> kind > 1 ? "," : "");
    blitref_add_built_note(result, label, &text);
}

void blitref_add_causes(json_t **result, const blitref_scene *scene, const blitref_causes *causes,
                        const blitref_frame_span *spans, int64_t first) {
    json_t *array = json_array();
    bool mistakes = false;
    for (size_t i = 0; i < causes->count; i++) {
        const blitref_cause *cause = &causes->items[i];
        const bool rival = blitref_cause_is_rival(causes->items, i);
        const blitref_frame_span frames = {spans ? first + spans[i].first : 0,
                                           spans ? first + spans[i].last : 0};
        json_t *item = blitref_json_merge(cause_json(scene, cause),
                                          json_pack("{sb so}", "rival", rival, "note",
                                                    cause_note_json(cause, rival, spans ? &frames : NULL)));
        if (spans)
            item = blitref_json_set(item, "frames",
                                    json_pack("[II]", (json_int_t)frames.first, (json_int_t)frames.last));
        array = blitref_json_push(array, item);
        mistakes |= !rival && !blitref_cause_is_convention(cause->kind);
    }
    const blitref_cause_set accept = blitref_causes_accept(causes);
    *result = blitref_json_merge(
        *result, json_pack("{so so so sb}", "causes", array, "accepted", conventions_json(causes->accepted),
                           "accept", conventions_json(accept), "cut_short", causes->cut_short));
    if (causes->cut_short)
        blitref_add_note(result, "search",
                         "stopped at its limit of work; `--crop` spends all of it on one region");
    if (causes->accepted)
        note_conventions(result, "accepted", "", causes->accepted);
    if (accept != causes->accepted)
        note_conventions(result, "accept",
                         mistakes ? "to see only the other causes, add --accept "
                                  : "this port passes with --accept ",
                         accept);
}

void blitref_add_blind_spots(json_t **result, const blitref_scene *scene, const blitref_blind_spots *spots) {
    json_t *array = json_array();
    for (size_t i = 0; i < spots->count; i++) {
        const blitref_blind_spot *spot = &spots->items[i];
        /* clang-format off */
        array = blitref_json_push(array, json_pack("{ss so so sb so ss so}",
            "cause", blitref_cause_name(spot->kind),
            "element", blitref_element_name_json(scene, spot->element),
            "time", spot->has_time ? blitref_number_json(spot->time) : json_null(),
            "by_options", spot->by_options,
            "box", blitref_box_json(spot->box),
            "text", spot->text,
            "note", spot->by_options ? json_string("hidden by the options")
                    : spot->has_time ? blitref_phrase("seen at t=%.10g", spot->time) : json_string("")));
        /* clang-format on */
    }
    *result = blitref_json_set(*result, "blind_spots", array);
    if (spots->cut_short) {
        *result = blitref_json_set(*result, "cut_short", json_true());
        blitref_add_note(result, "search",
                         "stopped at its limit of work; the check may see some of these blind spots");
    }
    const blitref_blind_spot *silenced = spots->silenced;
    if (silenced)
        blitref_add_note(result, "hidden", "%s: for `%s`, %s would have passed",
                         blitref_cause_name(silenced->kind),
                         blitref_scene_element(scene, silenced->element)->name, silenced->text);
}

/* A capture does not match a reading of an unknown cell: it "agrees". */
void blitref_add_readings(json_t **result, const blitref_reading_verdicts *readings) {
    json_t *items = json_array();
    for (const blitref_reading_verdict *r = readings->items; r < readings->items + readings->count; r++) {
        const char *verdict = blitref_verdict_name(r->verdict);
        items = blitref_json_push(items, json_pack("{ss ss}", "assume", r->assume, "verdict", verdict));
        blitref_add_note(result, "readings", "%-13s%s", r->verdict == BLITREF_MATCH ? "agrees" : verdict,
                         r->assume);
    }
    *result = blitref_json_set(*result, "readings", items);
}
