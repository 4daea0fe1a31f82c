#include "verify/recording/track/guess.h"

#include <math.h>

enum {
    NEARBY = 24, /* ticks searched each way around the expected one, not counting holds */
    FARTHEST_HOLD = 4096,
    LONGEST_CLIMB = 16,
    FINEST = 512, /* shares of a tick */
    FINEST_LOSSY = 8,
    GIVES_UP = 4, /* wrong frames in a row, after which the fine search is spared */
};

double blitref_snap_time(double t) {
    t = fmax(-BLITREF_MAX_TICK, fmin(t, BLITREF_MAX_TICK));
    return fabs(t - round(t)) < 1e-6 ? round(t) : t;
}

blitref_status blitref_guess_show(blitref_tracker *k, double t, blitref_error *err) {
    BLITREF_TRY(blitref_view_paint(&k->whole, t, NULL, err));
    k->stale_rows = blitref_box_union(k->stale_rows, k->whole.redrawn);
    return BLITREF_OK;
}

blitref_status blitref_guess_misfit(blitref_tracker *k, double t, blitref_misfit *misfit,
                                    blitref_error *err) {
    blitref_weighings *known = &k->weighings;
    const size_t room = BLITREF_COUNT(known->times);
    for (size_t i = 0; i < known->count && i < room; i++)
        if (known->times[i] == t) {
            *misfit = known->misfits[i];
            return BLITREF_OK;
        }
    BLITREF_TRY(blitref_guess_show(k, t, err));
    for (int32_t y = k->stale_rows.y; y < k->stale_rows.y + k->stale_rows.height; y++)
        k->row_misfits[y] = blitref_row_misfit(&k->whole.image, &k->frame, y, k->noise);
    k->stale_rows = (blitref_box){0};
    *misfit = (blitref_misfit){0};
    for (int32_t y = 0; y < k->frame.height; y++) {
        misfit->cost += k->row_misfits[y].cost;
        misfit->apart += k->row_misfits[y].apart;
    }
    known->times[known->count % room] = t;
    known->misfits[known->count++ % room] = *misfit;
    return BLITREF_OK;
}

blitref_status blitref_guess_weigh(blitref_tracker *k, blitref_guess *g, blitref_error *err) {
    blitref_misfit misfit;
    BLITREF_TRY(blitref_guess_misfit(k, g->t, &misfit, err));
    g->cost = misfit.cost;
    return BLITREF_OK;
}

blitref_status blitref_guess_offer(blitref_tracker *k, double clock, double t, blitref_guess *best,
                                   blitref_error *err) {
    blitref_guess g = {blitref_snap_time(clock), blitref_snap_time(t)};
    if (best->cost == 0 || g.t == best->t)
        return BLITREF_OK;
    BLITREF_TRY(blitref_guess_weigh(k, &g, err));
    *best = g.cost < best->cost ? g : *best;
    return BLITREF_OK;
}

static blitref_status check_anew(blitref_tracker *k, double t, bool *passed, blitref_error *err) {
    if (k->lossy) {
        BLITREF_TRY(blitref_guess_show(k, t, err));
        *passed = blitref_loss_wrong_blocks(&k->loss, &k->whole.image) == 0;
        if (*passed)
            return BLITREF_OK;
    }
    /* A time between ticks is known only nearly, and a hair can round an alpha the other way. */
    const bool estimated = t != floor(t);
    const blitref_observed observed =
        k->lossy ? blitref_loss_observed(&k->loss) : (blitref_observed){k->frame, estimated};
    blitref_check check;
    BLITREF_TRY(blitref_check_frame(k->checker, &observed, t, &check, err));
    *passed = check.passed;
    return BLITREF_OK;
}

blitref_status blitref_guess_check(blitref_tracker *k, blitref_guess g, bool *passed, blitref_error *err) {
    *passed = g.cost == 0 || g.t == k->passed.t;
    if (*passed || g.t == k->failed_at)
        return BLITREF_OK;
    BLITREF_TRY(check_anew(k, g.t, passed, err));
    if (*passed)
        k->passed = g;
    else
        k->failed_at = g.t;
    return BLITREF_OK;
}

/* Walks the probe away from `from`, a tick at a time, until `moving` ticks have changed it. Of equals the
 * nearest wins. */
static blitref_status scan(blitref_tracker *k, double from, int direction, int64_t moving, int64_t most,
                           blitref_guess *best, blitref_error *err) {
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
            cost += blitref_row_misfit(&k->probe.image, &k->frame_probe, y, k->noise).cost;
        if (cost < best->cost)
            *best = (blitref_guess){t, t, cost};
    }
    return BLITREF_OK;
}

blitref_status blitref_guess_climb(blitref_tracker *k, blitref_guess *best, blitref_error *err) {
    for (int step = 0; step < LONGEST_CLIMB; step++) {
        const double t = best->t;
        BLITREF_TRY(blitref_guess_offer(k, floor(t) + 1, floor(t) + 1, best, err));
        BLITREF_TRY(blitref_guess_offer(k, ceil(t) - 1, ceil(t) - 1, best, err));
        if (best->t == t)
            break;
    }
    return BLITREF_OK;
}

/* Whether a lossy frame has passed at a whole tick that `t`, moved by `reach`, would still be taken for. */
static bool beside_a_pass(const blitref_tracker *k, double t, double reach) {
    return k->lossy && k->passed.t == floor(k->passed.t) &&
           fabs(t - k->passed.t) + reach <= BLITREF_BLUR_TICKS;
}

