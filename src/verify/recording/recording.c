#include "base/array.h"
#include "base/engine.h"
#include "formats/source/source.h"
#include "verify/recording/inquiry.h"
#include "verify/scope.h"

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

static blitref_status prepare(blitref_inquiry *inquiry, blitref_error *err) {
    blitref_recording_options *options = &inquiry->options;
    const blitref_scene_desc desc = blitref_scene_describe(inquiry->scene);
    if (desc.length > BLITREF_MAX_RECORDED_TICKS)
        return blitref_fail(err, BLITREF_ERR_LIMIT,
                            "a recording can be placed in a scene of at most %d ticks",
                            BLITREF_MAX_RECORDED_TICKS);
    BLITREF_TRY(blitref_engine_resolve(&(blitref_engine){options->engine.cpu, options->engine.threads},
                                       &options->engine, err));
    BLITREF_TRY(blitref_tracker_open(&inquiry->tracker, inquiry->scene, &options->engine, err));
    blitref_scope scope;
    BLITREF_TRY(blitref_scope_create(&options->compare, desc.width, desc.height, &scope, err));
    const bool partial = scope.pixels < (int64_t)desc.width * desc.height;
    inquiry->ignore = partial ? malloc((size_t)desc.width * (size_t)desc.height) : NULL;
    for (int32_t y = 0; inquiry->ignore && y < desc.height; y++)
        for (int32_t x = 0; x < desc.width; x++)
            inquiry->ignore[y * desc.width + x] = !blitref_scope_sees(&scope, x, y);
    blitref_scope_free(&scope);
    if (partial && !inquiry->ignore)
        return blitref_fail_memory(err);
    inquiry->tracker.loss.ignore = inquiry->ignore;
    inquiry->tracker.loss.tolerance = options->compare.tolerance;
    const blitref_verify_options checks = {
        .exact = options->exact, .compare = options->compare, .engine = options->engine};
    return blitref_checker_create(inquiry->scene, &checks, &inquiry->tracker.checker, err);
}

blitref_status blitref_inquiry_blame(blitref_inquiry *inquiry, blitref_cause cause, blitref_frame_span span,
                                     blitref_error *err) {
    blitref_recording *result = inquiry->result;
    const size_t count = result->causes.count;
    size_t causes = count, spans = count;
    if (!cause.sentence || BLITREF_RESERVE(result->causes.items, causes, count + 1, err) != BLITREF_OK ||
        BLITREF_RESERVE(result->spans, spans, count + 1, err) != BLITREF_OK) {
        free(cause.sentence);
        return blitref_fail_memory(err);
    }
    for (size_t i = 0; i < count; i++)
        cause.group = blitref_max(cause.group, result->causes.items[i].group + 1);
    cause.box = blitref_image_box(&inquiry->tracker.whole.image);
    result->causes.items[count] = cause;
    result->spans[result->causes.count++] = span;
    return BLITREF_OK;
}

