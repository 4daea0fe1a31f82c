/* The view of a scene's frame: its bounds, its elements' boxes, and the reference with each mistake put in.
 */
#include "report/page/page.h"

#include "base/image.h"
#include "verify/framing/capture.h"

enum { MAX_MISTAKE_PICTURES = 12 };

static void widen(const blitref_image *bound, int32_t levels) {
    const size_t bytes = 4 * (size_t)bound->width * (size_t)bound->height;
    for (size_t i = 0; levels && i < bytes; i++)
        bound->pixels[i] = (uint8_t)blitref_clamp(bound->pixels[i] + levels, 0, 255);
}

typedef struct canvases {
    blitref_image reference, low, high, scratch;
    blitref_draw_list list;
} canvases;

static blitref_status draw_all(const blitref_scene_view_desc *desc, canvases *c, blitref_error *err) {
    const blitref_image *size = blitref_capture_image(desc->capture);
    blitref_image *images[] = {&c->reference, &c->low, &c->high, &c->scratch};
    for (size_t i = 0; i < BLITREF_COUNT(images); i++)
        BLITREF_TRY(blitref_image_create(size->width, size->height, BLITREF_RGBA, images[i], err));
    BLITREF_TRY(blitref_scene_draw_list(desc->scene, desc->t, &c->list, err));
    BLITREF_TRY(
        blitref_draw(&c->list, &c->reference, &(blitref_draw_options){.engine = desc->options->engine}, err));
    if (desc->options->exact) {
        blitref_image_convert(&c->low, &c->reference);
        blitref_image_convert(&c->high, &c->reference);
    } else {
        const blitref_observed frame = {*size,
                                        blitref_min(desc->noise + desc->options->compare.tolerance, 255)};
        BLITREF_TRY(blitref_draw_bounds(desc->scene, desc->t,
                                        blitref_capture_exact(desc->capture) ? &frame : NULL, &c->low,
                                        &c->high, &desc->options->engine, err));
    }
    widen(&c->low, -desc->noise);
    widen(&c->high, desc->noise);
    return blitref_capture_nearest_within(desc->capture, &c->low, &c->high, blitref_image_box(size),
                                          &c->scratch, err);
}

static blitref_status add_mistakes(const blitref_scene_view_desc *desc, const canvases *c, json_t *view,
                                   blitref_error *err) {
    json_t *mistakes = json_array();
    if (json_object_set_new(view, "mistakes", mistakes) != 0 ||
        json_object_update_new(view, blitref_draws_json(desc->scene, &c->list)) != 0)
        return blitref_fail_memory(err);
    for (size_t i = 0; i < desc->cause_count && i < MAX_MISTAKE_PICTURES; i++) {
        const blitref_cause *cause = &desc->causes[i];
        if (cause->mistake)
            BLITREF_TRY(blitref_draw_causes(desc->scene, desc->t, cause, 1, &c->scratch, err));
        json_t *picture =
            cause->mistake ? blitref_picture_json(
                                 &c->scratch, blitref_view_window(desc->window, &c->reference), &c->reference)
                           : json_null();
        if (json_array_append_new(mistakes, picture) != 0)
            return blitref_fail_memory(err);
    }
    return BLITREF_OK;
}

blitref_status blitref_scene_view_make(const blitref_scene_view_desc *desc, json_t **view, json_t *thumbnails,
                                       blitref_error *err) {
    canvases c = {0};
    *view = NULL;
    blitref_status status = draw_all(desc, &c, err);
    const blitref_capture_traits traits = blitref_capture_describe(desc->capture);
    const blitref_view_desc pictures = {&c.reference, blitref_capture_image(desc->capture),
                                        &c.low,       &c.high,
                                        &c.scratch,   &desc->options->compare,
                                        desc->window, desc->saved,
                                        &traits};
    if (status == BLITREF_OK)
        status = blitref_view_make(&pictures, view, thumbnails, err);
    if (status == BLITREF_OK)
        status = add_mistakes(desc, &c, *view, err);
    if (status != BLITREF_OK) {
        json_decref(*view);
        *view = NULL;
    }
    blitref_image_free(&c.reference);
    blitref_image_free(&c.low);
    blitref_image_free(&c.high);
    blitref_image_free(&c.scratch);
    blitref_draw_list_free(&c.list);
    return status;
}
