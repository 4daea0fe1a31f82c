#include "verify/recording/track.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Ticks searched each way around the expected one, not counting holds; and the finest share of a tick. */
enum {
    NEARBY = 24,
    FARTHEST_HOLD = 4096,
    LONGEST_CLIMB = 16,
    FINEST = 512,
    FINEST_LOSSY = 8,
    CREDIT_A_FRAME = 16,
    LONGEST_BLIP = 2,
    GPU_NOISE = 2,
    GIVES_UP = 4 /* wrong frames in a row, after which the fine search is spared */
};

/* A time to try: the port's clock, and what it draws then. */
typedef struct guess {
    double clock, t;
    int64_t cost;
} guess;

blitref_status blitref_tracker_open(blitref_tracker *tracker, const blitref_scene *scene,
                                    const blitref_engine *engine, blitref_error *err) {
    const blitref_scene_desc desc = blitref_scene_describe(scene);
    *tracker = (blitref_tracker){desc, .exact = true, .stride = 1, .credit = 4 * desc.length};
    tracker->loss.frame = &tracker->frame;
    tracker->row_costs = calloc((size_t)desc.height, sizeof *tracker->row_costs);
    if (!tracker->row_costs)
        return blitref_fail_memory(err);
    BLITREF_TRY(blitref_view_open(&tracker->whole, scene, 1, engine, err));
    return blitref_view_open(&tracker->probe, scene, blitref_probe_pitch(scene), engine, err);
}

void blitref_tracker_close(blitref_tracker *tracker) {
    blitref_view_close(&tracker->whole);
    blitref_view_close(&tracker->probe);
    blitref_image_free(&tracker->frame);
    blitref_image_free(&tracker->frame_probe);
    blitref_image_free(&tracker->scratch);
    free(tracker->row_costs);
}

/* Timestamps are not exact, and a hair before a tick is another picture than on it. */
static double snapped(double t) {
    t = fmax(-BLITREF_MAX_TICK, fmin(t, BLITREF_MAX_TICK));
    return fabs(t - round(t)) < 1e-6 ? round(t) : t;
}

/* Leaves `whole` at the guess. Only the rows that were drawn again are compared again. */
static blitref_status weigh(blitref_tracker *k, guess *g, blitref_error *err) {
    BLITREF_TRY(blitref_view_paint(&k->whole, g->t, NULL, err));
    const blitref_box rows = k->costs_known ? k->whole.redrawn : blitref_image_box(&k->frame);
    for (int32_t y = rows.y; y < rows.y + rows.height; y++)
        k->row_costs[y] = blitref_row_misfit(&k->whole.image, &k->frame, y, k->noise);
    k->costs_known = true;
    g->cost = 0;
    for (int32_t y = 0; y < k->frame.height; y++)
        g->cost += k->row_costs[y];
    return BLITREF_OK;
}

static blitref_status offer(blitref_tracker *k, double clock, double t, guess *best, blitref_error *err) {
    guess g = {snapped(clock), snapped(t)};
    if (best->cost == 0 || g.t == best->t)
        return BLITREF_OK;
    BLITREF_TRY(weigh(k, &g, err));
    *best = g.cost < best->cost ? g : *best;
    return BLITREF_OK;
}

static blitref_status passes(blitref_tracker *k, guess g, bool *passed, blitref_error *err) {
    *passed = g.cost == 0;
    if (*passed || g.t == k->failed_at)
        return BLITREF_OK;
    if (k->lossy) {
        BLITREF_TRY(weigh(k, &g, err));
        *passed = blitref_loss_wrong_blocks(&k->loss, &k->whole.image) == 0;
        if (*passed)
            return BLITREF_OK;
    }
    /* A time between ticks is known only nearly, and a hair can round an alpha the other way. */
    const bool estimated = g.t != floor(g.t);
    const blitref_observed observed =
        k->lossy ? blitref_loss_observed(&k->loss) : (blitref_observed){k->frame, estimated};
    blitref_check check;
    BLITREF_TRY(blitref_check_frame(k->checker, &observed, g.t, &check, err));
    *passed = check.passed;
    k->failed_at = *passed ? k->failed_at : g.t;
    return BLITREF_OK;
}

