#include "report/json/json.h"

#include <math.h>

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

json_t *blitref_causes_json(const blitref_scene *scene, const blitref_causes *causes) {
    json_t *array = json_array();
    for (size_t i = 0; i < causes->count; i++)
        array = blitref_json_push(array, cause_json(scene, &causes->items[i]));
    return array;
}

json_t *blitref_conventions_json(blitref_cause_set set) {
    json_t *array = json_array();
    for (blitref_cause_kind kind = 0; kind < BLITREF_CAUSE_KINDS; kind++)
        if (set & BLITREF_CAUSE_BIT(kind))
            array = blitref_json_push(array, json_string(blitref_cause_name(kind)));
    return array;
}

json_t *blitref_blind_spots_json(const blitref_scene *scene, const blitref_blind_spots *spots) {
    json_t *array = json_array();
    for (size_t i = 0; i < spots->count; i++) {
        const blitref_blind_spot *spot = &spots->items[i];
        /* clang-format off */
        array = blitref_json_push(array, json_pack("{ss so so sb so ss}",
            "cause", blitref_cause_name(spot->kind),
            "element", blitref_element_name_json(scene, spot->element),
            "time", spot->has_time ? blitref_number_json(spot->time) : json_null(),
            "by_options", spot->by_options,
            "box", blitref_box_json(spot->box),
            "text", spot->text));
        /* clang-format on */
    }
    return array;
}

json_t *blitref_reading_verdicts_json(const blitref_reading_verdicts *readings) {
    json_t *items = json_array();
    for (size_t i = 0; i < readings->count; i++)
        items = blitref_json_push(items, json_pack("{ss ss}", "assume", readings->items[i].assume, "verdict",
                                                   blitref_verdict_name(readings->items[i].verdict)));
    return items;
}

json_t *blitref_verification_json(const blitref_scene *scene, const blitref_verification *result) {
    const blitref_instant *moment = &result->moment;
    /* clang-format off */
    json_t *object = json_pack("{ss sb so so sb s[oo] so so sI si so so so}",
        "verdict", blitref_verdict_name(result->verdict),
        "exact", result->check.exact,
        "doubt", blitref_text_json(result->doubt),
        "time", blitref_number_json(moment->t),
        "time_found", result->time_found,
        "time_range", blitref_number_json(moment->first), blitref_number_json(moment->last),
        "causes", blitref_causes_json(scene, &result->causes),
        "blind_spots", blitref_blind_spots_json(scene, &result->blind_spots),
        "wrong_pixels", (json_int_t)result->check.wrong_pixels,
        "worst_miss", result->check.worst,
        "capture", blitref_capture_traits_json(&result->traits),
        "readings", blitref_reading_verdicts_json(&result->readings),
        "caveats", blitref_caveats_json(scene, &result->caveats));
    /* clang-format on */
    object = blitref_json_set(object, "accepted", blitref_conventions_json(result->causes.accepted));
    object =
        blitref_json_set(object, "accept", blitref_conventions_json(blitref_causes_accept(&result->causes)));
    object = blitref_json_set(object, "cut_short", json_boolean(result->causes.cut_short));
    const blitref_pair_terms *pair = &result->pair;
    if (pair->pictures)
        object =
            blitref_json_set(object, "pictures",
                             json_pack("{ss sb si}", "framed", pair->original_framed ? "original" : "port",
                                       "lossy", pair->lossy, "allowance", pair->allowance));
    return blitref_json_fill(object, blitref_difference_json(&result->difference));
}
