/* Two recordings, from their frames to the verdict. */
#include "base/array.h"
#include "formats/source/source.h"
#include "scene/scene.h"
#include "verify/coverage/recording.h"
#include "verify/diagnose/picture/diagnose.h"
#include "verify/diagnose/picture/recorded.h"
#include "verify/result/picture_pair.h"
#include "verify/result/timing_causes.h"
#include "verify/thresholds.h"

#include <math.h>

enum { MATRIX_FRAMES = 4 };
enum {
    MOST_BETWEEN = 9
}; /* frames between two of the original's, for each frame in which what moves is checked */

static const char not_placed[] =
    "Most of the port's frames are like none of the original's. Check that both show this screen.";
static const char hidden_by_loss[] =
    "Some frames differ by a little more than the loss that was measured, which may be an "
    "encoder's doing. Record at a higher quality.";
static const char all_between[] = "What stands still agrees. Nearly every frame that moves falls between two "
                                  "of the original's, so what moves was not checked.";
static const char cut_off[] = "A file is cut off or damaged. The frames that both have agree.";
static const char too_little[] =
    "The port shows under half of the original's changes of picture. Record more of it, or name "
    "the original's frames that are meant with --ticks.";
static const char nothing_checked[] =
    "No capture could have failed; narrow the tolerance, the outliers or the mask.";

typedef struct judge {
    blitref_recorded_pair pair;
    blitref_recorded_regions regions;
    bool timed; /* the frames were right in all that the last alignment looked at */
    bool loss_assumed;
    blitref_recording *result;
    size_t span_capacity;
} judge;

/* Gives that span to the causes from `first` on. */
static blitref_status set_spans(judge *j, size_t first, blitref_frame_span span) {
    blitref_recording *result = j->result;
    BLITREF_TRY(BLITREF_RESERVE(result->spans, j->span_capacity, result->causes.count + 1, j->pair.err));
    for (size_t i = first; i < result->causes.count; i++)
        result->spans[i] = span;
    return BLITREF_OK;
}

static blitref_status align_and_check(judge *j, const blitref_screen_part *part) {
    BLITREF_TRY(blitref_recorded_pair_align(&j->pair, part));
    const blitref_timing_reading *reading = &j->pair.reading;
    j->timed = 4 * reading->wrong_frames <= reading->judged.last - reading->judged.first;
    return blitref_check_recorded_pair(&j->pair, &j->regions);
}

static int64_t wrongness(const judge *j) {
    int64_t sum = 0;
    for (size_t i = 0; i < j->regions.count; i++)
        sum += j->regions.items[i].squared_error;
    return sum;
}

/* Under a tone curve, a fade-in at a slower clock may fit as well, so tones are also tried for a fault of
 * time. */
static blitref_status try_tones(judge *j) {
    blitref_recorded_pair *pair = &j->pair;
    blitref_causes *causes = &j->result->causes;
    const int64_t before = wrongness(j);
    if (before == 0 && !j->regions.doubtful_frames && !blitref_mistimed(&pair->reading))
        return BLITREF_OK;
    BLITREF_TRY(blitref_propose_recorded_tones(pair, causes));
    if (causes->count == 0)
        return BLITREF_OK;
    BLITREF_TRY(blitref_recorded_pair_renew(pair));
    BLITREF_TRY(align_and_check(j, NULL));
    if (before ? 2 * wrongness(j) <= before : wrongness(j) == 0 && !blitref_mistimed(&pair->reading))
        return set_spans(j, 0, pair->reading.judged);
    blitref_causes_free(causes);
    pair->pictures.tones = (blitref_tone_map){0};
    BLITREF_TRY(blitref_recorded_pair_renew(pair));
    return align_and_check(j, NULL);
}

/* Whether there are regions, and a law of time accounts for each. */
static blitref_status have_own_clocks(judge *j, bool *all) {
    *all = j->regions.count > 0;
    for (size_t i = 0; i < j->regions.count && *all; i++) {
        blitref_region_timing timing;
        BLITREF_TRY(blitref_find_region_timing(&j->pair, &j->regions, j->regions.items[i].box, &timing));
        *all = timing.clock != BLITREF_REGION_ON_TIME && timing.clock != BLITREF_REGION_ASTRAY;
    }
    return BLITREF_OK;
}

