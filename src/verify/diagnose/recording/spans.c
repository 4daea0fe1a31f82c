#include "verify/diagnose/recording/spans.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

blitref_frame_span blitref_wrong_span(const blitref_timed_frames *track) {
    blitref_frame_span span = {0, track->count - 1};
    while (span.first < span.last && !track->frames[span.first].wrong)
        span.first++;
    while (span.first < span.last && !track->frames[span.last].wrong)
        span.last--;
    return span;
}

/* `plain` is an image of the canvas's size, to work in. */
static bool changes_pixels(blitref_tick_cache *ticks, const blitref_cause *causes, size_t count, double t,
                           const blitref_image *plain) {
    blitref_tick_cache_assume(ticks, NULL, 0);
    blitref_image_convert(plain, blitref_draw_time(ticks, fmax(t, 0)));
    blitref_tick_cache_assume(ticks, causes, count);
    return memcmp(plain->pixels, blitref_draw_time(ticks, fmax(t, 0))->pixels,
                  4 * (size_t)plain->width * (size_t)plain->height) != 0;
}

/* A frame that was not kept takes the clock of the last that was. `wrong` receives whether each is wrong
 * without the causes: as before, or because it passed only at another time. */
static void retime(const blitref_first_pass *pass, const blitref_recording_explanation *explanation,
                   size_t groups, const blitref_image *plain, bool *wrong) {
    const blitref_timed_frames *track = pass->track, *tried = &explanation->trial.track;
    for (int64_t i = 0, k = 0; i < track->count; i++) {
        k += k + 1 < tried->count && pass->kept.items[k + 1]->index <= i;
        const int64_t kept = pass->kept.items[k]->index;
        const blitref_recorded_frame before = track->frames[i];
        blitref_recorded_frame *frame = &track->frames[i];
        *frame = tried->frames[k];
        frame->seconds = before.seconds;
        frame->error = before.error;
        frame->t += blitref_elapsed(track, i) - blitref_elapsed(track, kept);
        frame->foreign = frame->wrong = frame->outside;
        const bool moved = frame->t < before.t - before.earlier || frame->t >= before.t + before.later + 1;
        wrong[i] = before.wrong || before.outside || (pass->reading->strained && before.strained) ||
                   (moved && changes_pixels(pass->ticks, explanation->causes.items, groups, frame->t, plain));
    }
}

static blitref_frame_span span_of(const blitref_first_pass *pass, const blitref_cause *cause,
                                  const blitref_image *plain) {
    const blitref_recorded_frame *frames = pass->track->frames;
    blitref_frame_span span = blitref_wrong_span(pass->track);
    while (span.first < span.last &&
           !(frames[span.first].wrong && changes_pixels(pass->ticks, cause, 1, frames[span.first].t, plain)))
        span.first++;
    while (span.first < span.last &&
           !(frames[span.last].wrong && changes_pixels(pass->ticks, cause, 1, frames[span.last].t, plain)))
        span.last--;
    return span;
}

static blitref_status adopt(const blitref_first_pass *pass, const blitref_recording_explanation *explanation,
                            blitref_timing_reading *reading, blitref_frame_span *spans,
                            const blitref_image *plain, bool *wrong) {
    const blitref_causes *causes = &explanation->causes;
    size_t groups = 0;
    while (groups < causes->count && causes->items[groups].group == (int32_t)groups)
        groups++;
    retime(pass, explanation, groups, plain, wrong);
    blitref_tick_cache_assume(pass->ticks, causes->items, groups);
    BLITREF_TRY(blitref_read_timing(pass->ticks, pass->track, reading));
    reading->wrong_frames = 0;
    for (int64_t i = 0; i < pass->track->count; i++) {
        blitref_recorded_frame *frame = &pass->track->frames[i];
        frame->wrong = wrong[i] && !frame->outside;
        reading->wrong_frames += frame->wrong;
    }
    for (size_t i = 0; i < causes->count; i++)
        spans[i] = i < groups ? span_of(pass, &causes->items[i], plain) : spans[causes->items[i].group];
    blitref_tick_cache_assume(pass->ticks, NULL, 0);
    return pass->ticks->status;
}

blitref_status blitref_adopt_explanation(const blitref_first_pass *pass,
                                         const blitref_recording_explanation *explanation,
                                         blitref_timing_reading *reading, blitref_frame_span *spans) {
    const blitref_tick_cache *ticks = pass->ticks;
    blitref_image plain;
    BLITREF_TRY(
        blitref_image_create(ticks->layout->width, ticks->layout->height, BLITREF_RGBA, &plain, ticks->err));
    bool *wrong = calloc((size_t)pass->track->count, sizeof *wrong);
    const blitref_status status =
        wrong ? adopt(pass, explanation, reading, spans, &plain, wrong) : blitref_fail_memory(ticks->err);
    free(wrong);
    blitref_image_free(&plain);
    return status;
}
