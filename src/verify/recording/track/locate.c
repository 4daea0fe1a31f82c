/* Which time a frame shows: the one that the clock leads to, unless its pixels give good reason for another.
 */
#include "verify/recording/track/guess.h"

#include <math.h>

enum { FEWEST_VOTES = 16 };

/* Draws that time into `scratch`. */
static blitref_status put_aside(blitref_tracker *k, double t, blitref_error *err) {
    BLITREF_TRY(blitref_guess_show(k, t, err));
    return blitref_sample_frame(&k->scratch, &k->whole.image, 1, err);
}

static bool favours_second(blitref_votes votes) {
    return votes.second > 3 * votes.first;
}

/* Whether the frame gives no good reason to take it for `other` rather than for `expected`. Noise can make
 * a near picture fit better, and a wrong element can drag the best time with it. */
static blitref_status no_better(blitref_tracker *k, blitref_guess other, blitref_guess expected, bool *result,
                                blitref_error *err) {
    *result = other.cost >= expected.cost;
    if (*result || other.cost == 0)
        return BLITREF_OK;
    BLITREF_TRY(put_aside(k, other.t, err));
    BLITREF_TRY(blitref_guess_show(k, expected.t, err));
    const int clearly = blitref_clear_lead(k);
    const blitref_votes votes = blitref_vote(&k->frame, &k->whole.image, &k->scratch, clearly);
    *result = !favours_second(votes);
    /* YUV dulls the colour of what is thin, which looks like an earlier time in a fade. Brightness is kept.
     */
    if (!*result && k->lossy)
        *result = !favours_second(
            blitref_vote_by_luma(&k->frame, &k->whole.image, &k->scratch, k->loss.matrix, clearly));
    return BLITREF_OK;
}

/* Whether an encoder could have left a frame as it was while the scene went from one time to the other. */
static blitref_status too_alike(blitref_tracker *k, blitref_guess one, blitref_guess other, bool *result,
                                blitref_error *err) {
    BLITREF_TRY(put_aside(k, one.t, err));
    BLITREF_TRY(blitref_guess_show(k, other.t, err));
    *result = blitref_vote(&k->scratch, &k->scratch, &k->whole.image, k->noise).first < FEWEST_VOTES;
    /* It is slower still to follow a change of colour alone. */
    if (!*result &&
        blitref_vote_by_luma(&k->scratch, &k->scratch, &k->whole.image, k->loss.matrix, k->noise).first == 0)
        *result = blitref_loss_wrong_blocks(&k->loss, &k->whole.image) == 0;
    return BLITREF_OK;
}

/* The best of the times that the clock leads to: after any repeats, or as if there had been none. */
static blitref_status expect(blitref_tracker *k, double seconds, double hint, blitref_guess *best,
                             blitref_error *err) {
    const double clocks[] = {k->started ? k->in_step.t + (seconds - k->in_step.seconds) * k->desc.rate : hint,
                             k->last.t + (seconds - k->last.seconds) * k->desc.rate};
    *best = (blitref_guess){.t = NAN, .cost = INT64_MAX};
    for (int i = 0; i <= k->last.repeated; i++) {
        const double clock = blitref_snap_time(clocks[i]);
        BLITREF_TRY(blitref_guess_offer(k, clock, clock, best, err));
        BLITREF_TRY(blitref_guess_offer(k, clock, floor(clock), best, err));
    }
    return BLITREF_OK;
}

/* In a slow fade a frame from a tick away is within rounding too, but it fits worse than frames usually do.
 */
static blitref_status look_twice(blitref_tracker *k, blitref_guess *best, blitref_error *err) {
    if (best->cost <= 2 * k->cost)
        return BLITREF_OK;
    blitref_guess other = *best;
    BLITREF_TRY(blitref_guess_climb(k, &other, err));
    if (other.cost == 0 ? k->exact : 3 * other.cost < best->cost)
        *best = other;
    return BLITREF_OK;
}