/* What an account of the times leaves unexplained: first the slips of the clock, and then the wrong frames.
 */
static int64_t cost_of_times(const judge *j) {
    const blitref_timing_reading *reading = &j->pair.reading;
    int64_t cost = reading->slip_count * j->pair.track.count;
    for (int64_t i = reading->judged.first; i <= reading->judged.last; i++)
        cost += j->pair.track.frames[i].wrong;
    return cost;
}

/* The times of wrong frames are guesses. So the rest of the screen gives the times, if anything moves there.
 * Where each of the two parts keeps its own time, the steadier is the clock. */
static blitref_status align_without_faults(judge *j, bool *own_clocks) {
    *own_clocks = false;
    blitref_recorded_regions faults = j->regions;
    if (faults.count == 0 && faults.doubtful_frames && faults.suspect.squared_error)
        faults.items[faults.count++] = faults.suspect;
    if (faults.count == 0)
        return BLITREF_OK;
    const blitref_screen_part parts[] = {{faults.items, faults.count, true}, {faults.items, faults.count}};
    const int64_t before = wrongness(j);
    int64_t costs[2], slips[2];
    for (size_t i = 0; i < 2; i++) {
        bool holds;
        BLITREF_TRY(align_and_check(j, &parts[i]));
        BLITREF_TRY(have_own_clocks(j, &holds));
        costs[i] = holds && j->pair.reading.moves ? cost_of_times(j) : INT64_MAX;
        slips[i] = j->pair.reading.moves ? j->pair.reading.slip_count : INT64_MAX;
    }
    costs[0] = slips[0] > slips[1] ? INT64_MAX : costs[0];
    *own_clocks = costs[0] < INT64_MAX || costs[1] < INT64_MAX;
    if (*own_clocks)
        return costs[0] < costs[1] ? align_and_check(j, &parts[0]) : BLITREF_OK;
    return j->pair.reading.moves && wrongness(j) <= before + before / 4 ? BLITREF_OK
                                                                        : align_and_check(j, NULL);
}

/* A region that is one frame late looks like a moment between two frames, and is the better account. */
static blitref_status settle_times(judge *j) {
    bool own_clocks;
    BLITREF_TRY(align_without_faults(j, &own_clocks));
    if (own_clocks || j->pair.options->exact || (j->regions.count == 0 && !j->regions.doubtful_frames))
        return BLITREF_OK;
    if (!(j->result->frames_between = blitref_mark_frames_between(&j->pair)))
        return BLITREF_OK;
    BLITREF_TRY(align_and_check(j, NULL));
    return align_without_faults(j, &own_clocks);
}

static blitref_status find_causes(judge *j) {
    blitref_recorded_pair *pair = &j->pair;
    blitref_recording *result = j->result;
    const int64_t all = wrongness(j);
    for (size_t i = 0; i < j->regions.count; i++) {
        const size_t first = result->causes.count;
        blitref_frame_span span;
        BLITREF_TRY(blitref_diagnose_recorded_region(pair, &j->regions, j->regions.items[i].box,
                                                     &result->causes, &span));
        BLITREF_TRY(set_spans(j, first, span));
        for (size_t k = first; k < result->causes.count; k++)
            result->causes.items[k].explained *= (double)j->regions.items[i].squared_error / (double)all;
    }
    if (pair->pictures.framing.traits.reshaped && !pair->options->capture.resize)
        BLITREF_TRY(blitref_add_recording_cause(result, blitref_pair_aspect_cause(&pair->pictures.framing),
                                                pair->reading.judged, pair->err));
    if (!j->timed)
        return BLITREF_OK;
    result->steady = pair->reading.lacks_states;
    return blitref_add_timing_causes(&pair->track, &pair->reading, &pair->ticks, result, pair->err);
}

