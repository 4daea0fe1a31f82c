#include "verify/result/hidden_loss.h"

#include "verify/check/observation.h"
#include "verify/framing/jpeg/history.h"
#include "verify/framing/screen.h"
#include "verify/result/framing_causes.h"
#include "verify/thresholds.h"

#include <stdlib.h>

static const char hidden[] =
    "the capture has been through a lossy saving or a scaler that its file does not tell of, and that may "
    "account "
    "for all that differs; save a PNG straight from the port, or record it as a video";

/* A saving leaves its traces all over a picture. A fault that no cause explains mostly lies in a few places.
 */
static blitref_status find_signs(const blitref_picture *picture, const blitref_image *reference,
                                 const blitref_verification *result, bool *signs, blitref_error *err) {
    const blitref_capture_traits *traits = &result->traits;
    const blitref_difference *difference = &result->difference;
    const bool scattered =
        difference->total_regions >= BLITREF_SCATTERED_REGIONS ||
        (double)difference->differing_pixels >= BLITREF_SCATTERED_SHARE * (double)difference->compared_pixels;
    *signs = false;
    if (picture->storage != BLITREF_STORED_EXACT || picture->lossy ||
        traits->scaler != BLITREF_SCALER_NEAREST)
        *signs = scattered || result->check.worst <= BLITREF_ROUNDING_LEVELS;
    else if (scattered && traits->viewport.width == reference->width &&
             traits->viewport.height == reference->height)
        return blitref_was_jpeg(&picture->image, traits->viewport, reference, difference->regions[0].box,
                                signs, err);
    return BLITREF_OK;
}

typedef struct second_look {
    blitref_loss_model model;
    blitref_observation frame;
    blitref_measured_frame drawn;
} second_look;

static blitref_status look(second_look *s, blitref_checker *checker, const blitref_image *saved,
                           const blitref_image *reference, blitref_verification *result, blitref_error *err) {
    const blitref_box view = result->traits.viewport;
    const blitref_thumbnail_layout *layout = &s->model.layout;
    blitref_measured_frame *seen = &s->frame.measured;
    BLITREF_TRY(blitref_loss_model_create(&s->model, &checker->scope, 0, err));
    s->model.encoded = true;
    s->model.resampled = view.width != reference->width || view.height != reference->height;
    s->model.surrounded = view.width < saved->width || view.height < saved->height;
    BLITREF_TRY(blitref_measured_frame_create(seen, &s->model, err));
    BLITREF_TRY(blitref_measured_frame_create(&s->drawn, &s->model, err));
    BLITREF_TRY(blitref_thumbnail_of_image(layout, saved, view, seen->thumbnail, err));
    BLITREF_TRY(
        blitref_thumbnail_of_image(layout, reference, blitref_image_box(reference), s->drawn.thumbnail, err));
    BLITREF_TRY(blitref_allow_noise(seen, blitref_measure_noise(seen, s->drawn.thumbnail), err));
    BLITREF_TRY(
        blitref_image_create(reference->width, reference->height, BLITREF_RGBA, &s->frame.screen, err));
    BLITREF_TRY(blitref_screen_of_image(saved, view, &s->frame.screen, err));

    blitref_causes causes = {0};
    const blitref_observed observed = blitref_observed_of(&s->frame);
    if (blitref_is_decisive(seen, s->drawn.thumbnail))
        BLITREF_TRY(blitref_diagnose(checker, &observed, result->moment.t, &causes, err));
    /* A loss would have left more than one region wrong. */
    const blitref_cause_kind first = result->causes.items[0].kind;
    const bool is_one_picture = result->causes.count == 1 && causes.count > 0 &&
                                causes.items[0].kind == BLITREF_CAUSE_UNEXPLAINED &&
                                (first == BLITREF_CAUSE_REPLACED || first == BLITREF_CAUSE_EXTRA);
    /* A cause that was proved against the file's own terms is the surer one. */
    const bool keeps =
        causes.count > 0 && (!blitref_cause_is_loose(result->causes.items[0].kind) || is_one_picture);
    blitref_causes_free(keeps ? &causes : &result->causes);
    result->causes = keeps ? result->causes : causes;
    result->doubt = result->causes.count ? NULL : hidden;
    return BLITREF_OK;
}

blitref_status blitref_allow_for_hidden_loss(blitref_checker *checker, const blitref_picture *picture,
                                             const blitref_image *reference, blitref_verification *result,
                                             blitref_error *err) {
    bool signs = false;
    if (!checker->exact && blitref_has_unexplained(&result->causes))
        BLITREF_TRY(find_signs(picture, reference, result, &signs, err));
    if (!signs)
        return BLITREF_OK;
    second_look s = {0};
    const blitref_status status = look(&s, checker, &picture->image, reference, result, err);
    blitref_observation_free(&s.frame);
    free(s.drawn.thumbnail);
    blitref_loss_model_free(&s.model);
    return status;
}