/* Walks the probe away from `from`, a tick at a time, until `moving` ticks have changed it. Of equals the
 * nearest wins. */
static blitref_status scan(blitref_tracker *k, double from, int direction, int64_t moving, int64_t most,
                           guess *best, blitref_error *err) {
    const double end = fmax((double)k->desc.length - 1, from + NEARBY);
    for (int64_t i = 0; i < most && moving > 0 && best->cost > 0; i++) {
        const double t = from + (double)(direction * i);
        if (t < 0 || t > end)
            break;
        BLITREF_TRY(blitref_view_paint(&k->probe, t, NULL, err));
        if (i == 0 || blitref_box_empty(k->probe.redrawn))
            continue;
        moving--;
        int64_t cost = 0;
        for (int32_t y = 0; y < k->frame_probe.height; y++)
            cost += blitref_row_misfit(&k->probe.image, &k->frame_probe, y, k->noise);
        if (cost < best->cost)
            *best = (guess){t, t, cost};
    }
    return BLITREF_OK;
}

static blitref_status climb(blitref_tracker *k, guess *best, blitref_error *err) {
    for (int step = 0; step < LONGEST_CLIMB; step++) {
        const double t = best->t;
        BLITREF_TRY(offer(k, floor(t) + 1, floor(t) + 1, best, err));
        BLITREF_TRY(offer(k, ceil(t) - 1, ceil(t) - 1, best, err));
        if (best->t == t)
            break;
    }
    return BLITREF_OK;
}

/* From a whole tick down to a share of one, for a port that draws between ticks. */
static blitref_status settle(blitref_tracker *k, guess *best, bool *passed, blitref_error *err) {
    BLITREF_TRY(climb(k, best, err));
    if (!k->lossy)
        BLITREF_TRY(passes(k, *best, passed, err));
    for (int32_t share = 2;
         share <= (k->lossy || k->lost >= GIVES_UP ? FINEST_LOSSY : FINEST) && (k->lossy || !*passed);
         share *= 2) {
        const guess before = *best;
        BLITREF_TRY(offer(k, before.t + 1.0 / share, before.t + 1.0 / share, best, err));
        BLITREF_TRY(offer(k, before.t - 1.0 / share, before.t - 1.0 / share, best, err));
    }
    if (!*passed || k->lossy)
        BLITREF_TRY(passes(k, *best, passed, err));
    /* Rounding can put the best fit just beside the true time. */
    const guess fitted = *best;
    const double t = fitted.t;
    const double beside[] = {ceil(t) - 1,  floor(t) + 1, round(2 * t) / 2, round(10 * t) / 10,
                             t - 1.0 / 32, t + 1.0 / 32, t - 0.1,          t + 0.1};
    const size_t count = k->lossy || k->lost >= GIVES_UP   ? 0
                         : t == floor(t) && k->stride == 1 ? 2
                                                           : BLITREF_COUNT(beside);
    for (size_t i = 0; i < count && !*passed; i++) {
        guess nudged = {beside[i], beside[i]};
        BLITREF_TRY(weigh(k, &nudged, err));
        BLITREF_TRY(passes(k, nudged, passed, err));
        *best = *passed ? nudged : fitted;
    }
    return BLITREF_OK;
}

/* Takes a time that a probe suggests if, once settled, it fits better. */
static blitref_status follow_up(blitref_tracker *k, double t, guess *best, bool *passed, blitref_error *err) {
    guess other = {t, t};
    bool other_passes = false;
    if (*passed || isnan(t))
        return BLITREF_OK;
    BLITREF_TRY(weigh(k, &other, err));
    BLITREF_TRY(settle(k, &other, &other_passes, err));
    /* Where neither passes, a leap needs more to show for it than a wrong element can give. */
    const bool leaps = fabs(other.t - best->t) > LONGEST_CLIMB;
    if (other_passes || other.cost < (leaps ? best->cost / 2 : best->cost)) {
        *best = other;
        *passed = other_passes;
    }
    return BLITREF_OK;
}