static const char *doubt_about_a_match(const judge *j, bool span_named) {
    const blitref_recorded_pair *pair = &j->pair;
    const blitref_scope *scope = &pair->pictures.scope;
    if (scope->pixels <= scope->outliers || scope->tolerance == UINT8_MAX)
        return nothing_checked;
    if (pair->stores[BLITREF_ORIGINAL]->info.cut_off || pair->stores[BLITREF_PORT]->info.cut_off)
        return cut_off;
    if ((double)j->regions.doubtful_frames >= BLITREF_HICCUP_SECONDS * pair->stores[BLITREF_PORT]->info.rate)
        return hidden_by_loss;
    int64_t moving = 0;
    for (int64_t i = pair->reading.judged.first; i <= pair->reading.judged.last; i++)
        moving += pair->track.frames[i].changed && !pair->paired[i].between;
    if (j->result->frames_between > MOST_BETWEEN * moving)
        return all_between;
    return 2 * j->result->changes_covered < j->result->changes_declared &&
                   (!span_named || pair->options->ticks.count)
               ? too_little
               : NULL;
}

static blitref_status give_verdict(judge *j, bool span_named) {
    blitref_recorded_pair *pair = &j->pair;
    blitref_recording *result = j->result;
    const blitref_frame_span judged = pair->reading.judged;
    int64_t foreign = 0, blank = 0;
    double allowance = 0;
    for (int64_t i = judged.first; i <= judged.last; i++) {
        const blitref_recorded_frame *frame = &pair->track.frames[i];
        result->wrong_frames += frame->wrong;
        foreign += frame->wrong && frame->foreign;
        blank += frame->wrong && frame->blank;
        BLITREF_TRY(blitref_recorded_pair_observe(pair, i));
        allowance += (pair->observation.measured.flat - allowance) / (double)(i - judged.first + 1);
    }
    if (2 * (foreign - blank) > judged.last - judged.first + 1)
        result->doubt = not_placed;
    else
        BLITREF_TRY(find_causes(j));
    blitref_note_covered_ticks(&pair->ticks, &pair->track, &pair->reading, pair->options->ticks, result);
    BLITREF_TRY(pair->ticks.status);
    result->timing = pair->reading.timing;
    result->exact = j->regions.exact && result->causes.count == 0;
    result->allowance = pair->lossy ? round(10 * allowance) / 10 : 0;
    result->traits = pair->pictures.framing.traits;
    result->pair = pair->pictures.framing.terms;
    result->pair.lossy = pair->lossy;
    result->pair.loss_assumed = j->loss_assumed;
    result->pair.allowance = pair->lossy            ? (int32_t)lround(allowance)
                             : pair->options->exact ? 0
                                                    : BLITREF_TWO_GPUS;
    if (!result->doubt && result->causes.count == 0)
        result->doubt = doubt_about_a_match(j, span_named);
    result->verdict = result->doubt          ? BLITREF_UNDETERMINED
                      : result->causes.count ? BLITREF_DIFFERS
                                             : BLITREF_MATCH;
    result->frames = pair->track.frames;
    result->frame_count = pair->track.count;
    pair->track.frames = NULL;
    return BLITREF_OK;
}

/* ffmpeg writes an untagged stream by BT.601, and other encoders by BT.709. A thumbnail of that side gives
 * the stored values back, which are held against the other side's by either matrix. */
static blitref_status suspect_matrix(judge *j, blitref_side side, bool *suspected) {
    blitref_recorded_pair *pair = &j->pair;
    const blitref_frame_span judged = pair->reading.judged;
    blitref_measured_frame *other = &pair->observation.measured;
    int64_t apart[2] = {0};
    for (int64_t i = 0; i < 2 * MATRIX_FRAMES && pair->stores[side]->info.matrix_assumed; i++) {
        const int64_t frame = judged.first + (judged.last - judged.first) * (i / 2 + 1) / (MATRIX_FRAMES + 1);
        const double tick = pair->track.frames[frame].t;
        const blitref_thumbnail_layout layout = blitref_thumbnail_layout_of(
            pair->model.layout.width, pair->model.layout.height, i % 2 ? 709 : 601);
        const blitref_image *screen = &pair->pictures.screens[!side];
        BLITREF_TRY(blitref_recorded_pair_show(pair, tick, frame));
        BLITREF_TRY(blitref_thumbnail_of_image(&layout, screen, blitref_image_box(screen), other->thumbnail,
                                               pair->err));
        blitref_allow_levels(other, 0);
        apart[i % 2] += blitref_misfit_of(other,
                                          side == BLITREF_PORT ? blitref_frame_thumbnail(pair, side, frame)
                                                               : blitref_original_thumbnail(pair, tick),
                                          INT64_MAX)
                            .apart;
    }
    *suspected = (double)apart[1] < BLITREF_SLIGHTLY_BETTER * (double)apart[0];
    return BLITREF_OK;
}

