/* The lists beside the pictures, and the figures above them. */
#include "report/page/page.h"

#include "base/array.h"
#include "base/box.h"
#include "raster/state.h"
#include "report/json/json.h"
#include "report/words.h"
#include "verify/compare/compare.h"
#include "verify/framing/scaler.h"

#include <inttypes.h>
#include <stdlib.h>

static json_t *box_or_null(blitref_box box) {
    return blitref_box_empty(box) ? json_null() : blitref_box_json(box);
}

json_t *blitref_boxes_json(const blitref_scene *scene, const blitref_draw_list *list) {
    const uint32_t count = blitref_scene_element_count(scene);
    blitref_box *boxes = calloc((size_t)count + 1, sizeof *boxes);
    if (!boxes)
        return NULL;
    for (const blitref_quad *quad = list->quads; quad < list->quads + list->count; quad++)
        if (!blitref_quad_invisible(quad))
            boxes[quad->element] = blitref_quad_box(list, quad);
    for (uint32_t id = count; id > 0; id--) {
        const uint32_t parent = blitref_scene_element(scene, id)->parent;
        boxes[parent] = blitref_box_union(boxes[parent], boxes[id]);
    }
    json_t *array = json_array();
    for (uint32_t id = 1; id <= count; id++)
        array = blitref_json_push(array, box_or_null(boxes[id]));
    free(boxes);
    return array;
}

void blitref_page_add_elements(blitref_page *page, const blitref_scene *scene) {
    for (uint32_t id = 1; id <= blitref_scene_element_count(scene); id++) {
        const blitref_element_desc *element = blitref_scene_element(scene, id);
        int32_t depth = 0;
        for (uint32_t above = element->parent; above; above = blitref_scene_element(scene, above)->parent)
            depth++;
        blitref_page_push(page, "elements",
                          json_pack("{so si}", "name", blitref_text_json(element->name), "depth", depth));
    }
}

static json_t *ids_json(uint32_t id) {
    return id ? json_pack("[I]", (json_int_t)id) : json_array();
}

void blitref_page_add_caveats(blitref_page *page, const blitref_scene *scene,
                              const blitref_caveats *caveats) {
    if (!caveats->count) {
        blitref_page_set(page, "assumptions", json_array());
        blitref_page_set(page, "assumptions_note", json_string("None touches this result."));
    } else {
        blitref_page_fact(page, "Assumptions", json_integer((json_int_t)caveats->count));
    }
    for (const blitref_caveat *caveat = caveats->items; caveat < caveats->items + caveats->count; caveat++)
        /* clang-format off */
        blitref_page_push(page, "assumptions", json_pack("{so so so so so}",
            "name", blitref_text_json(caveat->name),
            "value", blitref_text_json(caveat->kind == BLITREF_CAVEAT_UNKNOWN ? "unknown" : caveat->value),
            "text", blitref_text_json(caveat->text),
            "element", blitref_element_name_json(scene, caveat->element),
            "ids", ids_json(caveat->element)));
    /* clang-format on */
}

void blitref_page_add_readings(blitref_page *page, const blitref_reading_verdicts *readings) {
    blitref_buffer text = {0};
    for (size_t i = 0; i < readings->count; i++) {

        blitref_appendf(&text, "%s`%s`: %s.", i ? " " : "", readings->items[i].assume,
                        blitref_reading_verdict_word(readings->items[i].verdict));
    }
    if (readings->count)
        blitref_page_set(page, "detail", text.failed ? NULL : blitref_text_json(text.data));
    free(text.data);
}

void blitref_page_add_blind_spots(blitref_page *page, const blitref_scene *scene,
                                  const blitref_blind_spots *spots, blitref_verdict verdict) {
    blitref_page_set(page, "blind_spots", json_array());
    blitref_page_set(page, "blind_spots_note",
                     json_string(spots->count ? "Mistakes that would have passed this check."
                                 : verdict != BLITREF_MATCH
                                     ? "They are looked for once the capture matches."
                                     : "None: a mistake in any declared feature would have failed."));
    for (const blitref_blind_spot *spot = spots->items; spot < spots->items + spots->count; spot++)
        /* clang-format off */
        blitref_page_push(page, "blind_spots", json_pack("{ss so so so so so}",
            "cause", blitref_cause_name(spot->kind),
            "element", blitref_element_name_json(scene, spot->element),
            "text", blitref_phrase("%s%s", spot->text, spot->by_options ? "; hidden by the options" : ""),
            "when", spot->has_time ? blitref_phrase("shows at t = %g", spot->time) : json_null(),
            "ids", ids_json(spot->element),
            "box", box_or_null(spot->box)));
    /* clang-format on */
}

