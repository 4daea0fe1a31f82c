/* A recording, from its frames to the verdict. */
#include "verify/result/recording.h"

#include "base/array.h"
#include "base/engine.h"
#include "formats/source/source.h"
#include "scene/scene.h"
#include "verify/coverage/recording.h"
#include "verify/diagnose/recording/spans.h"
#include "verify/result/framing_causes.h"
#include "verify/result/picture_pair.h"
#include "verify/result/timing_causes.h"
#include "verify/thresholds.h"

#include <math.h>
#include <stdlib.h>

static const char not_placed[] =
    "It cannot be placed on the timeline: most of its frames are not this scene's. "
    "Check that it shows this screen.";
static const char hidden_by_loss[] =
    "Some frames differ from the scene by a little more than the encoder's measured loss, which may be the "
    "encoder's doing. Record at a higher quality.";
static const char cut_off[] = "The file is cut off or damaged. The frames that it has are right.";
static const char only_a_hold[] =
    "It shows only a hold, which says nothing about timing. Record a span in which "
    "the scene moves, or verify one frame as a still.";
static const char too_little[] =
    "It shows under half of the scene's changes of picture. Record more of it, or "
    "name the span that is meant with --ticks.";
static const char opening_hidden[] = "Its first frames show something else while, by its clock, the scene "
                                     "has long begun. If the port does not skip "
                                     "that opening, name the span that is meant with --ticks.";
static const char end_unseen[] = "Its last frame repeats the one before, where the scene's last picture was "
                                 "due. The port may never show that, or "
                                 "the recorder may have missed it; record a little longer.";
static const char speed_in_doubt[] =
    "It gains or loses so much time that the port may run at another speed, but it is too short to tell that "
    "from a recorder's slips. Record for longer.";
static const char partly_unknown[] =
    "The reference could not draw part of the screen; the caveats say what would settle it.";
static const char silenced[] =
    "The options hide every instance of a declared feature; narrow the tolerance, the outliers or the mask.";

typedef struct judge {
    const blitref_scene *scene;
    const blitref_recording_options *options;
    blitref_followed *followed;
    blitref_timing_reading reading;
    bool retimed; /* that is the reading with the causes put in */
    blitref_recording *result;
    blitref_error *err;
} judge;

typedef struct frame_counts {
    int64_t judged, wrong, foreign, blank, decisive;
} frame_counts;

static frame_counts count_frames(const blitref_timed_frames *track) {
    frame_counts counts = {0};
    for (const blitref_recorded_frame *frame = track->frames; frame < track->frames + track->count; frame++) {
        counts.judged += !frame->outside;
        counts.wrong += frame->wrong && !frame->foreign;
        counts.foreign += frame->wrong && frame->foreign;
        counts.blank += frame->wrong && frame->blank;
        counts.decisive += frame->wrong && frame->decisive;
    }
    return counts;
}

/* Wrong frames that no cause accounts for fail the port, unless they may be another screen or the encoder's
 * doing. */
static blitref_status leave_unexplained(judge *j, frame_counts counts) {
    blitref_recording *result = j->result;
    const bool reshaped = result->traits.reshaped && !j->options->capture.resize;
    result->doubt = 2 * counts.foreign > counts.judged ? not_placed
                    : counts.decisive == 0             ? hidden_by_loss
                    : reshaped                         ? blitref_shape_in_doubt
                                                       : NULL;
    if (result->doubt)
        blitref_causes_free(&result->causes);
    bool told = result->doubt != NULL;
    for (size_t i = 0; i < result->causes.count; i++)
        told |= !blitref_cause_is_convention(result->causes.items[i].kind);
    if (told)
        return BLITREF_OK;
    const blitref_cause rest = {
        BLITREF_CAUSE_UNEXPLAINED, .explained = 1, .box = blitref_image_box(&j->followed->ticks.player.frame),
        .sentence = blitref_format("Some frames are wrong in a way that no known cause explains."),
        .hint = "Verify one of those frames as a still."};
    return blitref_add_recording_cause(result, rest, blitref_wrong_span(&j->followed->track), j->err);
}

static blitref_status explain(judge *j, bool *explained) {
    blitref_followed *followed = j->followed;
    blitref_recording *result = j->result;
    const blitref_timing_reading first = j->reading;
    blitref_first_pass pass = {&followed->ticks, &followed->track, &first, followed->traits.scale > 0};
    blitref_list_kept_frames(&followed->kept, &pass.kept);
    blitref_recording_explanation found;
    blitref_status status = blitref_explain_recording(&pass, &followed->kept.worst, &found);
    result->causes = found.causes;
    *explained = found.trial.passes;
    result->doubt = found.in_doubt ? hidden_by_loss : NULL;
    j->retimed = found.trial.track.count > 0;
    if (status == BLITREF_OK && !(result->spans = calloc(found.causes.count + 1, sizeof *result->spans)))
        status = blitref_fail_memory(j->err);
    for (size_t i = 0; status == BLITREF_OK && i < found.causes.count; i++)
        result->spans[i] = blitref_wrong_span(&followed->track);
    if (status == BLITREF_OK && found.trial.passes && found.trial.track.count)
        status = blitref_adopt_explanation(&pass, &found, &j->reading, result->spans);
    free(found.trial.track.frames);
    blitref_tick_cache_assume(&followed->ticks, NULL, 0);
    return status;
}