/* Looks ever further from `best`: nearby and, now and then while frames keep failing, everywhere. */
static blitref_status search(blitref_tracker *k, double hint, guess *best, bool *passed, blitref_error *err) {
    const double from = fmax(0, round(best->t));
    BLITREF_TRY(settle(k, best, passed, err));
    if (*passed)
        return BLITREF_OK;
    guess ahead = {.t = NAN, .cost = INT64_MAX}, behind = ahead;
    BLITREF_TRY(scan(k, from, 1, NEARBY, FARTHEST_HOLD, &ahead, err));
    BLITREF_TRY(scan(k, from, -1, NEARBY, FARTHEST_HOLD, &behind, err));
    const bool back = behind.cost < ahead.cost - ahead.cost / 16 ||
                      (behind.cost <= ahead.cost && from - behind.t < ahead.t - from);
    guess found = back ? behind : ahead;
    /* A frame that stays wrong is most often best where it already is. */
    if (k->lost < 2 || fabs(found.t - best->t) > 1)
        BLITREF_TRY(follow_up(k, found.t, best, passed, err));
    BLITREF_TRY(follow_up(k, hint, best, passed, err));
    if (*passed || k->lost & (k->lost - 1) || k->credit < k->desc.length)
        return BLITREF_OK;
    k->credit -= k->desc.length;
    found = (guess){.t = NAN, .cost = found.cost / 2};
    BLITREF_TRY(scan(k, from, 1, INT64_MAX, INT64_MAX, &found, err));
    BLITREF_TRY(scan(k, from, -1, INT64_MAX, INT64_MAX, &found, err));
    return follow_up(k, found.t, best, passed, err);
}

/* Whether the frame gives no good reason to take it for `other` rather than for `expected`. Noise can make
 * a near picture fit better, and a wrong element can drag the best time with it. */
static blitref_status no_better(blitref_tracker *k, guess other, guess expected, bool *result,
                                blitref_error *err) {
    *result = other.cost >= expected.cost;
    if (*result || other.cost == 0)
        return BLITREF_OK;
    BLITREF_TRY(weigh(k, &other, err));
    BLITREF_TRY(blitref_sample_frame(&k->scratch, &k->whole.image, 1, err));
    BLITREF_TRY(weigh(k, &expected, err));
    const int clearly = k->lossy ? (int)(0.7 * blitref_loss_allowance(&k->loss)) : 3;
    const blitref_votes votes = blitref_vote(&k->frame, &k->whole.image, &k->scratch, clearly);
    *result = votes.second <= 3 * votes.first;
    return BLITREF_OK;
}

/* The best of the times that the clock leads to: after any repeats, or as if there had been none. */
static blitref_status expect(blitref_tracker *k, double seconds, double hint, guess *best,
                             blitref_error *err) {
    const double clocks[] = {k->started ? k->in_step.t + (seconds - k->in_step.seconds) * k->desc.rate : hint,
                             k->last.t + (seconds - k->last.seconds) * k->desc.rate};
    *best = (guess){.t = NAN, .cost = INT64_MAX};
    for (int i = 0; i <= k->last.repeated; i++) {
        const double clock = snapped(clocks[i]);
        BLITREF_TRY(offer(k, clock, clock, best, err));
        BLITREF_TRY(offer(k, clock, floor(clock), best, err));
    }
    return BLITREF_OK;
}

/* In a slow fade a frame from a tick away is within rounding too, but it fits worse than frames usually do.
 */
static blitref_status look_twice(blitref_tracker *k, guess *best, blitref_error *err) {
    if (best->cost <= 2 * k->cost)
        return BLITREF_OK;
    guess other = *best;
    BLITREF_TRY(climb(k, &other, err));
    if (other.cost == 0 ? k->exact : 3 * other.cost < best->cost)
        *best = other;
    return BLITREF_OK;
}

