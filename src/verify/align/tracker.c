#include "verify/align/tracker.h"

#include "base/array.h"
#include "base/box.h"
#include "verify/thresholds.h"

#include <math.h>
#include <stdlib.h>

enum {
    FINEST_SHARE = 512, /* of a tick, for a lossless frame */
    FINEST_LOSSY_SHARE = 16,
    PATIENCE = 4,      /* wrong frames in a row, after which less is tried to make one pass */
    DRAWS_A_FRAME = 4, /* that searches of a whole long timeline may spend */
    UNBOUNDED = UINT8_MAX,
};

double blitref_elapsed(const blitref_timed_frames *track, int64_t frame) {
    const double ticks = (track->frames[frame].seconds - track->frames[0].seconds) * track->rate;
    return round(fmin(ticks, BLITREF_MAX_TICK) * 1e6) / 1e6;
}

blitref_status blitref_tracker_create(blitref_tracker *tracker, blitref_tick_cache *ticks,
                                      blitref_tracking mode) {
    *tracker = (blitref_tracker){mode,
                                 {ticks},
                                 .track.rate = ticks->rate,
                                 .exact = true,
                                 .draws_allowed = 2 * BLITREF_SEARCH_DRAWS,
                                 .stride = 1};
    return blitref_aligner_create(&tracker->aligner, ticks->err);
}

void blitref_tracker_free(blitref_tracker *tracker) {
    blitref_aligner_free(tracker->aligner);
    free(tracker->track.frames);
}

static void allow(blitref_tracker *k, double noise) {
    blitref_observation *frame = k->search.frame;
    blitref_tick_cache *ticks = k->search.ticks;
    if (frame->lossless)
        blitref_allow_levels(&frame->measured, BLITREF_ROUNDING_LEVELS);
    else if (ticks->status == BLITREF_OK)
        ticks->status = blitref_allow_noise(&frame->measured, noise, ticks->err);
    blitref_search_forget(&k->search);
}

/* Gives the noise that the frame shows against that picture, and allows it. */
static double measure_loss(blitref_tracker *k, int64_t picture) {
    const blitref_observation *frame = k->search.frame;
    if (k->mode != BLITREF_TRACK_NEW || frame->lossless)
        return 0;
    const double noise =
        blitref_measure_noise(&frame->measured, blitref_picture_thumbnail(k->search.ticks, picture));
    if (fabs(fmax(noise, k->noise) - frame->measured.noise) > 0.1)
        allow(k, fmax(noise, k->noise));
    return noise;
}

static bool fits(blitref_tracker *k, int64_t picture) {
    return blitref_search_misfit(&k->search, picture).beyond <=
           blitref_strays_allowed(&k->search.frame->measured);
}

/* Near the picture that is due first, then further away. A long timeline is searched from end to end only now
 * and then while frames keep failing. Gives the frame's noise. */
static double find_nearest(blitref_tracker *k, int64_t due) {
    blitref_picture_search *search = &k->search;
    const int64_t near = blitref_search_downhill(search, due);
    const double noise = measure_loss(k, near);
    k->nearest = fits(k, near) && k->begun ? near : blitref_search_around(search, due, near);
    const bool long_timeline = (int64_t)search->ticks->picture_count > search->ticks->room;
    if (long_timeline && !fits(k, k->nearest) && !(k->wrong_in_a_row & (k->wrong_in_a_row - 1)) &&
        k->draws_allowed >= BLITREF_SEARCH_DRAWS) {
        k->draws_allowed -= BLITREF_SEARCH_DRAWS;
        k->nearest = blitref_search_everywhere(search, k->nearest);
    }
    return k->nearest == near ? noise : measure_loss(k, k->nearest);
}

static double tick_in(blitref_tick_cache *ticks, int64_t picture, double clock) {
    const blitref_run run = blitref_run_of(ticks, picture);
    return fmax((double)run.first, fmin((double)blitref_tick_at(clock), (double)run.last));
}

/* Checks the frame at each time that has not been tried, until it passes. */
typedef struct attempts {
    double times[12];
    size_t count;
    blitref_fit_level level;
} attempts;

