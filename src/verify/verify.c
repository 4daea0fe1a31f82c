/* One still, from the picture as it was saved to the verdict. */
#include "scene/scene.h"
#include "verify/checker.h"
#include "verify/compare.h"
#include "verify/diagnosis/fitting.h"
#include "verify/diagnosis/instant.h"
#include "verify/readings.h"

#include <stdlib.h>

enum { MOST_TIMES = 4, UNEXPLAINED_BURDEN = 100 };

typedef struct still {
    const blitref_scene *scene;
    const blitref_picture *picture;
    blitref_verify_options options;
    blitref_checker *checker;
    blitref_capture *capture;
    blitref_observed frame;
    blitref_draw_list list;
    blitref_image reference, nearest;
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
    BLITREF_TRY(blitref_scene_draw_list(s->scene, t, &s->list, s->err));
    return blitref_draw(&s->list, &s->reference, &(blitref_draw_options){s->options.engine}, s->err);
}

/* `reference` may be NULL. */
static blitref_status open_capture(still *s, const blitref_image *reference) {
    const blitref_capture_desc desc = {s->picture, s->reference.width, s->reference.height, reference,
                                       s->options.capture};
    blitref_capture_free(s->capture);
    s->capture = NULL;
    BLITREF_TRY(blitref_capture_open(&desc, &s->capture, s->err));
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

/* How much a result asks one to believe. With no time given, a clock that is off for everything only means
 * that another time fits better: one between two ticks, or one that another mistake had obscured. */
static int32_t burden(const blitref_causes *causes) {
    int32_t groups = 0, sum = 0;
    for (size_t i = 0; i < causes->count; i++) {
        const blitref_cause *cause = &causes->items[i];
        if (!cause->mistake)
            return sum + UNEXPLAINED_BURDEN;
        if (cause->group == groups) {
            groups++;
            sum += blitref_mistake_strain(cause->mistake);
        }
        sum += cause->kind == BLITREF_CAUSE_CLOCK && cause->mistake->subject.reach == BLITREF_REACH_ALL;
    }
    return sum;
}

/* A time that one of the causes points to and that is not among `tried`. */
static bool propose_time(const blitref_verification *result, const double *tried, size_t tried_count,
                         double *t) {
    for (size_t i = 0; i < result->causes.count; i++) {
        const blitref_cause *cause = &result->causes.items[i];
        *t = result->moment.t + cause->amounts[0];
        bool fresh = cause->kind == BLITREF_CAUSE_CLOCK && fabs(*t) <= BLITREF_MAX_TICK;
        for (size_t k = 0; k < tried_count; k++)
            fresh &= tried[k] != *t;
        if (fresh)
            return true;
    }
    return false;
}

/* Replaces the result if the capture asks less to be believed at that moment. */
static blitref_status try_moment(still *s, blitref_instant moment, blitref_verification *result) {
    blitref_verification other = {.moment = moment, .time_found = true};
    const blitref_status status = check_at(s, &other);
    const bool better = status == BLITREF_OK && burden(&other.causes) < burden(&result->causes);
    blitref_causes_free(better ? &result->causes : &other.causes);
    if (better)
        *result = other;
    return status;
}

/* NULL, or a mistake that may have hidden the true time, so that the other causes only make up for that. */
static const blitref_mistake *misleading_mistake(const blitref_causes *causes) {
    if (causes->count < 2 || causes->items[1].group == 0)
        return NULL;
    const blitref_mistake *first = causes->items[0].mistake;
    return first && !first->form->time ? first : NULL;
}

/* A few wrong pixels are too few to name a clock by, though the capture may still lie between two ticks. */
static blitref_status try_between_ticks(still *s, blitref_verification *result) {
    static const double parts[] = {-0.5, 0.5, -0.25, 0.25};
    for (size_t i = 0; i < BLITREF_COUNT(parts) && burden(&result->causes) >= UNEXPLAINED_BURDEN; i++) {
        const double t = fmin(result->moment.t + parts[i], BLITREF_MAX_TICK);
        blitref_check check;
        BLITREF_TRY(blitref_check_frame(s->checker, &s->frame, t, &check, s->err));
        if (check.passed)
            BLITREF_TRY(try_moment(s, (blitref_instant){t, t, t}, result));
    }
    return BLITREF_OK;
}

/* A mistake can pull the best fit off the true time, and innocent elements then look wrong. */
static blitref_status find_time_and_check(still *s, blitref_verification *result) {
    BLITREF_TRY(open_capture(s, NULL));
    BLITREF_TRY(blitref_find_time(s->checker, &s->frame, &result->moment, s->err));
    BLITREF_TRY(check_at(s, result));
    double tried[MOST_TIMES] = {result->moment.t};
    size_t count = 1;
    const blitref_mistake *mistake = misleading_mistake(&result->causes);
    blitref_instant moment = result->moment;
    if (mistake)
        BLITREF_TRY(blitref_find_time_under(s->checker, &s->frame, mistake, &moment, s->err));
    if (moment.t != tried[0]) {
        tried[count++] = moment.t;
        BLITREF_TRY(try_moment(s, moment, result));
    }
    for (double t; count < MOST_TIMES && propose_time(result, tried, count, &t);) {
        tried[count++] = t;
        BLITREF_TRY(try_moment(s, (blitref_instant){t, t, t}, result));
    }
    if (count == 1 && burden(&result->causes) < UNEXPLAINED_BURDEN)
        return BLITREF_OK;
    BLITREF_TRY(try_between_ticks(s, result));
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
    result->traits = blitref_capture_describe(s->capture);
    const blitref_comparison comparison = {scope, &s->reference, &s->reference, capture};
    return blitref_comparison_measure(&comparison, &result->difference, s->err);
}

/* Some mistake was found in a part of the screen that the reference can draw. */
static bool has_sure_cause(const blitref_verification *result) {
    for (size_t i = 0; i < result->causes.count; i++) {
        const blitref_cause *cause = &result->causes.items[i];
        bool sure = cause->mistake && (i == 0 || cause->group > cause[-1].group);
        for (size_t k = 0; k < result->caveats.count; k++)
            sure &= result->caveats.items[k].kind != BLITREF_CAVEAT_UNKNOWN || cause->element_count != 1 ||
                    cause->elements[0] != result->caveats.items[k].element;
        if (sure)
            return true;
    }
    return false;
}

static bool shows_nothing(const still *s, const blitref_blind_spots *spots) {
    size_t unseen = 0;
    bool seen_later = false;
    for (size_t i = 0; i < spots->count; i++) {
        unseen += spots->items[i].kind == BLITREF_CAUSE_MISSING;
        seen_later |= spots->items[i].kind == BLITREF_CAUSE_MISSING && spots->items[i].has_time;
    }
    return unseen == s->scene->quad_count && seen_later;
}

static const char *doubt_about(const still *s, const blitref_verification *result) {
    const blitref_scope *scope = &s->checker->scope;
    if (result->caveats.undetermined && !has_sure_cause(result))
        return "the reference could not draw part of the screen; the caveats say what would settle it";
    if (!result->check.passed)
        return NULL;
    if (scope->pixels <= scope->outliers || scope->tolerance == 255)
        return "no capture could have failed; narrow the tolerance, the outliers or the mask";
    if (result->blind_spots.silenced)
        return "the tolerance, the outliers or the mask hide every instance of a declared feature; narrow "
               "them";
    if (result->time_found && shows_nothing(s, &result->blind_spots))
        return "the capture is blank, as that of a port that draws nothing would be; give its time with -t";
    return NULL;
}

static blitref_status run(still *s, const double *t, blitref_verification *result) {
    BLITREF_TRY(blitref_checker_create(s->scene, &s->options, &s->checker, s->err));
    BLITREF_TRY(blitref_image_create(s->scene->desc.width, s->scene->desc.height, BLITREF_RGBA, &s->reference,
                                     s->err));
    result->time_found = !t;
    if (t)
        result->moment = (blitref_instant){*t, *t, *t};
    BLITREF_TRY(t ? check_at(s, result) : find_time_and_check(s, result));
    BLITREF_TRY(measure(s, result));
    BLITREF_TRY(s->loss_status);
    const double time = result->moment.t;
    if (result->check.passed)
        BLITREF_TRY(blitref_find_blind_spots(s->checker, &s->frame, time, &result->blind_spots, s->err));
    BLITREF_TRY(blitref_scene_caveats(s->scene, time, time, &result->caveats, s->err));
    result->doubt = doubt_about(s, result);
    result->verdict = result->doubt          ? BLITREF_UNDETERMINED
                      : result->check.passed ? BLITREF_MATCH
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

blitref_status blitref_verify(const blitref_scene *scene, const blitref_picture *picture, const double *t,
                              const blitref_verify_options *options, blitref_verification *result,
                              blitref_error *err) {
    *result = (blitref_verification){0};
    still s = {scene, picture, options ? *options : (blitref_verify_options){0}, .err = err, .given_time = t};
    blitref_status status = run(&s, t, result);
    if (status == BLITREF_OK)
        status = blitref_judge_readings(
            scene, t ? (blitref_frames){*t, 1} : (blitref_frames){0},
            (blitref_reading_judge){judge_reading, &s},
            (blitref_judged){&result->verdict, &result->doubt, &result->causes, &result->readings}, err);
    blitref_checker_free(s.checker);
    blitref_capture_free(s.capture);
    blitref_draw_list_free(&s.list);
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