/* Frames that may be the encoder's doing leave a slip between right ones in no doubt. */
static bool slip_stands_apart(const judge *j, frame_counts counts) {
    const blitref_slip slip = j->reading.fault;
    bool apart = counts.decisive == 0 && slip.kind > BLITREF_SLIP_DRIFT;
    for (int64_t i = slip.span.first; i <= slip.span.last; i++)
        apart &= !j->followed->track.frames[i].wrong;
    return apart;
}

static blitref_status find_causes(judge *j) {
    blitref_recording *result = j->result;
    const blitref_timed_frames *track = &j->followed->track;
    const frame_counts counts = count_frames(track);
    bool explained = false;
    /* Any scene is blank with enough of it missing. */
    if (counts.blank < counts.judged && (blitref_needs_explaining(&j->reading) || j->reading.strained))
        BLITREF_TRY(explain(j, &explained));
    const bool timed = j->retimed || !j->reading.wrong_frames || (!explained && slip_stands_apart(j, counts));
    if (j->reading.wrong_frames && !explained)
        BLITREF_TRY(leave_unexplained(j, counts));
    if (!explained && !timed)
        return BLITREF_OK;
    const bool reshaped = result->traits.reshaped && !j->options->capture.resize;
    if (reshaped && blitref_may_be_cropped(&result->causes)) {
        blitref_causes_free(&result->causes);
        result->doubt = blitref_shape_in_doubt;
        return BLITREF_OK;
    }
    if (reshaped)
        BLITREF_TRY(blitref_add_recording_cause(result, blitref_aspect_cause(j->scene, &result->traits),
                                                j->reading.judged, j->err));
    /* Under a loss a cause fits only nearly, and what it leaves can look like a slip. */
    if (explained && (j->followed->model.encoded || j->followed->model.resampled) && !result->traits.exact)
        j->reading.fault.kind = BLITREF_SLIP_NONE;
    /* The times of wrong frames are guesses. */
    if (timed) {
        result->steady = j->reading.lacks_states;
        BLITREF_TRY(blitref_add_timing_causes(track, &j->reading, &j->followed->ticks, result, j->err));
    }
    result->doubt = result->causes.count ? NULL : result->doubt;
    return BLITREF_OK;
}

static bool hides_the_opening(const judge *j) {
    const blitref_recorded_frame *first = &j->followed->track.frames[j->reading.judged.first];
    const double hiccup = fmax(BLITREF_HICCUP_SECONDS * j->followed->ticks.rate, 2 * j->reading.unit);
    return j->reading.judged.first > 0 && first->t - first->earlier >= hiccup;
}

/* Why a recording in which nothing is wrong is no match. */
static const char *doubt_about(const judge *j, bool frames_named) {
    const blitref_recording *result = j->result;
    /* Frames that were named must be the scene's, for the most part. */
    const blitref_timed_frames *track = &j->followed->track;
    const bool span_named =
        j->options->ticks.count || (frames_named && 2 * count_frames(track).judged >= track->count);
    if (result->source.cut_off)
        return cut_off;
    if (result->blind_spots.silenced)
        return silenced;
    if (!j->reading.moves)
        return only_a_hold;
    if (2 * result->changes_covered < result->changes_declared && (!span_named || j->options->ticks.count))
        return too_little;
    if (result->timing.possible_speed > 0 && fabs(result->timing.possible_speed - 1) >= BLITREF_DRIFT_SHARE)
        return speed_in_doubt;
    if (j->reading.misses_the_end)
        return end_unseen;
    return !span_named && hides_the_opening(j) ? opening_hidden : NULL;
}