/* Takes the plainest reading that the frame allows: on time, a repeat, or a whole tick. */
static blitref_status prefer_plain(blitref_tracker *k, blitref_guess expected, bool expected_passes,
                                   blitref_guess *best, bool *passed, blitref_error *err) {
    blitref_guess plain[] = {expected,
                             k->started ? (blitref_guess){k->last.t, k->shown} : expected,
                             {round(best->t), round(best->t)}};
    for (size_t i = 0; i < BLITREF_COUNT(plain) && plain[i].t != best->t; i++) {
        bool allowed = false, plain_passes = expected_passes;
        BLITREF_TRY(blitref_guess_weigh(k, &plain[i], err));
        const bool blurred = k->lossy && plain[i].t == round(best->t);
        allowed = blurred && fabs(plain[i].t - best->t) <= BLITREF_BLUR_TICKS;
        if (!allowed && !(blurred && i == 2))
            BLITREF_TRY(no_better(k, *best, plain[i], &allowed, err));
        if (i > 0 && (allowed || !*passed))
            BLITREF_TRY(blitref_guess_check(k, plain[i], &plain_passes, err));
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
static blitref_status keep_to_clock(blitref_tracker *k, blitref_guess expected, blitref_guess *best,
                                    blitref_error *err) {
    const double t = round(expected.t);
    blitref_guess others[] = {{k->last.t, k->shown}, {t + 1, t + 1}, {t + 2, t + 2},
                              {t + 3, t + 3},        {t - 2, t - 2}, *best};
    BLITREF_TRY(blitref_guess_weigh(k, &expected, err));
    BLITREF_TRY(put_aside(k, expected.t, err));
    *best = expected;
    int64_t most = 0;
    for (size_t i = 0; i < BLITREF_COUNT(others); i++) {
        if (others[i].t == expected.t)
            continue;
        BLITREF_TRY(blitref_guess_weigh(k, &others[i], err));
        BLITREF_TRY(blitref_guess_show(k, others[i].t, err));
        const blitref_votes right = blitref_count_right(&k->frame, &k->scratch, &k->whole.image, k->noise);
        if (right.first <= right.second / (k->lossy ? 16 : 64) && right.second > most + most / 8) {
            most = right.second;
            *best = others[i];
        }
    }
    return BLITREF_OK;
}

blitref_status blitref_guess_locate(blitref_tracker *k, double seconds, double hint, bool same,
                                    blitref_guess *best, bool *passed, blitref_error *err) {
    blitref_guess expected;
    BLITREF_TRY(expect(k, seconds, hint, &expected, err));
    *best = expected;
    *passed = expected.cost == 0;
    if (same) {
        const blitref_guess stays = {k->last.t, k->shown, k->cost};
        bool moves_on = expected.cost == stays.cost;
        if (!moves_on && k->lossy)
            BLITREF_TRY(too_alike(k, stays, expected, &moves_on, err));
        else if (!moves_on && expected.cost < 2 * stays.cost && !k->last.wrong)
            BLITREF_TRY(blitref_guess_check(k, expected, &moves_on, err));
        *best = moves_on ? expected : stays;
        *passed = !k->last.wrong;
        return BLITREF_OK;
    }
    /* A frame within rounding of the expected time needs no search, but an encoder's allowance is wider. */
    BLITREF_TRY(blitref_guess_check(k, expected, passed, err));
    if (*passed && (!k->lossy || expected.cost == 0))
        return look_twice(k, best, err);
    const bool expected_passes = *passed;
    const double strided = k->last.t + (seconds - k->last.seconds) * k->desc.rate * k->stride;
    if (k->started) {
        BLITREF_TRY(blitref_guess_offer(k, k->last.t, k->shown, best, err));
        BLITREF_TRY(blitref_guess_offer(k, strided, strided, best, err));
    }
    /* A port that draws between ticks at a speed of its own is most likely where its last stride leads. */
    if (!k->lossy && best->t == blitref_snap_time(strided) && best->t != floor(best->t))
        BLITREF_TRY(blitref_guess_check(k, *best, passed, err));
    if (*passed && !k->lossy)
        return BLITREF_OK;
    BLITREF_TRY(expected_passes ? blitref_guess_settle(k, best, passed, err)
                                : blitref_guess_search(k, hint, best, passed, err));
    if (!*passed && k->lossy)
        BLITREF_TRY(blitref_guess_beside(k, best, passed, err));
    if (!*passed && k->last.wrong)
        return keep_to_clock(k, expected, best, err);
    return *passed && !k->lossy ? BLITREF_OK : prefer_plain(k, expected, expected_passes, best, passed, err);
}