/* Whether the samples change where and as the scene does, whatever else is wrong with them. */
static blitref_status moves_alike(blitref_inquiry *inquiry, bool *alike, blitref_error *err) {
    blitref_tracker *tracker = &inquiry->tracker;
    int64_t apart = 0, moved = 0;
    for (size_t i = 0; i < inquiry->samples.count; i++) {
        const blitref_kept *const *kept = &inquiry->samples.all[i];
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

static void use_one_clock(blitref_inquiry *inquiry, double offset) {
    blitref_recording *result = inquiry->result;
    result->steady = true;
    result->timing.offset = offset;
    result->timing.rate = inquiry->tracker.desc.rate;
    result->timing.speed = 1;
    result->timing.wrong_holds = 0;
    blitref_forget_slips(result);
}

static blitref_status blame(blitref_inquiry *inquiry, const blitref_clock_reading *reading,
                            const blitref_law_found *law, blitref_stills_found *stills, blitref_error *err) {
    blitref_recording *result = inquiry->result;
    const bool named = stills->causes.count > 0 && stills->causes.items[0].kind != BLITREF_CAUSE_UNEXPLAINED;
    if (law->complete ||
        (law->found && !stills->complete && law->explained >= (inquiry->tracker.lossy ? 0.5 : 0.8))) {
        use_one_clock(inquiry, law->offset);
        return blitref_blame_law(inquiry, law, err);
    }
    if (!stills->tried || (!result->wrong_frames && !stills->complete))
        return blitref_blame_clock(inquiry, reading, err);
    bool placed =
        stills->complete || (named && stills->causes.items[0].explained >= 0.8) ||
        2 * result->wrong_frames < result->frame_count - result->timing.leading - result->timing.trailing;
    if (!placed)
        BLITREF_TRY(moves_alike(inquiry, &placed, err));
    if (!placed) {
        result->doubt = not_placed;
        return BLITREF_OK;
    }
    const bool misled = reading->wrong_speed && !reading->straight && named;
    if (!isnan(stills->offset) || misled)
        use_one_clock(inquiry, isnan(stills->offset) ? round(reading->usual_offset) : stills->offset);
    BLITREF_TRY(blitref_blame_stills(inquiry, stills, err));
    /* Wrong pictures may have misled the tracker, but not into a straight line or into seeing no change. */
    blitref_clock_reading trusted = *reading;
    trusted.fault_ticks = 0;
    return result->steady ? BLITREF_OK : blitref_blame_clock(inquiry, &trusted, err);
}

static blitref_status judge(blitref_inquiry *inquiry, blitref_error *err) {
    blitref_recording *result = inquiry->result;
    const blitref_tracker *tracker = &inquiry->tracker;
    blitref_clock_reading reading;
    BLITREF_TRY(blitref_measure_clock(inquiry, &reading, err));
    blitref_law_found law = {.offset = NAN};
    if (reading.first_change >= 0 && !reading.straight &&
        (result->wrong_frames || reading.uneven || tracker->lossy))
        BLITREF_TRY(blitref_find_law(inquiry, &reading, &law, err));
    blitref_stills_found stills = {.offset = NAN};
    blitref_status status = BLITREF_OK;
    /* At a wrong speed every frame's time must be guessed, and a few guesses go wrong. */
    const bool wrong_pictures =
        result->wrong_frames > (reading.wrong_speed ? result->timing.states_shown / 8 : 0);
    if (!law.complete && (wrong_pictures || (reading.fault_ticks != 0 && !reading.straight)))
        status = blitref_find_stills(inquiry, &reading, law.offset, &stills, err);
    if (status == BLITREF_OK)
        status = blame(inquiry, &reading, &law, &stills, err);
    blitref_causes_free(&stills.causes);
    BLITREF_TRY(status);

    blitref_note_coverage(inquiry, &reading);
    result->exact = tracker->exact && !result->wrong_frames;
    const blitref_video_loss usual = {.quantizer = inquiry->quantizer};
    result->allowance = tracker->lossy ? round(10 * blitref_loss_allowance(&usual)) / 10 : 0;
    const double first = floor(result->first_tick);
    const blitref_frames covered = {first, (int64_t)(ceil(result->last_tick) - first) + 1};
    BLITREF_TRY(blitref_scene_caveats(inquiry->scene, covered, NULL, &result->caveats, err));
    if (!result->causes.count && !result->doubt)
        BLITREF_TRY(blitref_find_recording_blind_spots(inquiry, err));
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

static blitref_status read_through(blitref_inquiry *inquiry, blitref_source *source, blitref_error *err) {
    BLITREF_TRY(prepare(inquiry, err));
    return blitref_follow(inquiry, source, err);
}

static void close_inquiry(blitref_inquiry *inquiry) {
    blitref_samples_free(&inquiry->samples);
    blitref_checker_free(inquiry->tracker.checker);
    blitref_tracker_close(&inquiry->tracker);
    free(inquiry->ignore);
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

blitref_status blitref_inquire(const blitref_scene *scene, blitref_source *source,
                               const blitref_recording_options *options, const blitref_frame_watcher *watcher,
                               blitref_recording *recording, blitref_error *err) {
    blitref_recording results[2] = {0};
    blitref_inquiry inquiries[2];
    for (int i = 0; i < 2; i++)
        inquiries[i] = (blitref_inquiry){scene, options ? *options : (blitref_recording_options){0},
                                         watcher ? *watcher : (blitref_frame_watcher){0}, &results[i]};
    blitref_status status = read_through(&inquiries[0], source, err);
    /* Only the reading that fits better is judged: no cause would explain the other, and seeking one is slow.
     */
    int chosen = 0;
    if (status == BLITREF_OK && !watcher && doubts_matrix(&results[0]) &&
        blitref_source_restart(source, 709)) {
        status = read_through(&inquiries[1], source, err);
        chosen = total_error(&results[1]) < total_error(&results[0]);
    }
    close_inquiry(&inquiries[!chosen]);
    blitref_recording_free(&results[!chosen]);
    if (status == BLITREF_OK)
        status = judge(&inquiries[chosen], err);
    close_inquiry(&inquiries[chosen]);
    *recording = results[chosen];
    if (status != BLITREF_OK)
        blitref_recording_free(recording);
    return status;
}

blitref_status blitref_verify_recording(const blitref_scene *scene, blitref_source *source,
                                        const blitref_recording_options *options,
                                        blitref_recording *recording, blitref_error *err) {
    return blitref_inquire(scene, source, options, NULL, recording, err);
}

double blitref_recording_due(const blitref_recording *recording, int64_t frame) {
    const double seconds = recording->frames[frame].seconds - recording->frames[0].seconds;
    return recording->steady
               ? round((recording->timing.offset + recording->timing.rate * seconds) * 1e6) / 1e6
               : recording->frames[frame].t;
}

void blitref_recording_free(blitref_recording *recording) {
    if (!recording)
        return;
    free(recording->frames);
    free(recording->spans);
    free(recording->readings.items);
    blitref_causes_free(&recording->causes);
    blitref_blind_spots_free(&recording->blind_spots);
    blitref_caveats_free(&recording->caveats);
    *recording = (blitref_recording){0};
}