/* Takes the plainest reading that the frame allows: on time, a repeat, or a whole tick. */
static blitref_status prefer_plain(blitref_tracker *k, guess expected, bool expected_passes, guess *best,
                                   bool *passed, blitref_error *err) {
    guess plain[] = {
        expected, k->started ? (guess){k->last.t, k->shown} : expected, {round(best->t), round(best->t)}};
    for (size_t i = 0; i < BLITREF_COUNT(plain) && plain[i].t != best->t; i++) {
        bool allowed = false, plain_passes = expected_passes;
        BLITREF_TRY(weigh(k, &plain[i], err));
        BLITREF_TRY(no_better(k, *best, plain[i], &allowed, err));
        /* An encoder's blur is easily taken for that of a sprite between two pixels. */
        if (k->lossy && plain[i].t == round(best->t) && (i == 2 || !allowed))
            allowed = fabs(plain[i].t - best->t) <= 0.25;
        if (i > 0 && (allowed || !*passed))
            BLITREF_TRY(passes(k, plain[i], &plain_passes, err));
        if (plain_passes == *passed ? allowed : plain_passes) {
            *best = plain[i];
            *passed = plain_passes;
            break;
        }
    }
    return BLITREF_OK;
}

/* While frames stay wrong, a large wrong element can pull the best time away from all that is right. So the
 * clock is left only for a time that puts more right, and next to nothing wrong. */
static blitref_status keep_to_clock(blitref_tracker *k, guess expected, guess *best, blitref_error *err) {
    const double t = round(expected.t);
    guess others[] = {{k->last.t, k->shown}, {t + 1, t + 1}, {t + 2, t + 2},
                      {t + 3, t + 3},        {t - 2, t - 2}, *best};
    BLITREF_TRY(weigh(k, &expected, err));
    BLITREF_TRY(blitref_sample_frame(&k->scratch, &k->whole.image, 1, err));
    *best = expected;
    int64_t most = 0;
    for (size_t i = 0; i < BLITREF_COUNT(others); i++) {
        if (others[i].t == expected.t)
            continue;
        BLITREF_TRY(weigh(k, &others[i], err));
        const blitref_votes right = blitref_count_right(&k->frame, &k->scratch, &k->whole.image, k->noise);
        if (right.first <= right.second / (k->lossy ? 16 : 64) && right.second > most + most / 8) {
            most = right.second;
            *best = others[i];
        }
    }
    return BLITREF_OK;
}

static blitref_status locate(blitref_tracker *k, double seconds, double hint, bool same, guess *best,
                             bool *passed, blitref_error *err) {
    guess expected;
    BLITREF_TRY(expect(k, seconds, hint, &expected, err));
    *best = expected;
    *passed = expected.cost == 0;
    if (same) {
        const guess stays = {k->last.t, k->shown, k->cost};
        bool moves_on = expected.cost == stays.cost;
        if (!moves_on && k->lossy)
            BLITREF_TRY(no_better(k, stays, expected, &moves_on, err));
        else if (!moves_on && expected.cost < 2 * stays.cost && !k->last.wrong)
            BLITREF_TRY(passes(k, expected, &moves_on, err));
        *best = moves_on ? expected : stays;
        *passed = !k->last.wrong;
        return BLITREF_OK;
    }
    /* A frame within rounding of the expected time needs no search, but an encoder's allowance is wider. */
    BLITREF_TRY(passes(k, expected, passed, err));
    if (*passed && (!k->lossy || expected.cost == 0))
        return look_twice(k, best, err);
    const bool expected_passes = *passed;
    const double strided = k->last.t + (seconds - k->last.seconds) * k->desc.rate * k->stride;
    if (k->started) {
        BLITREF_TRY(offer(k, k->last.t, k->shown, best, err));
        BLITREF_TRY(offer(k, strided, strided, best, err));
    }
    /* A port that draws between ticks at a speed of its own is most likely where its last stride leads. */
    if (!k->lossy && best->t == snapped(strided) && best->t != floor(best->t))
        BLITREF_TRY(passes(k, *best, passed, err));
    if (*passed && !k->lossy)
        return BLITREF_OK;
    BLITREF_TRY(expected_passes ? settle(k, best, passed, err) : search(k, hint, best, passed, err));
    if (!*passed && k->last.wrong)
        return keep_to_clock(k, expected, best, err);
    return *passed && !k->lossy ? BLITREF_OK : prefer_plain(k, expected, expected_passes, best, passed, err);
}

