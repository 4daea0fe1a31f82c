#include "verify/recording/track/guess.h"

#include <math.h>
#include <stdlib.h>

enum { CREDIT_A_FRAME = 16, LONGEST_BLIP = 2, GPU_NOISE = 2 };

blitref_status blitref_tracker_open(blitref_tracker *tracker, const blitref_scene *scene,
                                    const blitref_engine *engine, blitref_error *err) {
    const blitref_scene_desc desc = blitref_scene_describe(scene);
    *tracker = (blitref_tracker){desc, .exact = true, .stride = 1, .credit = 4 * desc.length};
    tracker->loss.frame = &tracker->frame;
    tracker->row_misfits = calloc((size_t)desc.height, sizeof *tracker->row_misfits);
    if (!tracker->row_misfits)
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
    free(tracker->row_misfits);
}

/* An encoder may let a frame or two stray twice as far as it usually does. A port's mistake lasts. */
static blitref_status excuse_blip(blitref_tracker *k, blitref_guess best, bool *passed, blitref_error *err) {
    k->strays = *passed ? 0 : k->strays + 1;
    if (*passed || k->strays > LONGEST_BLIP)
        return BLITREF_OK;
    k->failed_at = NAN;
    const int32_t tolerance = k->loss.tolerance;
    k->loss.tolerance = (int32_t)blitref_loss_allowance(&k->loss);
    const blitref_status status = blitref_guess_check(k, best, passed, err);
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
    blitref_guess a = {.t = one}, b = {.t = other};
    BLITREF_TRY(blitref_guess_weigh(k, &a, err));
    BLITREF_TRY(blitref_guess_weigh(k, &b, err));
    *result = a.cost == b.cost;
    return BLITREF_OK;
}

static blitref_status classify(blitref_tracker *k, blitref_guess best, bool same,
                               blitref_recorded_frame *frame, blitref_error *err) {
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

void blitref_tracker_exchange(blitref_tracker *tracker, blitref_image *image) {
    const blitref_image last = tracker->frame;
    tracker->frame = *image;
    *image = last;
}

blitref_status blitref_track(blitref_tracker *tracker, bool same, double hint, blitref_recorded_frame *frame,
                             blitref_error *err) {
    if (!same) {
        BLITREF_TRY(blitref_sample_frame(&tracker->frame_probe, &tracker->frame, tracker->probe.pitch, err));
        tracker->stale_rows = blitref_image_box(&tracker->frame);
        tracker->weighings.count = 0;
        tracker->noise =
            tracker->lossy ? (uint8_t)fmin(blitref_loss_allowance(&tracker->loss), UINT8_MAX) : GPU_NOISE;
    }
    tracker->failed_at = tracker->passed.t = NAN;
    blitref_guess best;
    bool passed = false;
    BLITREF_TRY(blitref_guess_locate(tracker, frame->seconds, hint, same, &best, &passed, err));
    if (tracker->lossy && tracker->loss.quantizer > 0 && !same)
        BLITREF_TRY(excuse_blip(tracker, best, &passed, err));
    frame->t = best.clock;
    frame->error = same ? tracker->last.error : 0;
    if (!same && best.cost > 0) {
        blitref_misfit misfit;
        BLITREF_TRY(blitref_guess_misfit(tracker, best.t, &misfit, err));
        frame->error = (float)((double)misfit.apart / (3.0 * tracker->desc.width * tracker->desc.height));
    }
    frame->wrong = !passed;
    frame->blank = !passed && is_blank(&tracker->frame_probe);
    if (tracker->started)
        BLITREF_TRY(classify(tracker, best, same, frame, err));
    tracker->started = true;
    tracker->exact &= best.cost == 0 || !passed;
    tracker->last = *frame;
    tracker->in_step = frame->repeated ? tracker->in_step : *frame;
    tracker->shown = best.t;
    tracker->cost = best.cost;
    tracker->lost = passed ? 0 : tracker->lost + !same;
    tracker->credit += CREDIT_A_FRAME;
    return BLITREF_OK;
}
