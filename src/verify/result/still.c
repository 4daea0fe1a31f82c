/* One still, from the picture as it was saved to the verdict. */
#include "base/box.h"
#include "scene/scene.h"
#include "verify/check/checker.h"
#include "verify/compare/compare.h"
#include "verify/diagnose/groups.h"
#include "verify/diagnose/moment.h"
#include "verify/framing/capture.h"
#include "verify/framing/native.h"
#include "verify/result/framing_causes.h"
#include "verify/result/hidden_loss.h"
#include "verify/result/picture_pair.h"
#include "verify/result/readings.h"

#include <stdlib.h>

typedef struct still {
    const blitref_scene *scene;
    const blitref_picture *picture;
    blitref_verify_options options;
    blitref_capture_traits framed;
    blitref_sized_scene sized;
    blitref_checker *checker;
    blitref_capture *capture;
    blitref_observed frame;
    blitref_draw_list list;
    blitref_image reference, nearest;
    double drawn_time;          /* of the reference */
    blitref_status loss_status; /* the hooks below cannot return it */
    blitref_error *err;
    const double *given_time;
} still;

static void nearest(void *context, const blitref_image *expected, blitref_box box, const blitref_image *out) {
    still *s = context;
    if (s->loss_status == BLITREF_OK)
        s->loss_status = blitref_capture_nearest(s->capture, expected, box, out, s->err);
}

static void nearest_within(void *context, const blitref_image *low, const blitref_image *high,
                           blitref_box box, const blitref_image *out) {
    still *s = context;
    if (s->loss_status == BLITREF_OK)
        s->loss_status = blitref_capture_nearest_within(s->capture, low, high, box, out, s->err);
}

static blitref_box reach(void *context, blitref_box box) {
    return blitref_capture_reach(((const still *)context)->capture, box);
}

static blitref_status draw_reference(still *s, double t) {
    s->drawn_time = t;
    BLITREF_TRY(blitref_scene_draw_list(s->sized.scene, t, &s->list, s->err));
    return blitref_draw(&s->list, &s->reference, &(blitref_draw_options){s->options.engine}, s->err);
}

/* `reference` may be NULL. */
static blitref_status open_capture(still *s, const blitref_image *reference) {
    const blitref_capture_desc desc = {s->picture, s->reference.width, s->reference.height, reference,
                                       s->options.capture};
    blitref_capture_free(s->capture);
    s->capture = NULL;
    BLITREF_TRY(blitref_capture_open_framed(&desc, &s->framed, &s->capture, s->err));
    s->frame = (blitref_observed){*blitref_capture_image(s->capture)};
    if (!blitref_capture_exact(s->capture)) {
        const int32_t typical = 1 + (int32_t)blitref_capture_describe(s->capture).noise;
        s->frame.loss = (blitref_loss){nearest, nearest_within, reach, s, .typical = typical};
    }
    return BLITREF_OK;
}

static blitref_status check_at(still *s, blitref_verification *result) {
    const double t = result->moment.t;
    BLITREF_TRY(draw_reference(s, t));
    BLITREF_TRY(open_capture(s, &s->reference));
    BLITREF_TRY(blitref_check_frame(s->checker, &s->frame, t, &result->check, s->err));
    return result->check.passed ? BLITREF_OK
                                : blitref_diagnose(s->checker, &s->frame, t, &result->causes, s->err);
}

static blitref_status examine(void *context, blitref_verification *result) {
    return check_at(context, result);
}

static blitref_status find_time_and_check(still *s, blitref_verification *result) {
    BLITREF_TRY(open_capture(s, NULL));
    const blitref_examiner examiner = {s->checker, &s->frame, examine, s};
    BLITREF_TRY(blitref_choose_moment(&examiner, result, s->err));
    if (s->drawn_time == result->moment.t)
        return BLITREF_OK;
    BLITREF_TRY(draw_reference(s, result->moment.t));
    return open_capture(s, &s->reference);
}

static blitref_status measure(still *s, blitref_verification *result) {
    const blitref_scope *scope = &s->checker->scope;
    const blitref_image *capture = &s->frame.image;
    if (s->frame.loss.nearest) {
        BLITREF_TRY(blitref_image_create(scope->width, scope->height, BLITREF_RGBA, &s->nearest, s->err));
        nearest(s, &s->reference, blitref_image_box(capture), &s->nearest);
        capture = &s->nearest;
    }
    const blitref_comparison comparison = {scope, &s->reference, &s->reference, capture};
    return blitref_comparison_measure(&comparison, &result->difference, s->err);
}

