/* The page of `verify` on a still. */
#include "report/page/page.h"
#include "verify/framing/capture.h"
#include "verify/framing/native.h"

#include "formats/files/guard.h"

/* The capture is opened again as the check opened it: with the reference, which settles its scaler. */
static blitref_status open_capture(const blitref_still_report *still, const blitref_scene *sized,
                                   blitref_capture **capture, blitref_error *err) {
    const blitref_scene_desc scene = blitref_scene_describe(sized);
    blitref_image reference;
    BLITREF_TRY(blitref_image_create(scene.width, scene.height, BLITREF_RGBA, &reference, err));
    const blitref_capture_desc desc = {still->picture, scene.width, scene.height, &reference};
    blitref_status status = blitref_draw_causes(sized, still->result->moment.t, NULL, 0, &reference, err);
    if (status == BLITREF_OK)
        status = blitref_capture_open_framed(&desc, &still->result->traits, capture, err);
    blitref_image_free(&reference);
    return status;
}

static blitref_status add_view(blitref_page *page, const blitref_still_report *still,
                               const blitref_sized_scene *sized, blitref_verify_options options,
                               json_t *thumbnails, blitref_error *err) {
    const blitref_verification *result = still->result;
    blitref_capture *capture = NULL;
    BLITREF_TRY(open_capture(still, sized->scene, &capture, err));
    options.compare = sized->compare;
    const blitref_image *image = blitref_capture_image(capture);
    const blitref_scene_view_desc desc = {sized->scene,
                                          result->moment.t,
                                          capture,
                                          0,
                                          &options,
                                          result->causes.items,
                                          result->causes.count,
                                          .saved = &still->picture->image};
    json_t *view = NULL;
    const blitref_status status = blitref_scene_view_make(&desc, &view, thumbnails, err);
    blitref_page_push(page, "views", view);
    blitref_page_set_up_views(page, image->width, image->height, "Levels beyond the allowance");
    blitref_capture_free(capture);
    return status;
}

static blitref_status add_pair_view(blitref_page *page, const blitref_still_report *still,
                                    const blitref_verify_options *options, json_t *thumbnails,
                                    blitref_error *err) {
    const blitref_verification *result = still->result;
    const blitref_pair_view_desc desc = {still->scene,   result->moment.t, &still->picture->image,
                                         &result->pair,  &result->traits,  &options->compare,
                                         options->exact, &result->causes};
    json_t *view = NULL;
    const blitref_status status = blitref_pair_view_make(&desc, &view, thumbnails, err);
    blitref_page_push(page, "views", view);
    blitref_page_set_up_views(page, result->pair.screen.width, result->pair.screen.height,
                              "Levels, where they are beyond the allowance");
    return status;
}

blitref_status blitref_still_page(blitref_page *page, const blitref_still_report *still, json_t *thumbnails,
                                  blitref_error *err) {
    const blitref_verify_options defaults = {.exact = false};
    const blitref_verify_options *options = still->options ? still->options : &defaults;
    const blitref_verification *result = still->result;
    blitref_page_subject(page, "scene", still->scene_name);
    blitref_page_subject(page, "capture", still->capture_name);
    blitref_page_add_result(page, blitref_still_result(still->scene, result, options));
    blitref_page_link_findings(page, &result->causes, &result->blind_spots, &result->caveats);
    blitref_page_add_elements(page, still->scene);
    if (result->pair.pictures)
        return add_pair_view(page, still, options, thumbnails, err);
    blitref_sized_scene sized;
    blitref_status status =
        blitref_sized_scene_open(&sized, still->scene, &options->compare, &result->traits, err);
    if (status == BLITREF_OK)
        status = add_view(page, still, &sized, *options, thumbnails, err);
    blitref_sized_scene_free(&sized);
    return status;
}

blitref_status blitref_report_still(const char *path, const blitref_still_report *still, blitref_error *err) {
    BLITREF_TRY(blitref_output_check_scene(path, still->scene, err));
    blitref_page page = blitref_page_start("verify");
    return blitref_page_write(&page, blitref_still_page(&page, still, NULL, err), path, err);
}
