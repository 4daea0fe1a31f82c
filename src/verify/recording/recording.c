#include "verify/recording/recording.h"

#include "base/engine.h"
#include "formats/source/source.h"
#include "verify/compare/scope.h"
#include "verify/recording/follow.h"
#include "verify/recording/judge/blame.h"
#include "verify/recording/judge/blind.h"
#include "verify/recording/judge/timing.h"

#include <stdlib.h>

static const char *const not_placed = "It cannot be placed on the timeline: its frames are not this scene's, "
                                      "and do not move as the scene does. "
                                      "Check that it shows this screen.";
static const char *const only_a_hold = "It shows only a hold, which says nothing about timing. Record a span "
                                       "in which the scene moves, or verify one frame as a still.";
static const char *const partly_unknown =
    "The reference could not draw part of the screen; the caveats say what would settle it.";
static const char *const silenced =
    "The options hide every instance of a declared feature; narrow the tolerance, the outliers or the mask.";

static blitref_status prepare(blitref_review *review, blitref_error *err) {
    blitref_recording_options *options = &review->options;
    const blitref_scene_desc desc = blitref_scene_describe(review->scene);
    if (desc.length > BLITREF_MAX_RECORDED_TICKS)
        return blitref_fail(err, BLITREF_ERR_LIMIT,
                            "a recording can be placed in a scene of at most %d ticks",
                            BLITREF_MAX_RECORDED_TICKS);
    BLITREF_TRY(blitref_engine_resolve(&(blitref_engine){options->engine.cpu, options->engine.threads},
                                       &options->engine, err));
    BLITREF_TRY(blitref_tracker_open(&review->tracker, review->scene, &options->engine, err));
    blitref_scope scope;
    BLITREF_TRY(blitref_scope_create(&options->compare, desc.width, desc.height, &scope, err));
    const bool partial = scope.pixels < (int64_t)desc.width * desc.height;
    review->ignore = partial ? malloc((size_t)desc.width * (size_t)desc.height) : NULL;
    for (int32_t y = 0; review->ignore && y < desc.height; y++)
        for (int32_t x = 0; x < desc.width; x++)
            review->ignore[y * desc.width + x] = !blitref_scope_sees(&scope, x, y);
    blitref_scope_free(&scope);
    if (partial && !review->ignore)
        return blitref_fail_memory(err);
    review->tracker.loss.ignore = review->ignore;
    review->tracker.loss.tolerance = options->compare.tolerance;
    const blitref_verify_options checks = {
        .exact = options->exact, .compare = options->compare, .engine = options->engine};
    return blitref_checker_create(review->scene, &checks, &review->tracker.checker, err);
}

/* Whether the samples change where and as the scene does, whatever else is wrong with them. */
static blitref_status moves_alike(blitref_review *review, bool *alike, blitref_error *err) {
    blitref_tracker *tracker = &review->tracker;
    int64_t apart = 0, moved = 0;
    for (size_t i = 0; i < review->samples.count; i++) {
        const blitref_kept *const *kept = &review->samples.all[i];
        BLITREF_TRY(blitref_sample_frame(&tracker->frame_probe, &tracker->probe.image, 1, err));
        BLITREF_TRY(blitref_view_paint(&tracker->probe, kept[0]->shown, NULL, err));
        for (size_t at = 0; i > 0 && at < 4 * (size_t)(kept[0]->probe.width * kept[0]->probe.height); at++) {
            const int seen = kept[0]->probe.pixels[at] - kept[-1]->probe.pixels[at];
            const int drawn = tracker->probe.image.pixels[at] - tracker->frame_probe.pixels[at];
            apart += (seen - drawn) * (seen - drawn);
            moved += seen * seen + drawn * drawn;
        }
    }
    *alike = 10 * apart < 6 * moved;
    return BLITREF_OK;
}

static void use_one_clock(blitref_review *review, double offset) {
    blitref_recording *result = review->result;
    result->steady = true;
    result->timing.offset = offset;
    result->timing.rate = review->tracker.desc.rate;
    result->timing.speed = 1;
    result->timing.wrong_holds = 0;
    blitref_forget_slips(result);
}

static blitref_status blame(blitref_review *review, const blitref_clock_reading *reading,
                            const blitref_law_found *law, blitref_stills_found *stills, blitref_error *err) {
    blitref_recording *result = review->result;
    const bool named = stills->causes.count > 0 && stills->causes.items[0].kind != BLITREF_CAUSE_UNEXPLAINED;
    if (law->complete ||
        (law->found && !stills->complete && law->explained >= (review->tracker.lossy ? 0.5 : 0.8))) {
        use_one_clock(review, law->offset);
        return blitref_blame_law(review, law, err);
    }
    if (!stills->tried || (!result->wrong_frames && !stills->complete))
        return blitref_blame_clock(review, reading, err);
    bool placed =
        stills->complete || (named && stills->causes.items[0].explained >= 0.8) ||
        2 * result->wrong_frames < result->frame_count - result->timing.leading - result->timing.trailing;
    if (!placed)
        BLITREF_TRY(moves_alike(review, &placed, err));
    if (!placed) {
        result->doubt = not_placed;
        return BLITREF_OK;
    }
    const bool misled = reading->wrong_speed && !reading->straight && named;
    if (!isnan(stills->offset) || misled)
        use_one_clock(review, isnan(stills->offset) ? round(reading->usual_offset) : stills->offset);
    BLITREF_TRY(blitref_blame_stills(review, stills, err));
    /* Wrong pictures may have misled the tracker, but not into a straight line or into seeing no change. */
    blitref_clock_reading trusted = *reading;
    trusted.fault_ticks = 0;
    return result->steady ? BLITREF_OK : blitref_blame_clock(review, &trusted, err);
}

