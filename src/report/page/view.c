/* The pictures of one frame: reference, capture, heat map and allowance. */
#include "report/page/page.h"

#include "verify/compare/compare.h"
#include "verify/framing/capture.h"

/* How far each channel may go from the reference towards `bound`; 255 where the pixel is not compared. */
static json_t *allowance_json(const blitref_view_desc *desc, const blitref_scope *scope,
                              const blitref_image *bound, blitref_box window) {
    blitref_image room;
    if (blitref_image_create(scope->width, scope->height, BLITREF_RGB, &room, NULL) != BLITREF_OK)
        return NULL;
    for (int32_t y = window.y; y < window.y + window.height; y++) {
        for (int32_t x = window.x; x < window.x + window.width; x++) {
            const blitref_color from = blitref_image_read(desc->reference, x, y);
            const blitref_color to = blitref_image_read(bound, x, y);
            const int32_t gaps[] = {to.r - from.r, to.g - from.g, to.b - from.b};
            const int32_t more = blitref_scope_sees(scope, x, y) ? scope->tolerance : 255;
            uint8_t *pixel = blitref_image_at(&room, x, y);
            for (size_t c = 0; c < 3; c++)
                pixel[c] = (uint8_t)blitref_min(blitref_max(gaps[c], -gaps[c]) + more, 255);
        }
    }
    json_t *picture = blitref_picture_json(&room, window, NULL);
    blitref_image_free(&room);
    return picture;
}

blitref_box blitref_view_window(blitref_box window, const blitref_image *image) {
    return blitref_box_empty(window) ? blitref_image_box(image) : window;
}

static blitref_status add_thumbnails(const blitref_view_desc *desc, const blitref_image *heat,
                                     json_t *thumbnails, blitref_error *err) {
    const bool added =
        !thumbnails ||
        (json_array_append_new(thumbnails, blitref_thumbnail_json(desc->reference, "Reference", false)) ==
             0 &&
         json_array_append_new(thumbnails, blitref_thumbnail_json(desc->capture, "Capture", false)) == 0 &&
         json_array_append_new(thumbnails, blitref_thumbnail_json(heat, "Heat map", true)) == 0);
    return added ? BLITREF_OK : blitref_fail_memory(err);
}

/* A screen that was saved at another size is also kept at that size, unless its pixels were only repeated. */
static json_t *with_file(json_t *view, const blitref_view_desc *desc, blitref_box window) {
    const blitref_capture_traits *traits = desc->traits;
    const blitref_image *reference = desc->reference;
    if (!desc->saved || blitref_box_area(window) != blitref_box_area(blitref_image_box(reference)) ||
        (traits->viewport.width == reference->width && traits->viewport.height == reference->height) ||
        traits->exact)
        return view;
    const blitref_image screen = blitref_image_part(desc->saved, traits->viewport);
    return blitref_json_set(view, "file",
                            blitref_json_set(blitref_picture_json(&screen, blitref_image_box(&screen), NULL),
                                             "size", json_pack("[ii]", screen.width, screen.height)));
}

static json_t *with_alpha(json_t *view, const blitref_view_desc *desc, blitref_box window) {
    if (!desc->compare || !desc->compare->alpha)
        return view;
    view = blitref_json_set(view, "reference_alpha", blitref_alpha_json(desc->reference, window));
    view = blitref_json_set(view, "capture_alpha", blitref_alpha_json(desc->capture, window));
    const bool only_alpha =
        json_object_size(json_object_get(view, "capture")) == 0 &&
        !json_equal(json_object_get(view, "reference_alpha"), json_object_get(view, "capture_alpha"));
    return blitref_json_set(view, "only_alpha_differs", json_boolean(only_alpha));
}

static blitref_status make(const blitref_view_desc *desc, json_t **view, json_t *thumbnails,
                           blitref_error *err) {
    const blitref_image *reference = desc->reference;
    blitref_scope scope;
    BLITREF_TRY(blitref_scope_for_pair(reference, desc->capture, desc->compare, &scope, err));
    const blitref_comparison comparison = {&scope, desc->low ? desc->low : reference,
                                           desc->high ? desc->high : reference,
                                           desc->judged ? desc->judged : desc->capture};
    blitref_image heat = {0};
    blitref_status status = blitref_comparison_heat_map(&comparison, &heat, err);
    if (status == BLITREF_OK)
        status = add_thumbnails(desc, &heat, thumbnails, err);
    if (status == BLITREF_OK && view) {
        const blitref_box window = blitref_view_window(desc->window, reference);
        /* clang-format off */
        *view = json_pack("{so so so so so}",
            "reference", blitref_picture_json(reference, window, NULL),
            "capture", blitref_picture_json(desc->capture, window, reference),
            "heat", blitref_picture_json(&heat, window, NULL),
            "below", allowance_json(desc, &scope, comparison.low, window),
            "above", allowance_json(desc, &scope, comparison.high, window));
        /* clang-format on */
        *view = with_alpha(with_file(*view, desc, window), desc, window);
        status = *view ? BLITREF_OK : blitref_fail_memory(err);
    }
    blitref_image_free(&heat);
    blitref_scope_free(&scope);
    return status;
}

blitref_status blitref_view_make(const blitref_view_desc *desc, json_t **view, json_t *thumbnails,
                                 blitref_error *err) {
    if (!desc->saved)
        return make(desc, view, thumbnails, err);
    blitref_image screen;
    BLITREF_TRY(
        blitref_image_create(desc->reference->width, desc->reference->height, BLITREF_RGBA, &screen, err));
    blitref_view_desc shown = *desc;
    shown.judged = desc->judged ? desc->judged : desc->capture;
    shown.capture = &screen;
    blitref_status status = blitref_capture_undo(desc->traits, desc->saved, &screen, err);
    if (status == BLITREF_OK)
        status = make(&shown, view, thumbnails, err);
    blitref_image_free(&screen);
    return status;
}

/* The legend is itself a heat map, of errors that double. */
static json_t *heat_scale_json(void) {
    enum { STOPS = 8 };
    uint8_t right[3 * STOPS] = {0}, wrong[3 * STOPS] = {0};
    for (size_t i = 0; i < STOPS; i++)
        wrong[3 * i] = (uint8_t)(1 << i);
    blitref_image map;
    if (blitref_heat_map(&(blitref_image){right, STOPS, 1, 0, BLITREF_RGB},
                         &(blitref_image){wrong, STOPS, 1, 0, BLITREF_RGB}, NULL, &map, NULL) != BLITREF_OK)
        return NULL;
    json_t *stops = json_array();
    for (int32_t i = 0; i < STOPS; i++)
        stops = blitref_json_push(stops, json_pack("{si so}", "error", 1 << i, "color",
                                                   blitref_rgb_json(blitref_image_read(&map, i, 0))));
    blitref_image_free(&map);
    return stops;
}

void blitref_page_set_up_views(blitref_page *page, int32_t width, int32_t height, const char *heat_label) {
    blitref_page_set(page, "size", json_pack("[ii]", width, height));
    blitref_page_set(page, "labels", json_pack("[ss]", "Reference", "Capture"));
    blitref_page_set(page, "heat_label", json_string(heat_label));
    blitref_page_set(page, "heat_scale", heat_scale_json());
}
