#include "verify/diagnose/recording/trial.h"

#include "verify/thresholds.h"

#include <math.h>

enum { ROUGH_SHARE = 4 }; /* of a tick */

static bool track_frame(const blitref_first_pass *pass, blitref_tracker *tracker, blitref_kept_frame *frame) {
    blitref_tick_cache *ticks = pass->ticks;
    if (ticks->status == BLITREF_OK)
        ticks->status = blitref_tracker_add(tracker, &frame->observation,
                                            pass->track->frames[frame->index].seconds, false);
    return ticks->status == BLITREF_OK;
}

/* A frame that shows something else may yet turn out to lie outside the scene, and a stray may be excused. */
static bool is_refuted(const blitref_tracker *tracker) {
    const blitref_recorded_frame *last = &tracker->track.frames[tracker->track.count - 1];
    return last->wrong && !last->foreign && (last->glaring || tracker->wrong_in_a_row > BLITREF_STRAY_FRAMES);
}

blitref_recording_trial blitref_try_on_recording(const blitref_first_pass *pass, const blitref_cause *causes,
                                                 size_t count) {
    blitref_tick_cache *ticks = pass->ticks;
    blitref_recording_trial trial = {0};
    if (ticks->status != BLITREF_OK)
        return trial;
    blitref_tick_cache_assume(ticks, causes, count);
    blitref_tracker tracker;
    ticks->status = blitref_tracker_create(&tracker, ticks, BLITREF_TRACK_AGAIN);
    size_t done = 0;
    while (done < pass->kept.count && track_frame(pass, &tracker, pass->kept.items[done]) &&
           !is_refuted(&tracker))
        done++;
    if (done == pass->kept.count &&
        (ticks->status = blitref_tracker_finish(&tracker, &trial.track)) == BLITREF_OK)
        trial.passes = blitref_read_timing(ticks, &trial.track, &trial.reading) == BLITREF_OK &&
                       trial.reading.wrong_frames == 0;
    int64_t put_after_the_end = 0;
    for (int64_t i = 0; i < trial.track.count; i++) {
        const blitref_recorded_frame *now = &trial.track.frames[i],
                                     *before = &pass->track->frames[pass->kept.items[i]->index];
        trial.error += now->outside ? 0 : now->error;
        trial.strain += now->outside ? 0 : now->strain;
        /* A cause may not turn frames of the scene into a lead-in. */
        trial.passes &= !now->outside || before->outside || before->foreign || before->blank;
        put_after_the_end += (now->t >= (double)ticks->length) - (before->t >= (double)ticks->length);
    }
    /* Nor may it move most of them to after the end, where only loops are left to fit. */
    trial.passes &= 2 * put_after_the_end < trial.track.count;
    /* Nor may it fit only a last frame or two, and call all the others a lead-in. */
    const int64_t leading = trial.reading.timing.leading;
    trial.passes &= leading <= BLITREF_STRAY_FRAMES || trial.track.count - leading > BLITREF_STRAY_FRAMES;
    blitref_tracker_free(&tracker);
    return trial;
}

blitref_recording_trial blitref_try_on_wrong_frames(const blitref_first_pass *pass,
                                                    const blitref_cause *causes, size_t count) {
    blitref_tick_cache_assume(pass->ticks, causes, count);
    bool passes = true;
    for (size_t i = 0; i < pass->kept.count && passes; i++) {
        blitref_kept_frame *kept = pass->kept.items[i];
        const blitref_recorded_frame *frame = &pass->track->frames[kept->index];
        passes = !frame->wrong;
        for (int32_t step = 0; step <= 2 * BLITREF_STRAY_FRAMES && !passes; step++) {
            const int32_t ticks = step % 2 ? (step + 1) / 2 : -step / 2;
            passes = blitref_check_observation(pass->ticks, &kept->observation, fmax(frame->t + ticks, 0)) !=
                     BLITREF_FAILS;
        }
    }
    return (blitref_recording_trial){passes};
}

/* By the frames' times, or by their timestamps, since a mistake may have dragged the times onto ticks. */
static bool may_draw_between_ticks(const blitref_timed_frames *track) {
    for (int64_t i = 0; i < track->count; i++)
        if ((!track->frames[i].outside && !track->frames[i].wrong &&
             track->frames[i].t != floor(track->frames[i].t)) ||
            fabs(remainder(blitref_elapsed(track, i), 1)) > 1.0 / ROUGH_SHARE)
            return true;
    return false;
}

/* Of the last frame. At whole ticks alone, a port that draws between them fits the true law no better than
 * another. */
static double rough_misfit(blitref_tracker *tracker, bool between_ticks) {
    blitref_picture_search *search = &tracker->search;
    const int64_t at_tick = blitref_search_misfit(search, tracker->nearest).beyond;
    if (!between_ticks || at_tick <= blitref_strays_allowed(&search->frame->measured))
        return (double)at_tick;
    const double t = blitref_search_between_ticks(search, tracker->shown, ROUGH_SHARE, false);
    return (double)blitref_misfit_of(&search->frame->measured, blitref_time_thumbnail(search->ticks, t),
                                     at_tick)
        .beyond;
}

double blitref_rate_cause(const blitref_first_pass *pass, const blitref_frame_list *frames,
                          const blitref_cause *cause, double *plain, double limit) {
    blitref_tick_cache *ticks = pass->ticks;
    if (ticks->status != BLITREF_OK)
        return INFINITY;
    blitref_tick_cache_assume(ticks, cause, cause != NULL);
    blitref_tracker tracker;
    ticks->status = blitref_tracker_create(&tracker, ticks, BLITREF_TRACK_ROUGHLY);
    const bool between_ticks = may_draw_between_ticks(pass->track);
    double misfits = 0, total = 0;
    for (size_t i = 0; i < frames->count && total < limit && track_frame(pass, &tracker, frames->items[i]);
         i++) {
        const double own = rough_misfit(&tracker, between_ticks);
        plain[i] = cause ? plain[i] : own;
        misfits +=
            own / (own + plain[i] + 1 + (double)blitref_strays_allowed(&tracker.search.frame->measured));
        total = misfits + blitref_aligner_price(tracker.aligner);
    }
    blitref_tracker_free(&tracker);
    return total;
}