/* Some mistake was found in a part of the screen that the reference can draw. */
static bool has_sure_cause(const blitref_scene *scene, const blitref_verification *result) {
    if (blitref_scene_is_recorded(scene)) /* its unknown pixels pass whatever they hold */
        return !result->check.passed;
    for (size_t i = 0; i < result->causes.count; i++) {
        const blitref_cause *cause = &result->causes.items[i];
        bool sure = cause->mistake && !blitref_cause_is_rival(result->causes.items, i);
        for (size_t k = 0; k < result->caveats.count; k++)
            sure &= result->caveats.items[k].kind != BLITREF_CAVEAT_UNKNOWN || cause->element_count != 1 ||
                    cause->elements[0] != result->caveats.items[k].element;
        if (sure)
            return true;
    }
    return false;
}

/* A scene that fades through black, or any one colour, has a time at which a port that draws nothing is
 * right. */
static bool is_blank(const still *s) {
    const blitref_image *image = &s->frame.image;
    const uint8_t *first = NULL;
    for (int32_t y = 0; y < image->height; y++)
        for (int32_t x = 0; x < image->width; x++) {
            if (!blitref_scope_sees(&s->checker->scope, x, y))
                continue;
            first = first ? first : blitref_image_at(image, x, y);
            for (size_t c = 0; c < 3; c++)
                if (abs(blitref_image_at(image, x, y)[c] - first[c]) > s->frame.loss.typical)
                    return false;
        }
    return true;
}

static bool is_reshaped(const still *s) {
    return s->framed.reshaped && !s->options.capture.resize;
}

static const char *doubt_about(const still *s, const blitref_verification *result) {
    const blitref_scope *scope = &s->checker->scope;
    if (result->caveats.undetermined && !has_sure_cause(s->scene, result))
        return "the reference could not draw part of the screen; the caveats say what would settle it";
    if (!result->check.passed)
        return is_reshaped(s) && blitref_may_be_cropped(&result->causes) ? blitref_shape_in_doubt : NULL;
    if (scope->pixels <= scope->outliers || scope->tolerance == 255)
        return "no capture could have failed; narrow the tolerance, the outliers or the mask";
    if (result->blind_spots.silenced)
        return "the tolerance, the outliers or the mask hide every instance of a declared feature; narrow "
               "them";
    const bool changes =
        result->moment.first > 0 || result->moment.last < (double)blitref_scene_describe(s->scene).length - 1;
    if (result->time_found && changes && is_blank(s))
        return "the capture is blank, as that of a port that draws nothing would be; give its time with -t";
    return NULL;
}

static blitref_status find_screen(still *s, const double *t) {
    const blitref_scene_desc scene = blitref_scene_describe(s->scene);
    const blitref_capture_desc desc = {s->picture, scene.width, scene.height, .options = s->options.capture};
    BLITREF_TRY(blitref_capture_desc_check(&desc, s->err));
    const blitref_image *saved = &s->picture->image;
    blitref_references references = {0};
    blitref_framing framing;
    blitref_status status =
        blitref_viewport_in_doubt(&desc, saved->width, saved->height)
            ? blitref_references_of_scene(&references, s->scene, t, &s->options.engine, s->err)
            : BLITREF_OK;
    if (status == BLITREF_OK)
        status = blitref_find_viewport(&desc, &references, 1, &framing, s->err);
    free(references.thumbnails);
    BLITREF_TRY(status);
    s->framed = framing.traits;
    return blitref_detect_native(s->scene, t, saved, &s->options.engine, &s->framed, s->err);
}

static blitref_status prepare(still *s, const double *t) {
    BLITREF_TRY(find_screen(s, t));
    BLITREF_TRY(blitref_sized_scene_open(&s->sized, s->scene, &s->options.compare, &s->framed, s->err));
    blitref_verify_options options = s->options;
    options.compare = s->sized.compare;
    BLITREF_TRY(blitref_checker_create(s->sized.scene, &options, &s->checker, s->err));
    const blitref_scope *scope = &s->checker->scope;
    return blitref_image_create(scope->width, scope->height, BLITREF_RGBA, &s->reference, s->err);
}