/* A rival gives the same pixels as an earlier cause. */
static json_t *cause_json(const blitref_scene *scene, const blitref_cause *cause, bool rival) {
    json_t *ids = ids_json(cause->element);
    for (size_t i = 0; cause->mistake && !cause->element && i < cause->element_count; i++)
        ids = blitref_json_push(ids, json_integer(cause->elements[i]));
    const double percent = blitref_cause_percent(cause);
    /* clang-format off */
    return json_pack("{ss sb so so so so so so}",
        "cause", blitref_cause_name(cause->kind),
        "convention", blitref_cause_is_convention(cause->kind),
        "element", blitref_element_name_json(scene, cause->element),
        "sentence", cause->has_call ? blitref_phrase("%s See call %" PRIu64 ".", cause->sentence, cause->call)
                                    : blitref_text_json(cause->sentence),
        "detail", blitref_text_json(cause->hint),
        "share", rival ? json_string("or: the same pixels")
                      : blitref_phrase("%g%% of the error", percent),
        "ids", ids,
        "box", box_or_null(cause->box));
    /* clang-format on */
}

static void add_conventions_note(blitref_page *page, const char *before, blitref_cause_set set,
                                 const char *after) {
    blitref_buffer text = {0};
    blitref_appendf(&text, "%c%s `--accept ", *before - 'a' + 'A', before + 1);
    blitref_append_conventions(&text, set);
    blitref_appendf(&text, "`%s", after);
    blitref_page_push(page, "notes", text.failed ? NULL : blitref_text_json(text.data));
    free(text.data);
}

void blitref_page_add_causes(blitref_page *page, const blitref_scene *scene, const blitref_causes *causes) {
    if (causes->accepted)
        add_conventions_note(page, "this was checked with", causes->accepted,
                             ". The heat map still shows what those conventions change.");
    if (blitref_causes_accept(causes) != causes->accepted)
        add_conventions_note(page, blitref_accept_advice(causes), blitref_causes_accept(causes), ".");
    if (causes->cut_short)
        blitref_page_push(page, "notes",
                          json_string("The search for causes stopped at its limit of work; `--crop` spends "
                                      "all of it on one region."));
    if (!causes->count)
        return;
    int64_t others = -1;
    for (const blitref_cause *cause = causes->items; cause < causes->items + causes->count; cause++) {
        const blitref_cause *twin = causes->items;
        while (twin->group != cause->group)
            twin++;
        const bool rival = twin != cause && cause->kind != BLITREF_CAUSE_UNEXPLAINED;
        others += !rival;
        blitref_page_push(page, "causes", cause_json(scene, cause, rival));
    }
    if (json_object_get(page->data, "verdict"))
        return;
    blitref_page_verdict(page, BLITREF_DIFFERS, blitref_text_json(causes->items->sentence));
    blitref_page_set(
        page, "detail",
        others ? blitref_phrase("%s This is the first of %d causes.", causes->items->hint, (int)others + 1)
               : blitref_text_json(causes->items->hint));
}

void blitref_page_add_difference(blitref_page *page, const blitref_difference *difference) {
    blitref_page_fact(page, "Differing pixels", json_integer(difference->differing_pixels));
    if (!difference->max_error)
        return;
    blitref_page_fact(page, "Largest error", json_integer(difference->max_error));
    blitref_page_fact(page, "RMSE", blitref_phrase("%.3g", difference->rmse));
    blitref_page_fact(page, "PSNR", blitref_phrase("%.1f dB", difference->psnr));
    if (difference->spread != BLITREF_SPREAD_NONE)
        blitref_page_fact(page, "Spread", json_string(blitref_spread_name(difference->spread)));
}

void blitref_page_add_traits(blitref_page *page, const blitref_capture_traits *traits) {
    const blitref_box view = traits->viewport;
    if (traits->native)
        blitref_page_push(page, "notes",
                          blitref_phrase("The capture was drawn natively at %d×%d, and so is the reference.",
                                         view.width, view.height));
    else if (view.width != traits->width || view.height != traits->height || traits->scale != 1)
        blitref_page_push(page, "notes",
                          blitref_phrase("The capture was saved at %d×%d. What is shown is its screen, %d×%d "
                                         "at %d, %d, laid over the reference (scaler: %s).",
                                         traits->width, traits->height, view.width, view.height, view.x,
                                         view.y, blitref_scaler_name(traits->scaler)));
    if (traits->lossy)
        blitref_page_push(
            page, "notes",
            blitref_phrase("The capture is a JPEG of quality %d. Its loss, %.1f levels RMS by its own "
                           "quantisation, is allowed for on top of each pixel's allowance.",
                           traits->quality, traits->noise));
}