static blitref_status give_verdict(judge *j, bool frames_named) {
    blitref_recording *result = j->result;
    blitref_followed *followed = j->followed;
    result->source = followed->source;
    result->traits = followed->traits;
    result->first_index = followed->first_index;
    result->allowance = round(10 * followed->allowance) / 10;
    BLITREF_TRY(blitref_read_timing(&followed->ticks, &followed->track, &j->reading));
    BLITREF_TRY(find_causes(j));
    result->causes.accepted = j->options->compare.accept;
    result->timing = j->reading.timing;
    result->wrong_frames = j->reading.wrong_frames;
    result->exact = followed->exact && followed->traits.exact && !result->wrong_frames;
    blitref_note_covered_ticks(&followed->ticks, &followed->track, &j->reading, j->options->ticks, result);
    BLITREF_TRY(followed->ticks.status);

    const double first = floor(result->first_tick);
    const blitref_frames covered = {first, (int64_t)(ceil(result->last_tick) - first) + 1};
    BLITREF_TRY(blitref_scene_caveats(j->scene, covered, NULL, &result->caveats, j->err));
    if (!result->causes.count && !result->doubt) {
        BLITREF_TRY(blitref_find_recording_blind_spots(
            &followed->ticks, followed->traits.exact ? NULL : &followed->model, followed->noise, result));
        result->doubt = doubt_about(j, frames_named);
    }
    /* A trace's unknown pixels are left out of the check, so what is wrong lies elsewhere. */
    if (result->caveats.undetermined && !(result->causes.count && blitref_scene_is_recorded(j->scene)))
        result->doubt = partly_unknown;
    result->verdict = result->doubt          ? BLITREF_UNDETERMINED
                      : result->causes.count ? BLITREF_DIFFERS
                                             : BLITREF_MATCH;
    result->frames = followed->track.frames;
    result->frame_count = followed->track.count;
    followed->track.frames = NULL;
    return BLITREF_OK;
}

static double total_error(const blitref_timed_frames *track) {
    double sum = 0;
    for (int64_t i = 0; i < track->count; i++)
        sum += track->frames[i].foreign ? 0 : track->frames[i].error;
    return sum;
}

/* Where a mistake leaves the frames wrong under both matrices, either may come a little nearer by chance. */
static bool fits_better(const blitref_timed_frames *other, const blitref_timed_frames *usual) {
    const bool mends = 2 * count_frames(other).wrong < count_frames(usual).wrong;
    return total_error(other) <
           (mends ? BLITREF_SLIGHTLY_BETTER : BLITREF_CLEARLY_BETTER) * total_error(usual);
}

/* ffmpeg writes an untagged stream by BT.601, and other encoders by BT.709. A wrong matrix leaves a frame
 * looking like the scene, which a lead-in does not. */
static bool doubts_matrix(const blitref_followed *followed) {
    for (int64_t i = 0; followed->source.matrix_assumed && i < followed->track.count; i++)
        if (followed->track.frames[i].wrong && !followed->track.frames[i].foreign)
            return true;
    return false;
}

static blitref_status check_options(const blitref_scene *scene, blitref_recording_options *options,
                                    blitref_error *err) {
    const int64_t length = blitref_scene_describe(scene).length;
    if (length > BLITREF_MAX_RECORDED_TICKS)
        return blitref_fail(err, BLITREF_ERR_LIMIT,
                            "a recording can be placed in a scene of at most %d ticks",
                            BLITREF_MAX_RECORDED_TICKS);
    if (options->ticks.count < 0 ||
        (options->ticks.count && !(options->ticks.first >= 0 && options->ticks.first < (double)length)))
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "the span of ticks must start between 0 and %lld",
                            (long long)length - 1);
    const blitref_engine wanted = options->engine;
    return blitref_engine_resolve(&wanted, &options->engine, err);
}

blitref_status blitref_watch_recording(const blitref_scene *scene, blitref_source *source,
                                       const blitref_recording_options *options,
                                       const blitref_frame_watcher *watcher, blitref_recording *recording,
                                       blitref_error *err) {
    *recording = (blitref_recording){0};
    blitref_recording_options given = options ? *options : (blitref_recording_options){0};
    BLITREF_TRY(check_options(scene, &given, err));
    if (scene->is_picture && !watcher)
        return blitref_verify_recorded_pair(scene, source, &given, recording, err);
    blitref_followed *readings[2] = {0};
    blitref_status status = blitref_follow(scene, source, &given, watcher, &readings[0], err);
    /* Only the reading that fits better is judged: no cause would explain the other, and seeking one is slow.
     */
    size_t chosen = 0;
    if (status == BLITREF_OK && !watcher && doubts_matrix(readings[0]) &&
        blitref_source_restart(source, 709)) {
        status = blitref_follow(scene, source, &given, NULL, &readings[1], err);
        chosen = status == BLITREF_OK && fits_better(&readings[1]->track, &readings[0]->track);
    }
    blitref_followed_free(readings[!chosen]);
    judge j = {scene, &given, readings[chosen], .result = recording, .err = err};
    if (status == BLITREF_OK)
        status = give_verdict(&j, blitref_source_is_narrowed(source));
    blitref_followed_free(readings[chosen]);
    if (status != BLITREF_OK)
        blitref_recording_free(recording);
    return status;
}

blitref_status blitref_verify_recording(const blitref_scene *scene, blitref_source *source,
                                        const blitref_recording_options *options,
                                        blitref_recording *recording, blitref_error *err) {
    return blitref_watch_recording(scene, source, options, NULL, recording, err);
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
