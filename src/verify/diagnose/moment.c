/* A mistake can pull the best fit off the true time, and innocent elements then look wrong. So the times that
 * a diagnosis points to are tried too. */
#include "verify/diagnose/moment.h"

#include "scene/recorded.h"
#include "verify/diagnose/fitting.h"
#include "verify/diagnose/groups.h"
#include "verify/diagnose/instant.h"

enum { MOST_TIMES = 4, NEAR_FRAMES = 120, UNEXPLAINED_BURDEN = 100 };

/* How much a result asks one to believe. With no time given, a clock that is off for everything only means
 * that another time fits better: one between two ticks, or one that another mistake had obscured. */
static int32_t burden(const blitref_causes *causes) {
    int32_t sum = 0;
    for (size_t i = 0; i < causes->count; i++) {
        const blitref_cause *cause = &causes->items[i];
        if (!cause->mistake)
            return sum + UNEXPLAINED_BURDEN;
        if (!blitref_cause_is_rival(causes->items, i))
            sum += blitref_mistake_complexity(cause->mistake);
        sum += cause->kind == BLITREF_CAUSE_CLOCK && cause->mistake->subject.reach == BLITREF_REACH_ALL;
    }
    return sum;
}

static blitref_transform place_at(const blitref_scene *scene, double t, uint32_t element) {
    blitref_draw_list list = {0};
    blitref_transform place = {.x = NAN};
    const bool listed = blitref_scene_draw_list(scene, t, &list, NULL) == BLITREF_OK;
    for (size_t i = 0; listed && i < list.count; i++)
        place = list.quads[i].element == element ? list.quads[i].transform : place;
    blitref_draw_list_free(&list);
    return place;
}

/* A trace has no clock to be off. There, a draw that is off points to the nearest frame that has it so. */
static double frame_with_offset(const blitref_scene *scene, double t, const blitref_cause *cause) {
    const blitref_transform own = place_at(scene, t, cause->element);
    const int64_t first = (int64_t)fmax(t - NEAR_FRAMES, 0), length = blitref_scene_describe(scene).length;
    double found = INFINITY;
    for (int64_t frame = first; frame < length && frame <= (int64_t)t + NEAR_FRAMES; frame++) {
        const blitref_transform other = place_at(scene, (double)frame, cause->element);
        if (fabs(other.x - own.x - cause->amounts[0]) + fabs(other.y - own.y - cause->amounts[1]) < 0.5 &&
            fabs((double)frame - t) < fabs(found - t))
            found = (double)frame;
    }
    return found;
}

/* A time that one of the causes points to and that is not among `tried`. */
static bool propose_time(const blitref_scene *scene, const blitref_verification *result, const double *tried,
                         size_t tried_count, double *t) {
    for (size_t i = 0; i < result->causes.count; i++) {
        const blitref_cause *cause = &result->causes.items[i];
        *t = cause->kind == BLITREF_CAUSE_CLOCK ? result->moment.t + cause->amounts[0]
             : cause->kind == BLITREF_CAUSE_OFFSET && cause->element && blitref_scene_is_recorded(scene)
                 ? frame_with_offset(scene, result->moment.t, cause)
                 : INFINITY;
        bool fresh = fabs(*t) <= BLITREF_MAX_TICK;
        for (size_t k = 0; k < tried_count; k++)
            fresh &= tried[k] != *t;
        if (fresh)
            return true;
    }
    return false;
}

/* Replaces the result if the capture asks less to be believed at that moment. */
static blitref_status try_moment(const blitref_examiner *e, blitref_instant moment,
                                 blitref_verification *result) {
    blitref_verification other = {.moment = moment, .time_found = true};
    const blitref_status status = e->examine(e->context, &other);
    const bool better = status == BLITREF_OK && burden(&other.causes) < burden(&result->causes);
    blitref_causes_free(better ? &result->causes : &other.causes);
    if (better)
        *result = other;
    return status;
}

/* A mistake that may have hidden the true time, so that the other causes only make up for that. One that
 * several elements show may be that of all, and have passed for time in those that move. */
static bool find_misleading(const blitref_causes *causes, blitref_mistake *mistake) {
    if (causes->count < 2 || blitref_cause_is_rival(causes->items, 1) || !causes->items[0].mistake)
        return false;
    *mistake = *causes->items[0].mistake;
    if (causes->items[1].kind == mistake->kind && !(mistake->form->flags & BLITREF_ONLY_SINGLY))
        mistake->subject = (blitref_subject){BLITREF_REACH_ALL};
    return !mistake->form->time;
}

/* A few wrong pixels are too few to name a clock by, though the capture may still lie between two ticks. */
static blitref_status try_between_ticks(const blitref_examiner *e, blitref_verification *result,
                                        blitref_error *err) {
    static const double parts[] = {-0.5, 0.5, -0.25, 0.25};
    for (size_t i = 0; i < BLITREF_COUNT(parts) && burden(&result->causes) >= UNEXPLAINED_BURDEN; i++) {
        const double t = fmin(result->moment.t + parts[i], BLITREF_MAX_TICK);
        blitref_check check;
        BLITREF_TRY(blitref_check_frame(e->checker, e->frame, t, &check, err));
        if (check.passed)
            BLITREF_TRY(try_moment(e, (blitref_instant){t, t, t}, result));
    }
    return BLITREF_OK;
}

blitref_status blitref_choose_moment(const blitref_examiner *e, blitref_verification *result,
                                     blitref_error *err) {
    BLITREF_TRY(blitref_find_time(e->checker, e->frame, &result->moment, err));
    BLITREF_TRY(e->examine(e->context, result));
    double tried[MOST_TIMES] = {result->moment.t};
    size_t count = 1;
    blitref_mistake mistake;
    blitref_instant moment = result->moment;
    if (find_misleading(&result->causes, &mistake))
        BLITREF_TRY(blitref_find_time_under(e->checker, e->frame, &mistake, &moment, err));
    if (moment.t != tried[0]) {
        tried[count++] = moment.t;
        BLITREF_TRY(try_moment(e, moment, result));
    }
    for (double t; count < MOST_TIMES && propose_time(e->checker->scene, result, tried, count, &t);) {
        tried[count++] = t;
        BLITREF_TRY(try_moment(e, (blitref_instant){t, t, t}, result));
    }
    return blitref_scene_is_recorded(e->checker->scene) ? BLITREF_OK : try_between_ticks(e, result, err);
}