static void attempt(blitref_tracker *k, attempts *a, double t) {
    t = fmax(fabs(t - round(t)) < 1e-4 ? round(t) : t, 0);
    for (size_t i = 0; i < a->count; i++)
        if (a->times[i] == t)
            return;
    if (a->level != BLITREF_FAILS)
        return;
    a->times[a->count++] = t;
    a->level = blitref_check_observation(k->search.ticks, k->search.frame, t);
    k->shown = a->level != BLITREF_FAILS ? t : k->shown;
}

/* Sets `shown`. A port may draw between ticks, at the speed of its last step. In a slow fade the tick that is
 * due passes as well as its neighbours, so a port that is exact is taken at its word first. */
static blitref_fit_level check(blitref_tracker *k, double clock, double step) {
    const bool lossless = k->search.frame->lossless, patient = k->wrong_in_a_row < PATIENCE;
    const double nearest = tick_in(k->search.ticks, k->nearest, clock), strided = k->shown + step * k->stride;
    const bool between = k->shown != floor(k->shown);
    attempts a = {0};
    k->shown = nearest;
    /* A moment between two ticks may fit neither, and yet fit a far tick of a loop within the loss. */
    if (!lossless && between && fabs(nearest - strided) > BLITREF_STRAY_FRAMES * fmax(step, 1))
        attempt(k, &a, blitref_search_between_ticks(&k->search, strided, FINEST_LOSSY_SHARE, true));
    if (!lossless || (k->exact && blitref_search_misfit(&k->search, k->nearest).apart == 0))
        attempt(k, &a, nearest);
    if (between)
        attempt(k, &a, strided);
    attempt(k, &a, (double)blitref_tick_at(clock));
    attempt(k, &a, nearest);
    attempt(k, &a, clock);
    /* A change may be too small for a thumbnail. */
    for (int32_t ticks = 1; lossless && patient && ticks <= 2; ticks++) {
        attempt(k, &a, nearest + ticks);
        attempt(k, &a, nearest - ticks);
    }
    if (a.level != BLITREF_FAILS)
        return a.level;
    const double found = blitref_search_between_ticks(&k->search, nearest,
                                                      lossless ? FINEST_SHARE : FINEST_LOSSY_SHARE, patient);
    attempt(k, &a, found);
    if (a.level != BLITREF_FAILS || !lossless || k->search.ticks->checker->exact ||
        !(patient || found != nearest) || !blitref_passes_around(k->search.ticks, k->search.frame, found))
        return a.level;
    k->shown = found;
    return BLITREF_PASSES;
}

static bool is_black(const blitref_thumbnail_layout *layout, const uint8_t *thumbnail, int32_t noise) {
    return thumbnail[layout->cells] <= noise && blitref_thumbnail_flat(layout, thumbnail, noise);
}

static void describe(blitref_tracker *k, int64_t due, blitref_recorded_frame *frame) {
    blitref_tick_cache *ticks = k->search.ticks;
    const blitref_measured_frame *seen = &k->search.frame->measured;
    const blitref_misfit misfit = blitref_search_misfit(&k->search, k->nearest);
    frame->error = (float)((double)misfit.apart / (double)ticks->layout->bytes);
    frame->blank = blitref_thumbnail_flat(ticks->layout, seen->thumbnail, seen->flat);
    if (blitref_is_noisy(seen) && k->mode != BLITREF_TRACK_ROUGHLY)
        frame->strain =
            (uint16_t)fmin(blitref_strain_of(seen, blitref_time_thumbnail(ticks, k->shown)), UINT16_MAX);
    frame->strained = frame->strain > BLITREF_DECISIVE_STRAYS ||
                      (blitref_is_noisy(seen) && seen->noise >= BLITREF_SUSPECT_NOISE);
    if (!frame->wrong)
        return;
    const int64_t pictures[] = {due, k->nearest};
    frame->foreign = frame->decisive = frame->glaring = true;
    for (size_t i = 0; i < BLITREF_COUNT(pictures); i++) {
        const uint8_t *drawn = blitref_picture_thumbnail(ticks, pictures[i]);
        frame->foreign &= frame->blank || blitref_thumbnail_correlation(ticks->layout, seen->thumbnail,
                                                                        drawn) < BLITREF_CLOSE_RESEMBLANCE;
        frame->decisive &= blitref_is_decisive(seen, drawn);
        frame->glaring &=
            !blitref_is_noisy(seen) || blitref_worst_ratio(seen, drawn) >= BLITREF_GLARING_RATIO;
    }
}

