#include "verify/check/observation.h"

#include "verify/thresholds.h"

#include <math.h>
#include <stdlib.h>

void blitref_observation_free(blitref_observation *frame) {
    free(frame->measured.thumbnail);
    blitref_image_free(&frame->screen);
}

int64_t blitref_strays_allowed(const blitref_measured_frame *frame) {
    return blitref_is_noisy(frame) ? BLITREF_STRAYS * frame->flat : 0;
}

bool blitref_is_decisive(const blitref_measured_frame *frame, const uint8_t *reference) {
    const int64_t limit = BLITREF_DECISIVE_STRAYS * frame->flat;
    return !blitref_is_noisy(frame) || blitref_misfit_of(frame, reference, limit).beyond > limit ||
           blitref_worst_ratio(frame, reference) >= BLITREF_DECISIVE_RATIO;
}

blitref_observed blitref_observed_of(blitref_observation *frame) {
    return (blitref_observed){frame->screen, .loss = frame->lossless ? (blitref_loss){0}
                                                                     : blitref_loss_of(&frame->measured)};
}

/* Stops once more than `outliers` pixels are wrong. */
static blitref_status scan_box(blitref_tick_cache *ticks, const blitref_observed *frame, double t,
                               blitref_box box, int64_t outliers, blitref_tally *tally) {
    blitref_checker *checker = ticks->checker;
    blitref_scan scan;
    BLITREF_TRY(ticks->status);
    BLITREF_TRY(blitref_checker_scan(checker, frame, &scan, ticks->err));
    BLITREF_TRY(blitref_checker_set(checker, t, ticks->causes, ticks->cause_count, false, ticks->err));
    scan.box = box;
    scan.wrong_limit = outliers + 1;
    return blitref_scan_run(&checker->scanner, &scan, tally, ticks->err);
}

static blitref_fit_level check_pixels(blitref_tick_cache *ticks, const blitref_observation *frame, double t) {
    const int64_t outliers = ticks->checker->scope.outliers;
    /* A time between ticks is known only nearly, and a hair can round an alpha the other way. */
    const blitref_observed observed = {frame->screen, t != floor(t)};
    blitref_tally tally = {0};
    ticks->status = scan_box(ticks, &observed, t, blitref_image_box(&frame->screen), outliers, &tally);
    return tally.wrong > outliers ? BLITREF_FAILS : tally.inexact ? BLITREF_PASSES : BLITREF_IS_EXACT;
}

/* The drawing's thumbnail settles most frames. Where it does not, a GPU may have taken the other side of an
 * edge, which only the bounds know. */
static blitref_fit_level check_thumbnail(blitref_tick_cache *ticks, blitref_measured_frame *frame, double t) {
    const uint8_t *drawn = t == floor(t) ? blitref_picture_thumbnail(ticks, blitref_picture_at(ticks, t))
                                         : blitref_time_thumbnail(ticks, t);
    const int64_t strays = blitref_strays_allowed(frame), cell = BLITREF_CELL * BLITREF_CELL;
    if (blitref_misfit_of(frame, drawn, strays).beyond <= strays)
        return BLITREF_PASSES;
    const int64_t outliers = ticks->checker->scope.outliers;
    /* The loss answers for the frame, whose own pixels are not read. */
    const blitref_observed observed = {ticks->player.frame, .loss = blitref_loss_of(frame)};
    blitref_tally tally = {0};
    ticks->status =
        scan_box(ticks, &observed, t, blitref_misfit_box(frame, drawn), outliers + cell * strays, &tally);
    /* The product bounds the sum of the misses from above. */
    const double beyond = sqrt((double)tally.wrong * (double)tally.squared) / (double)cell;
    return tally.wrong <= outliers || beyond <= (double)strays ? BLITREF_PASSES : BLITREF_FAILS;
}

blitref_fit_level blitref_check_observation(blitref_tick_cache *ticks, blitref_observation *frame, double t) {
    return frame->lossless ? check_pixels(ticks, frame, t) : check_thumbnail(ticks, &frame->measured, t);
}
