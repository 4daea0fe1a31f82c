#include "verify/recording/track/kept.h"

#include <stdlib.h>

enum { LONG_STALL = 8 };

static blitref_status keep(blitref_kept *kept, const blitref_tracker *tracker, int64_t frame, bool whole,
                           blitref_error *err) {
    kept->frame = frame;
    kept->shown = tracker->shown;
    kept->quantizer = tracker->loss.quantizer;
    BLITREF_TRY(blitref_sample_frame(&kept->probe, &tracker->frame_probe, 1, err));
    return whole ? blitref_sample_frame(&kept->whole, &tracker->frame, 1, err) : BLITREF_OK;
}

/* A full pool lets every other frame go, and takes half as many from then on. */
static blitref_status offer(blitref_pool *pool, const blitref_tracker *tracker, int64_t frame, bool whole,
                            blitref_error *err) {
    if (pool->offered++ % ((int64_t)1 << pool->halvings))
        return BLITREF_OK;
    if (pool->count == (whole ? BLITREF_WHOLE_POOL : BLITREF_POOL)) {
        pool->count /= 2;
        pool->halvings++;
        for (size_t i = 1; i < pool->count; i++) {
            const blitref_kept freed = pool->items[i];
            pool->items[i] = pool->items[2 * i];
            pool->items[2 * i] = freed;
        }
    }
    return keep(&pool->items[pool->count++], tracker, frame, whole, err);
}

blitref_status blitref_kept_frames_offer(blitref_kept_frames *samples, const blitref_tracker *tracker,
                                         int64_t frame, bool slipped, blitref_error *err) {
    const blitref_recorded_frame *last = &tracker->last;
    samples->stalled = last->repeated ? samples->stalled + 1 : 0;
    if (samples->opening.count < BLITREF_POOL / 2 && (last->changed || frame == 0))
        BLITREF_TRY(offer(&samples->opening, tracker, frame, false, err));
    if (last->changed || last->repeated)
        BLITREF_TRY(offer(&samples->moving, tracker, frame, false, err));
    if (slipped || (last->wrong && last->changed))
        BLITREF_TRY(offer(&samples->troubled, tracker, frame, false, err));
    /* Clocks seldom run backwards, but a fade that is drawn too faint seems to. */
    const bool backwards = tracker->lossy && frame > 0 && tracker->shown < samples->last_shown - 0.5;
    samples->last_shown = tracker->shown;
    if (last->wrong || samples->stalled >= LONG_STALL || backwards)
        BLITREF_TRY(offer(&samples->whole, tracker, frame, true, err));
    if (!last->wrong || last->blank || last->error <= samples->worst_error * 1.1f)
        return BLITREF_OK;
    samples->worst_error = last->error;
    return keep(&samples->worst, tracker, frame, true, err);
}

static void gather(blitref_kept_frames *samples, const blitref_recording *recording,
                   const blitref_kept *items, size_t count) {
    for (const blitref_kept *kept = items; kept < items + count; kept++) {
        size_t at = 0;
        while (at < samples->count && samples->all[at]->frame < kept->frame)
            at++;
        if (recording->frames[kept->frame].outside ||
            (at < samples->count && samples->all[at]->frame == kept->frame))
            continue;
        for (size_t i = samples->count++; i > at; i--)
            samples->all[i] = samples->all[i - 1];
        samples->all[at] = kept;
    }
}

void blitref_kept_frames_gather(blitref_kept_frames *samples, const blitref_recording *recording) {
    samples->count = 0;
    gather(samples, recording, &samples->worst, samples->worst.whole.pixels != NULL);
    const blitref_pool *pools[] = {&samples->whole, &samples->troubled, &samples->moving, &samples->opening};
    for (size_t i = 0; i < BLITREF_COUNT(pools); i++)
        gather(samples, recording, pools[i]->items, pools[i]->count);
}

static void release(blitref_kept *kept) {
    blitref_image_free(&kept->probe);
    blitref_image_free(&kept->whole);
}

void blitref_kept_frames_free(blitref_kept_frames *samples) {
    blitref_pool *pools[] = {&samples->whole, &samples->troubled, &samples->moving, &samples->opening};
    for (size_t i = 0; i < BLITREF_COUNT(pools); i++)
        for (size_t item = 0; item < BLITREF_POOL; item++)
            release(&pools[i]->items[item]);
    release(&samples->worst);
}