blitref_status blitref_guess_settle(blitref_tracker *k, blitref_guess *best, bool *passed,
                                    blitref_error *err) {
    BLITREF_TRY(blitref_guess_climb(k, best, err));
    if (!k->lossy)
        BLITREF_TRY(blitref_guess_check(k, *best, passed, err));
    for (int32_t share = 2;
         share <= (k->lossy || k->lost >= GIVES_UP ? FINEST_LOSSY : FINEST) && (k->lossy || !*passed);
         share *= 2) {
        const blitref_guess before = *best;
        if (beside_a_pass(k, before.t, 2.0 / share - 1.0 / FINEST_LOSSY))
            break;
        BLITREF_TRY(blitref_guess_offer(k, before.t + 1.0 / share, before.t + 1.0 / share, best, err));
        BLITREF_TRY(blitref_guess_offer(k, before.t - 1.0 / share, before.t - 1.0 / share, best, err));
    }
    if (beside_a_pass(k, best->t, 0))
        *best = k->passed;
    if (!*passed || k->lossy)
        BLITREF_TRY(blitref_guess_check(k, *best, passed, err));
    /* Rounding can put the best fit just beside the true time. */
    const blitref_guess fitted = *best;
    const double t = fitted.t;
    const double beside[] = {ceil(t) - 1,  floor(t) + 1, round(2 * t) / 2, round(10 * t) / 10,
                             t - 1.0 / 32, t + 1.0 / 32, t - 0.1,          t + 0.1};
    const size_t count = k->lossy || k->lost >= GIVES_UP   ? 0
                         : t == floor(t) && k->stride == 1 ? 2
                                                           : BLITREF_COUNT(beside);
    for (size_t i = 0; i < count && !*passed; i++) {
        blitref_guess nudged = {beside[i], beside[i]};
        BLITREF_TRY(blitref_guess_weigh(k, &nudged, err));
        BLITREF_TRY(blitref_guess_check(k, nudged, passed, err));
        *best = *passed ? nudged : fitted;
    }
    return BLITREF_OK;
}

blitref_status blitref_guess_beside(blitref_tracker *k, blitref_guess *best, bool *passed,
                                    blitref_error *err) {
    const double steps[] = {0, -1, 1, -2, 2}, middle = round(best->t);
    for (size_t i = 0; i < BLITREF_COUNT(steps) && !*passed && k->lost < GIVES_UP; i++) {
        blitref_guess other = {middle + steps[i], middle + steps[i]};
        BLITREF_TRY(blitref_guess_weigh(k, &other, err));
        BLITREF_TRY(blitref_guess_show(k, other.t, err));
        *passed = other.t >= 0 && blitref_loss_wrong_blocks(&k->loss, &k->whole.image) == 0;
        if (*passed)
            *best = k->passed = other;
    }
    return BLITREF_OK;
}

/* Takes a time that a probe suggests if, once settled, it fits better. */
static blitref_status follow_up(blitref_tracker *k, double t, blitref_guess *best, bool *passed,
                                blitref_error *err) {
    blitref_guess other = {t, t};
    bool other_passes = false;
    if (*passed || isnan(t))
        return BLITREF_OK;
    BLITREF_TRY(blitref_guess_weigh(k, &other, err));
    BLITREF_TRY(blitref_guess_settle(k, &other, &other_passes, err));
    /* Where neither passes, a leap needs more to show for it than a wrong element can give. */
    const bool leaps = fabs(other.t - best->t) > LONGEST_CLIMB;
    if (other_passes || other.cost < (leaps ? best->cost / 2 : best->cost)) {
        *best = other;
        *passed = other_passes;
    }
    return BLITREF_OK;
}

blitref_status blitref_guess_search(blitref_tracker *k, double hint, blitref_guess *best, bool *passed,
                                    blitref_error *err) {
    const double from = fmax(0, round(best->t));
    BLITREF_TRY(blitref_guess_settle(k, best, passed, err));
    if (*passed)
        return BLITREF_OK;
    blitref_guess ahead = {.t = NAN, .cost = INT64_MAX}, behind = ahead;
    BLITREF_TRY(scan(k, from, 1, NEARBY, FARTHEST_HOLD, &ahead, err));
    BLITREF_TRY(scan(k, from, -1, NEARBY, FARTHEST_HOLD, &behind, err));
    const bool back = behind.cost < ahead.cost - ahead.cost / 16 ||
                      (behind.cost <= ahead.cost && from - behind.t < ahead.t - from);
    blitref_guess found = back ? behind : ahead;
    /* A frame that stays wrong is most often best where it already is. */
    if (k->lost < 2 || fabs(found.t - best->t) > 1)
        BLITREF_TRY(follow_up(k, found.t, best, passed, err));
    BLITREF_TRY(follow_up(k, hint, best, passed, err));
    if (*passed || k->lost & (k->lost - 1) || k->credit < k->desc.length)
        return BLITREF_OK;
    k->credit -= k->desc.length;
    found = (blitref_guess){.t = NAN, .cost = found.cost / 2};
    BLITREF_TRY(scan(k, from, 1, INT64_MAX, INT64_MAX, &found, err));
    BLITREF_TRY(scan(k, from, -1, INT64_MAX, INT64_MAX, &found, err));
    return follow_up(k, found.t, best, passed, err);
}