static blitref_status judge(blitref_review *review, blitref_error *err) {
    blitref_recording *result = review->result;
    const blitref_tracker *tracker = &review->tracker;
    blitref_clock_reading reading;
    BLITREF_TRY(blitref_measure_clock(review, &reading, err));
    blitref_law_found law = {.offset = NAN};
    if (reading.first_change >= 0 && !reading.straight &&
        (result->wrong_frames || reading.uneven || tracker->lossy))
        BLITREF_TRY(blitref_find_law(review, &reading, &law, err));
    blitref_stills_found stills = {.offset = NAN};
    blitref_status status = BLITREF_OK;
    /* At a wrong speed every frame's time must be guessed, and a few guesses go wrong. */
    const bool wrong_pictures =
        result->wrong_frames > (reading.wrong_speed ? result->timing.states_shown / 8 : 0);
    if (!law.complete && (wrong_pictures || (reading.fault_ticks != 0 && !reading.straight)))
        status = blitref_find_stills(review, &reading, law.offset, &stills, err);
    if (status == BLITREF_OK)
        status = blame(review, &reading, &law, &stills, err);
    blitref_causes_free(&stills.causes);
    BLITREF_TRY(status);

    blitref_note_coverage(review, &reading);
    result->exact = tracker->exact && !result->wrong_frames;
    const blitref_video_loss usual = {.quantizer = review->quantizer};
    result->allowance = tracker->lossy ? round(10 * blitref_loss_allowance(&usual)) / 10 : 0;
    const double first = floor(result->first_tick);
    const blitref_frames covered = {first, (int64_t)(ceil(result->last_tick) - first) + 1};
    BLITREF_TRY(blitref_scene_caveats(review->scene, covered, NULL, &result->caveats, err));
    if (!result->causes.count && !result->doubt)
        BLITREF_TRY(blitref_find_recording_blind_spots(review, err));
    if (result->caveats.undetermined)
        result->doubt = partly_unknown;
    else if (!result->causes.count && !result->doubt)
        result->doubt = reading.first_change < 0       ? only_a_hold
                        : result->blind_spots.silenced ? silenced
                                                       : NULL;
    result->verdict = result->doubt          ? BLITREF_UNDETERMINED
                      : result->causes.count ? BLITREF_DIFFERS
                                             : BLITREF_MATCH;
    return BLITREF_OK;
}

static blitref_status read_through(blitref_review *review, blitref_source *source, blitref_error *err) {
    BLITREF_TRY(prepare(review, err));
    return blitref_follow(review, source, err);
}

static void close_review(blitref_review *review) {
    blitref_kept_frames_free(&review->samples);
    blitref_checker_free(review->tracker.checker);
    blitref_tracker_close(&review->tracker);
    free(review->ignore);
}

static double total_error(const blitref_recording *recording) {
    double sum = 0;
    for (int64_t i = 0; i < recording->frame_count; i++)
        sum += recording->frames[i].error;
    return sum;
}

/* ffmpeg writes an untagged stream by BT.601, and other encoders by BT.709. */
static bool doubts_matrix(const blitref_recording *recording) {
    for (int64_t i = 0; recording->source.matrix_assumed && i < recording->frame_count; i++)
        if (recording->frames[i].wrong)
            return true;
    return false;
}

blitref_status blitref_review_recording(const blitref_scene *scene, blitref_source *source,
                                        const blitref_recording_options *options,
                                        const blitref_frame_watcher *watcher, blitref_recording *recording,
                                        blitref_error *err) {
    blitref_recording results[2] = {0};
    blitref_review reviews[2];
    for (int i = 0; i < 2; i++)
        reviews[i] = (blitref_review){scene, options ? *options : (blitref_recording_options){0},
                                      watcher ? *watcher : (blitref_frame_watcher){0}, &results[i]};
    blitref_status status = read_through(&reviews[0], source, err);
    /* Only the reading that fits better is judged: no cause would explain the other, and seeking one is slow.
     */
    int chosen = 0;
    if (status == BLITREF_OK && !watcher && doubts_matrix(&results[0]) &&
        blitref_source_restart(source, 709)) {
        status = read_through(&reviews[1], source, err);
        chosen = total_error(&results[1]) < total_error(&results[0]);
    }
    close_review(&reviews[!chosen]);
    blitref_recording_free(&results[!chosen]);
    if (status == BLITREF_OK)
        status = judge(&reviews[chosen], err);
    close_review(&reviews[chosen]);
    *recording = results[chosen];
    if (status != BLITREF_OK)
        blitref_recording_free(recording);
    return status;
}

blitref_status blitref_verify_recording(const blitref_scene *scene, blitref_source *source,
                                        const blitref_recording_options *options,
                                        blitref_recording *recording, blitref_error *err) {
    return blitref_review_recording(scene, source, options, NULL, recording, err);
}