/* The ticks that the frame could show: next to the best, and elsewhere if the clock did not lead there. */
static void list_runs(blitref_tracker *k, int64_t due, blitref_recorded_frame *frame) {
    blitref_tick_cache *ticks = k->search.ticks;
    const blitref_run near = blitref_search_neighbours(&k->search, k->nearest);
    k->run_count = 0;
    for (int64_t picture = near.first; picture <= near.last; picture++)
        k->runs[k->run_count++] = blitref_run_of(ticks, picture);
    frame->earlier = (uint8_t)blitref_clamp((int64_t)k->shown - k->runs[0].first, 0, UNBOUNDED);
    frame->later = (uint8_t)blitref_clamp(k->runs[k->run_count - 1].last - (int64_t)k->shown, 0, UNBOUNDED);
    k->on_time = due >= near.first && due <= near.last;
    if (!k->begun || !k->on_time)
        blitref_search_twins(&k->search, k->nearest, near, k->runs, &k->run_count);
    /* A mistake can make a far picture fit best, and the path must still be able to follow a drop. */
    for (int64_t picture = due - 2; frame->wrong && picture <= due + 2; picture++)
        if (picture >= 0 && (size_t)picture < ticks->picture_count && k->run_count < BLITREF_MAX_RUNS)
            k->runs[k->run_count++] = blitref_run_of(ticks, picture);
}

static void examine(blitref_tracker *k, double clock, double step, blitref_recorded_frame *frame) {
    blitref_picture_search *search = &k->search;
    const int64_t due = blitref_picture_at(search->ticks, clock);
    const double before = k->shown;
    /* Past the end, loops go on, and their pictures are listed on demand. A drop there leaps to a later one.
     */
    blitref_picture_at(search->ticks, clock + BLITREF_HICCUP_SECONDS * search->ticks->rate);
    blitref_search_forget(search);
    if (k->mode == BLITREF_TRACK_NEW)
        allow(k, k->noise);
    const double noise = find_nearest(k, due);
    blitref_fit_level level = fits(k, k->nearest) ? BLITREF_PASSES : BLITREF_FAILS;
    if (k->mode == BLITREF_TRACK_ROUGHLY)
        k->shown = tick_in(search->ticks, k->nearest, clock);
    else
        level = check(k, clock, step);
    frame->wrong = level == BLITREF_FAILS;
    k->wrong_in_a_row = frame->wrong ? k->wrong_in_a_row + 1 : 0;
    if (!frame->wrong) {
        k->exact &= level == BLITREF_IS_EXACT;
        k->noise = fmax(noise, BLITREF_NOISE_DECAY * k->noise);
        k->stride =
            step > 0 && k->shown > before && k->shown - before < 4 * step ? (k->shown - before) / step : 1;
        /* The nearest whole tick is taken, so that an estimate's error does not make the path slip. */
        k->nearest = blitref_picture_at(search->ticks, k->shown + (k->shown != floor(k->shown) ? 0.1 : 0));
    }
    if (level == BLITREF_IS_EXACT && k->exact && k->mode == BLITREF_TRACK_NEW &&
        k->shown == floor(k->shown)) {
        blitref_allow_levels(&search->frame->measured, 0);
        blitref_search_forget(search);
    }
    frame->t = k->shown;
    describe(k, due, frame);
    list_runs(k, due, frame);
}

/* What lies beyond the allowance decides. The rest only settles a tie, such as where in a slow fade a
 * recording starts. A frame that fits nowhere says little about its time. */
static double cost_at(void *context, int64_t tick) {
    blitref_tracker *k = context;
    const blitref_misfit least = blitref_search_misfit(&k->search, k->nearest);
    const blitref_misfit own =
        blitref_search_misfit(&k->search, blitref_picture_at(k->search.ticks, (double)tick));
    const double doubt = 2 * (double)blitref_strays_allowed(&k->search.frame->measured) + 2;
    const double beyond = fmax((double)(own.beyond - least.beyond), 0) / ((double)own.beyond + doubt);
    const double apart = fmax((double)(own.apart - least.apart), 0) / ((double)own.apart + 1);
    return (k->track.frames[k->track.count - 1].wrong ? BLITREF_WRONG_FRAME_WEIGHT : 1) * beyond +
           1e-4 * apart;
}