/* An encoder may let a frame or two stray twice as far as it usually does. A port's mistake lasts. */
static blitref_status excuse_blip(blitref_tracker *k, guess best, bool *passed, blitref_error *err) {
    k->strays = *passed ? 0 : k->strays + 1;
    if (*passed || k->strays > LONGEST_BLIP)
        return BLITREF_OK;
    k->failed_at = NAN;
    const int32_t tolerance = k->loss.tolerance;
    k->loss.tolerance = (int32_t)blitref_loss_allowance(&k->loss);
    const blitref_status status = passes(k, best, passed, err);
    k->loss.tolerance = tolerance;
    return status;
}

static bool is_blank(const blitref_image *probe) {
    const uint8_t *first = probe->pixels;
    for (size_t i = 0; i < 4 * (size_t)(probe->width * probe->height); i++)
        if (abs(first[i] - first[i % 4]) > 3)
            return false;
    return true;
}

/* Whether the scene draws the same at two times. */
static blitref_status alike(blitref_tracker *k, double one, double other, bool *result, blitref_error *err) {
    guess a = {.t = one}, b = {.t = other};
    BLITREF_TRY(weigh(k, &a, err));
    BLITREF_TRY(weigh(k, &b, err));
    *result = a.cost == b.cost;
    return BLITREF_OK;
}

static blitref_status classify(blitref_tracker *k, guess best, bool same, blitref_recorded_frame *frame,
                               blitref_error *err) {
    const double due = (frame->seconds - k->last.seconds) * k->desc.rate;
    bool stood = same || best.t == k->shown, rested = false;
    /* An exact frame that differs from an exact one before it has changed; others need looking at. */
    if (!stood && (best.cost > 0 || k->cost > 0))
        BLITREF_TRY(alike(k, best.t, k->shown, &stood, err));
    if (due > 1.5 && fabs(best.clock - k->last.t - due) < 1) {
        BLITREF_TRY(alike(k, k->shown, floor(best.t - 1), &rested, err));
        if (rested)
            BLITREF_TRY(alike(k, k->shown, floor((best.t + k->shown) / 2), &rested, err));
    }
    frame->changed = !stood;
    frame->repeated = stood && due > 0 && best.clock <= k->last.t;
    frame->rested = rested;
    if (frame->changed && due > 0 && !k->last.repeated && !frame->wrong && !k->last.wrong)
        k->stride = (best.clock - k->last.t) / due;
    return BLITREF_OK;
}

blitref_status blitref_track(blitref_tracker *tracker, const blitref_image *image, double hint,
                             blitref_recorded_frame *frame, blitref_error *err) {
    if (image) {
        BLITREF_TRY(blitref_sample_frame(&tracker->frame, image, 1, err));
        BLITREF_TRY(blitref_sample_frame(&tracker->frame_probe, &tracker->frame, tracker->probe.pitch, err));
        tracker->costs_known = false;
        tracker->noise =
            tracker->lossy ? (uint8_t)fmin(blitref_loss_allowance(&tracker->loss), UINT8_MAX) : GPU_NOISE;
    }
    tracker->failed_at = NAN;
    guess best;
    bool passed = false;
    BLITREF_TRY(locate(tracker, frame->seconds, hint, !image, &best, &passed, err));
    if (tracker->lossy && tracker->loss.quantizer > 0 && image)
        BLITREF_TRY(excuse_blip(tracker, best, &passed, err));
    frame->t = best.clock;
    frame->error = image ? 0 : tracker->last.error;
    if (image && best.cost > 0) {
        BLITREF_TRY(weigh(tracker, &best, err));
        frame->error = (float)((double)blitref_apart(&tracker->whole.image, &tracker->frame) /
                               (3.0 * tracker->desc.width * tracker->desc.height));
    }
    frame->wrong = !passed;
    frame->blank = !passed && is_blank(&tracker->frame_probe);
    if (tracker->started)
        BLITREF_TRY(classify(tracker, best, !image, frame, err));
    tracker->started = true;
    tracker->exact &= best.cost == 0 || !passed;
    tracker->last = *frame;
    tracker->in_step = frame->repeated ? tracker->in_step : *frame;
    tracker->shown = best.t;
    tracker->cost = best.cost;
    tracker->lost = passed ? 0 : tracker->lost + (image != NULL);
    tracker->credit += CREDIT_A_FRAME;
    return BLITREF_OK;
}
