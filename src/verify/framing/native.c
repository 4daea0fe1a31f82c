#include "verify/framing/native.h"

#include "base/box.h"
#include "scene/player.h"
#include "verify/compare/scope.h"
#include "verify/framing/bars.h"
#include "verify/framing/scaler.h"
#include "verify/framing/screen.h"
#include "verify/thresholds.h"

#include <stdlib.h>

enum { STRIPS = 48, STRIP_ROWS = 2, FEWEST_VOTES = 8, ROUGH_LEVELS = 8 };

typedef struct drawings {
    blitref_scene *view;
    blitref_player plain, native;
    blitref_image strip;
} drawings;

static blitref_status find_time(const blitref_scene *scene, const blitref_image *saved, blitref_box viewport,
                                const blitref_engine *engine, double *t, blitref_error *err) {
    const blitref_scene_desc desc = blitref_scene_describe(scene);
    blitref_observed frame = {.noise = ROUGH_LEVELS};
    BLITREF_TRY(blitref_image_create(desc.width, desc.height, BLITREF_RGBA, &frame.image, err));
    blitref_checker *checker = NULL;
    blitref_instant moment = {0};
    blitref_status status = blitref_screen_of_image(saved, viewport, &frame.image, err);
    if (status == BLITREF_OK)
        status = blitref_checker_create(scene, &(blitref_verify_options){.engine = *engine}, &checker, err);
    if (status == BLITREF_OK)
        status = blitref_find_time(checker, &frame, &moment, err);
    blitref_checker_free(checker);
    blitref_image_free(&frame.image);
    *t = moment.t;
    return status;
}

/* Each pixel at which the two drawings differ by more than rounding votes for the one that it is nearer to.
 */
static blitref_status beats(drawings *d, const blitref_image *view, blitref_scaler scaler, bool *result,
                            blitref_error *err) {
    int64_t for_native = 0, for_scaled = 0;
    const int32_t rows = d->strip.height, step = blitref_max(view->height / STRIPS, rows);
    for (int32_t top = 0; top + rows <= view->height; top += step) {
        BLITREF_TRY(blitref_scale(
            &d->plain.frame, &(blitref_scaling){scaler, view->width, view->height, 0, top}, &d->strip, err));
        for (int32_t i = 0; i < rows * view->width; i++) {
            const int32_t x = i % view->width, y = i / view->width;
            const int32_t seen = blitref_brightness(blitref_image_read(view, x, top + y));
            const int32_t lead =
                abs(seen - blitref_brightness(blitref_image_read(&d->strip, x, y))) -
                abs(seen - blitref_brightness(blitref_image_read(&d->native.frame, x, top + y)));
            for_native += lead > BLITREF_ROUNDING_LEVELS;
            for_scaled += lead < -BLITREF_ROUNDING_LEVELS;
        }
    }
    *result = BLITREF_CLEARLY_BETTER * (double)for_native > (double)(for_scaled + FEWEST_VOTES);
    return BLITREF_OK;
}

static blitref_status compare(drawings *d, const blitref_scene *scene, double t, const blitref_image *view,
                              const blitref_engine *engine, bool *native, blitref_error *err) {
    BLITREF_TRY(blitref_scene_at_size(scene, view->width, view->height, &d->view, err));
    BLITREF_TRY(blitref_player_create(scene, BLITREF_RGBA, engine, &d->plain, err));
    BLITREF_TRY(blitref_player_create(d->view, BLITREF_RGBA, engine, &d->native, err));
    BLITREF_TRY(blitref_player_show(&d->plain, t, err));
    BLITREF_TRY(blitref_player_show(&d->native, t, err));
    BLITREF_TRY(blitref_image_create(view->width, blitref_min(STRIP_ROWS, view->height), BLITREF_RGBA,
                                     &d->strip, err));
    *native = true;
    for (blitref_scaler scaler = 0; scaler < BLITREF_SCALER_UNKNOWN && *native; scaler++)
        BLITREF_TRY(beats(d, view, scaler, native, err));
    return BLITREF_OK;
}

blitref_status blitref_detect_native(const blitref_scene *scene, const double *t, const blitref_image *saved,
                                     const blitref_engine *engine, blitref_capture_traits *traits,
                                     blitref_error *err) {
    const blitref_scene_desc desc = blitref_scene_describe(scene);
    if (blitref_only_repeated(saved, traits->viewport, desc.width, desc.height))
        return BLITREF_OK;
    double time = t ? *t : 0;
    if (!t)
        BLITREF_TRY(find_time(scene, saved, traits->viewport, engine, &time, err));
    const blitref_image view = blitref_image_part(saved, traits->viewport);
    drawings d = {0};
    const blitref_status status = compare(&d, scene, time, &view, engine, &traits->native, err);
    blitref_player_free(&d.plain);
    blitref_player_free(&d.native);
    blitref_scene_free(d.view);
    blitref_image_free(&d.strip);
    return status;
}

/* A pixel is left out if any that it overlaps is. */
static void scale_mask(const blitref_scope *scope, const blitref_image *mask) {
    for (int32_t y = 0; y < scope->height; y++)
        for (int32_t x = 0; x < scope->width; x++) {
            const blitref_box box = blitref_box_rescale((blitref_box){x, y, 1, 1}, scope->width,
                                                        scope->height, mask->width, mask->height);
            for (int32_t i = 0; !blitref_scope_sees(scope, x, y) && i < box.width * box.height; i++)
                *blitref_image_at(mask, box.x + i % box.width, box.y + i / box.width) = 255;
        }
}

blitref_status blitref_sized_scene_open(blitref_sized_scene *sized, const blitref_scene *scene,
                                        const blitref_compare_options *compare,
                                        const blitref_capture_traits *traits, blitref_error *err) {
    *sized = (blitref_sized_scene){scene, *compare};
    if (!traits->native)
        return BLITREF_OK;
    const blitref_scene_desc desc = blitref_scene_describe(scene);
    const blitref_box size = traits->viewport;
    BLITREF_TRY(blitref_scene_at_size(scene, size.width, size.height, &sized->view, err));
    sized->scene = sized->view;
    if (!compare->mask.pixels && !blitref_box_given(compare->crop))
        return BLITREF_OK;
    blitref_scope scope;
    blitref_status status = blitref_scope_create(compare, desc.width, desc.height, &scope, err);
    if (status == BLITREF_OK)
        status = blitref_image_create(size.width, size.height, BLITREF_RGB, &sized->mask, err);
    if (status == BLITREF_OK)
        scale_mask(&scope, &sized->mask);
    blitref_scope_free(&scope);
    sized->compare.mask = sized->mask;
    sized->compare.crop = (blitref_box){0};
    return status;
}

void blitref_sized_scene_free(blitref_sized_scene *sized) {
    blitref_scene_free(sized->view);
    blitref_image_free(&sized->mask);
}