static double aligned_ticks(const blitref_tracker *k, int64_t frame) {
    return blitref_elapsed(&k->track, frame) - blitref_elapsed(&k->track, k->aligned_from);
}

blitref_status blitref_tracker_add(blitref_tracker *tracker, blitref_observation *frame, double seconds,
                                   bool same) {
    blitref_tick_cache *ticks = tracker->search.ticks;
    blitref_timed_frames *track = &tracker->track;
    BLITREF_TRY(BLITREF_RESERVE(track->frames, tracker->capacity, (size_t)track->count + 1, ticks->err));
    const int64_t index = track->count++;
    blitref_recorded_frame *added = &track->frames[index];
    *added = same ? added[-1] : (blitref_recorded_frame){0};
    added->seconds = seconds;
    tracker->search.frame = frame;
    tracker->draws_allowed += DRAWS_A_FRAME;
    const double clock = tracker->begun
                             ? blitref_aligner_offset(tracker->aligner) + aligned_ticks(tracker, index)
                             : tracker->shown;
    if (!same)
        examine(tracker, clock, index ? blitref_elapsed(track, index) - blitref_elapsed(track, index - 1) : 0,
                added);
    /* What a recorder shows before the scene must not decide where that starts. */
    if (!tracker->begun && !added->foreign &&
        !is_black(ticks->layout, frame->measured.thumbnail, frame->measured.flat)) {
        tracker->begun = true;
        tracker->aligned_from = index;
        blitref_aligner_free(tracker->aligner);
        BLITREF_TRY(blitref_aligner_create(&tracker->aligner, ticks->err));
    }
    const blitref_evidence evidence = {aligned_ticks(tracker, index), cost_at, tracker, tracker->runs,
                                       tracker->run_count};
    BLITREF_TRY(ticks->status);
    BLITREF_TRY(blitref_aligner_add(tracker->aligner, &evidence, ticks->err));
    return ticks->status;
}

/* A time between ticks that was found near the clock stays. */
static void put_on_clock(blitref_recorded_frame *frame, double clock) {
    const double tick = (double)blitref_tick_at(clock), moved = tick - floor(frame->t);
    if (frame->t != floor(frame->t) && fabs(frame->t - tick) < 1.5)
        return;
    if (moved >= -frame->earlier && moved <= frame->later) {
        frame->earlier = (uint8_t)blitref_clamp(frame->earlier + (int64_t)moved, 0, UNBOUNDED);
        frame->later = (uint8_t)blitref_clamp(frame->later - (int64_t)moved, 0, UNBOUNDED);
    }
    frame->t = tick;
}

blitref_status blitref_tracker_finish(blitref_tracker *tracker, blitref_timed_frames *track) {
    blitref_tick_cache *ticks = tracker->search.ticks;
    blitref_path path;
    BLITREF_TRY(blitref_aligner_path(tracker->aligner, &path, ticks->err));
    const blitref_clock_segment *segment = path.segments;
    for (int64_t i = 0; i < tracker->track.count; i++) {
        blitref_recorded_frame *frame = &tracker->track.frames[i];
        segment += segment + 1 < path.segments + path.count && segment[1].first <= i - tracker->aligned_from;
        put_on_clock(frame, segment->offset + aligned_ticks(tracker, i));
        /* A black frame passes if the scene is black at any time, which need not be this one. */
        if (i < tracker->aligned_from && !frame->wrong)
            frame->wrong = frame->foreign = frame->decisive = frame->glaring = !is_black(
                ticks->layout, blitref_picture_thumbnail(ticks, blitref_picture_at(ticks, frame->t)),
                3 * (BLITREF_ROUNDING_LEVELS + BLITREF_SKIPPED_LEVELS));
    }
    free(path.segments);
    *track = tracker->track;
    tracker->track.frames = NULL;
    return ticks->status;
}