static blitref_status run(still *s, const double *t, blitref_verification *result) {
    BLITREF_TRY(prepare(s, t));
    result->time_found = !t;
    result->causes.accepted = s->options.compare.accept;
    if (t)
        result->moment = (blitref_instant){*t, *t, *t};
    BLITREF_TRY(t ? check_at(s, result) : find_time_and_check(s, result));
    BLITREF_TRY(measure(s, result));
    BLITREF_TRY(s->loss_status);
    result->traits = blitref_capture_describe(s->capture);
    result->traits.scale = s->framed.scale;
    const double time = result->moment.t;
    if (result->check.passed)
        BLITREF_TRY(blitref_find_blind_spots(s->checker, &s->frame, time, &result->blind_spots, s->err));
    else
        BLITREF_TRY(blitref_allow_for_hidden_loss(s->checker, s->picture, &s->reference, result, s->err));
    BLITREF_TRY(blitref_scene_caveats(s->scene, (blitref_frames){time, 1}, NULL, &result->caveats, s->err));
    result->doubt = result->doubt ? result->doubt : doubt_about(s, result);
    if (result->doubt == blitref_shape_in_doubt)
        blitref_causes_free(&result->causes);
    size_t place = 0;
    if (is_reshaped(s) && !result->doubt) {
        blitref_blind_spots_free(&result->blind_spots);
        BLITREF_TRY(
            blitref_add_cause(&result->causes, blitref_aspect_cause(s->scene, &s->framed), &place, s->err));
    }
    result->verdict = result->doubt                             ? BLITREF_UNDETERMINED
                      : result->check.passed && !is_reshaped(s) ? BLITREF_MATCH
                                                                : BLITREF_DIFFERS;
    return BLITREF_OK;
}

static blitref_status judge_reading(void *context, const blitref_scene *scene, blitref_verdict *verdict,
                                    blitref_error *err) {
    const still *s = context;
    blitref_verification result;
    BLITREF_TRY(blitref_verify(scene, s->picture, s->given_time, &s->options, &result, err));
    *verdict = result.verdict;
    blitref_verification_free(&result);
    return BLITREF_OK;
}

/* A capture that is wholly what some correct driver leaves is a match, though another driver need not leave
 * it. One that is not stays undetermined. */
static blitref_status try_other_reading(const still *s, blitref_verification *result) {
    blitref_scene view;
    if (result->verdict != BLITREF_UNDETERMINED || !result->check.passed ||
        !blitref_recorded_other_reading(s->scene, result->moment.t, &view))
        return BLITREF_OK;
    blitref_verification other;
    BLITREF_TRY(blitref_verify(&view, s->picture, &result->moment.t, &s->options, &other, s->err));
    other.time_found = result->time_found;
    if (other.verdict == BLITREF_DIFFERS &&
        result->time_found) { /* the unknown pixels may have hidden the time */
        blitref_verification_free(&other);
        BLITREF_TRY(blitref_verify(&view, s->picture, NULL, &s->options, &other, s->err));
    }
    const bool agrees = other.verdict == BLITREF_MATCH;
    blitref_verification_free(agrees ? result : &other);
    if (agrees)
        *result = other;
    return BLITREF_OK;
}

blitref_status blitref_verify(const blitref_scene *scene, const blitref_picture *picture, const double *t,
                              const blitref_verify_options *options, blitref_verification *result,
                              blitref_error *err) {
    if (scene->is_picture)
        return blitref_verify_pictures(scene, picture, t, options, result, err);
    *result = (blitref_verification){0};
    still s = {scene, picture, options ? *options : (blitref_verify_options){0}, .err = err, .given_time = t};
    blitref_status status = run(&s, t, result);
    if (status == BLITREF_OK)
        status = try_other_reading(&s, result);
    if (status == BLITREF_OK)
        status = blitref_judge_readings(
            scene, t ? (blitref_frames){*t, 1} : (blitref_frames){0},
            (blitref_reading_judge){judge_reading, &s},
            (blitref_judged){&result->verdict, &result->doubt, &result->causes, &result->readings}, err);
    blitref_checker_free(s.checker);
    blitref_capture_free(s.capture);
    blitref_draw_list_free(&s.list);
    blitref_sized_scene_free(&s.sized);
    blitref_image_free(&s.reference);
    blitref_image_free(&s.nearest);
    if (status != BLITREF_OK)
        blitref_verification_free(result);
    return status;
}

void blitref_verification_free(blitref_verification *result) {
    if (!result)
        return;
    blitref_causes_free(&result->causes);
    blitref_blind_spots_free(&result->blind_spots);
    blitref_caveats_free(&result->caveats);
    free(result->readings.items);
    *result = (blitref_verification){0};
}
