#include "verify/check/observation.h"

#include "base/array.h"
#include "base/box.h"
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

/* `limits` has the box, and what ends the scan or receives its misses. */
static blitref_status scan_at(blitref_tick_cache *ticks, const blitref_observed *frame, double t,
                              const blitref_scan *limits, blitref_tally *tally) {
    blitref_checker *checker = ticks->checker;
    blitref_scan scan;
    BLITREF_TRY(ticks->status);
    BLITREF_TRY(blitref_checker_scan(checker, frame, &scan, ticks->err));
    BLITREF_TRY(blitref_checker_set(checker, t, ticks->causes, ticks->cause_count, false, ticks->err));
    scan.box = limits->box;
    scan.wrong_limit = limits->wrong_limit;
    scan.misses = limits->misses;
    return blitref_scan_run(&checker->scanner, &scan, tally, ticks->err);
}

/* A time between ticks is known only nearly, and a hair can round an alpha the other way. */
static blitref_observed pixels_at(const blitref_observation *frame, double t) {
    return (blitref_observed){frame->screen, t != floor(t)};
}

static blitref_fit_level check_pixels(blitref_tick_cache *ticks, const blitref_observation *frame, double t) {
    const int64_t outliers = ticks->checker->scope.outliers;
    const blitref_observed observed = pixels_at(frame, t);
    const blitref_scan limits = {.box = blitref_image_box(&frame->screen), .wrong_limit = outliers + 1};
    blitref_tally tally = {0};
    ticks->status = scan_at(ticks, &observed, t, &limits, &tally);
    return tally.wrong > outliers ? BLITREF_FAILS : tally.inexact ? BLITREF_PASSES : BLITREF_IS_EXACT;
}

/* Keeps the misses that `other` has too, and gives their number. */
static int64_t keep_common(uint8_t *misses, const uint8_t *other, int32_t width, blitref_box box) {
    int64_t count = 0;
    for (ptrdiff_t y = box.y; y < box.y + box.height; y++)
        for (ptrdiff_t i = y * width + box.x; i < y * width + box.x + box.width; i++)
            count += misses[i] = misses[i] && other[i];
    return count;
}

bool blitref_passes_around(blitref_tick_cache *ticks, const blitref_observation *frame, double t) {
    static const double hairs[] = {1.0 / 512, -1.0 / 512, 1.0 / 128, -1.0 / 128, 1.0 / 32, -1.0 / 32};
    const blitref_box whole = blitref_image_box(&frame->screen);
    const int64_t pixels = blitref_box_area(whole), outliers = ticks->checker->scope.outliers;
    uint8_t *misses = calloc(2, (size_t)pixels + 1);
    if (!misses) {
        ticks->status = blitref_fail_memory(ticks->err);
        return false;
    }
    blitref_observed observed = pixels_at(frame, t);
    blitref_tally first = {0}, other = {0};
    ticks->status = scan_at(ticks, &observed, t, &(blitref_scan){.box = whole, .misses = misses}, &first);
    int64_t wrong = first.wrong;
    for (size_t i = 0; i < BLITREF_COUNT(hairs) && wrong > outliers; i++) {
        const double near = fmax(t + hairs[i], 0);
        observed = pixels_at(frame, near);
        ticks->status = scan_at(ticks, &observed, near,
                                &(blitref_scan){.box = first.box, .misses = misses + pixels}, &other);
        wrong = keep_common(misses, misses + pixels, whole.width, first.box);
    }
    free(misses);
    return wrong <= outliers;
}

/* The drawing's thumbnail settles most frames. Where it does not, a GPU may have taken the other side of an
 * edge, which only the bounds know. */
static blitref_fit_level check_thumbnail(blitref_tick_cache *ticks, blitref_measured_frame *frame, double t) {
    const uint8_t *drawn = blitref_time_thumbnail(ticks, t);
    const int64_t strays = blitref_strays_allowed(frame), cell = BLITREF_CELL * BLITREF_CELL;
    if (blitref_misfit_of(frame, drawn, strays).beyond <= strays)
        return BLITREF_PASSES;
    const int64_t outliers = ticks->checker->scope.outliers;
    /* The loss answers for the frame, whose own pixels are not read. */
    const blitref_observed observed = {ticks->player.frame, .loss = blitref_loss_of(frame)};
    blitref_tally tally = {0};
    const blitref_scan limits = {.box = blitref_misfit_box(frame, drawn),
                                 .wrong_limit = outliers + cell * strays + 1};
    ticks->status = scan_at(ticks, &observed, t, &limits, &tally);
    /* The product bounds the sum of the misses from above. */
    const double beyond = sqrt((double)tally.wrong * (double)tally.squared) / (double)cell;
    return tally.wrong <= outliers || beyond <= (double)strays ? BLITREF_PASSES : BLITREF_FAILS;
}

blitref_fit_level blitref_check_observation(blitref_tick_cache *ticks, blitref_observation *frame, double t) {
    return frame->lossless ? check_pixels(ticks, frame, t) : check_thumbnail(ticks, &frame->measured, t);
}