static blitref_status start(judge *j, blitref_frame_store *const stores[BLITREF_SIDES],
                            const blitref_recording_options *options, blitref_error *err) {
    blitref_recorded_pair_free(&j->pair);
    BLITREF_TRY(
        blitref_recorded_pair_open(&j->pair, stores[BLITREF_ORIGINAL], stores[BLITREF_PORT], options, err));
    BLITREF_TRY(align_and_check(j, NULL));
    if (!j->regions.hidden_loss)
        return BLITREF_OK;
    j->pair.lossy = j->loss_assumed = true;
    BLITREF_TRY(blitref_recorded_pair_renew(&j->pair));
    return align_and_check(j, NULL);
}

/* Gives NULL if the side cannot be read again. `source` is the port's, or NULL for the original. */
static blitref_status read_as_709(const blitref_scene *original, blitref_source *source,
                                  blitref_frame_store **store, blitref_error *err) {
    blitref_source *own = NULL;
    if (!source)
        BLITREF_TRY(blitref_source_open(blitref_scene_source(original, 0), NULL, &own, err));
    source = source ? source : own;
    const blitref_status status = blitref_source_restart(source, 709)
                                      ? blitref_frame_store_create(source, NULL, store, err)
                                      : BLITREF_OK;
    blitref_source_free(own);
    return status;
}

static blitref_status run(judge *j, const blitref_scene *original, blitref_source *source,
                          blitref_frame_store *port, blitref_frame_store **reread,
                          const blitref_recording_options *options, blitref_error *err) {
    blitref_frame_store *stores[BLITREF_SIDES] = {original->frames, port};
    BLITREF_TRY(start(j, stores, options, err));
    for (blitref_side side = 0;
         side < BLITREF_SIDES && !*reread && (j->regions.count || j->regions.doubtful_frames); side++) {
        bool suspected;
        BLITREF_TRY(suspect_matrix(j, side, &suspected));
        if (suspected)
            BLITREF_TRY(read_as_709(original, side == BLITREF_PORT ? source : NULL, reread, err));
        stores[side] = *reread ? *reread : stores[side];
    }
    if (*reread)
        BLITREF_TRY(start(j, stores, options, err));
    j->result->source = stores[BLITREF_PORT]->info;
    BLITREF_TRY(try_tones(j));
    BLITREF_TRY(settle_times(j));
    return give_verdict(j, options->ticks.count || blitref_source_is_narrowed(source));
}

blitref_status blitref_verify_recorded_pair(const blitref_scene *original, blitref_source *source,
                                            const blitref_recording_options *options,
                                            blitref_recording *result, blitref_error *err) {
    blitref_frame_store *port = NULL, *reread = NULL;
    BLITREF_TRY(blitref_frame_store_create(source, &options->progress, &port, err));
    result->source = port->info;
    result->first_index = port->first_index;
    judge j = {.result = result};
    const blitref_status status =
        original->frames ? run(&j, original, source, port, &reread, options, err)
                         : blitref_find_picture_in_recording(original, port, options, result, err);
    blitref_recorded_pair_free(&j.pair);
    free(j.regions.misses);
    blitref_frame_store_free(port);
    blitref_frame_store_free(reread);
    if (status != BLITREF_OK)
        blitref_recording_free(result);
    return status == BLITREF_ERR_FORMAT ? blitref_locate(err, status, "%s", blitref_source_name(source))
                                        : status;
}
