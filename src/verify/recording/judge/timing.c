#include "verify/recording/judge/timing.h"

#include "base/array.h"
#include "verify/median.h"
#include "verify/recording/judge/speed.h"

#include <stdlib.h>
#include <string.h>

/* A capture may stall or leap for this long; a hold may be off by this many frames, or this share. */
static const double longest_hiccup_seconds = 0.5, hold_frames = 6, hold_share = 0.08;
/* The clock may drift by this share of the span in all. */
static const double drift_share = 0.15;

typedef struct reader {
    blitref_review *review;
    blitref_recorded_frame *frames;
    int64_t first, end; /* the frames that are judged */
    double turn;        /* ticks from one frame to the next, as a rule */
    double unit;        /* the same, but at least one tick */
    blitref_creep creep;
    bool replayed;
    blitref_clock_reading *reading;
} reader;

static double slip_at(const reader *r, int64_t from, int64_t to) {
    return blitref_offset_at(r->review, to) - blitref_offset_at(r->review, from);
}

/* Wrong frames before the scene's start or after its end show something else, and so do blank ones before
 * a late start. */
static void find_outside(reader *r) {
    const int64_t count = r->end;
    int64_t first = 0, last = count - 1;
    while (first < count && r->frames[first].wrong)
        first++;
    while (last > first && r->frames[last].wrong)
        last--;
    if (first < count && r->frames[first].t < r->unit && 2 * first < count)
        r->first = first;
    while (r->first < count - 1 && r->frames[r->first].blank)
        r->first++;
    if (first < count && r->frames[last].t > (double)r->review->tracker.desc.length - 1 - r->unit)
        r->end = last + 1;
    for (int64_t i = 0; i < count; i++)
        if (i < r->first || i >= r->end)
            r->frames[i] =
                (blitref_recorded_frame){r->frames[i].seconds, .error = r->frames[i].error, .outside = true};
    r->frames[r->first].changed = r->frames[r->first].repeated = false;
    r->review->result->timing.leading = r->first;
    r->review->result->timing.trailing = count - r->end;
}

static blitref_status fits_shifted(const reader *r, int64_t end, double shift, bool *fits,
                                   blitref_error *err) {
    blitref_view *probe = &r->review->tracker.probe;
    const blitref_kept_frames *samples = &r->review->samples;
    *fits = true;
    for (size_t i = 0; *fits && i < samples->count && samples->all[i]->frame < end; i++) {
        const blitref_kept *kept = samples->all[i];
        BLITREF_TRY(blitref_view_paint(probe, kept->shown, NULL, err));
        const int64_t cost = blitref_apart(&probe->image, &kept->probe);
        BLITREF_TRY(blitref_view_paint(probe, kept->shown + shift, NULL, err));
        *fits = blitref_apart(&probe->image, &kept->probe) <= cost;
    }
    return BLITREF_OK;
}

/* The first frames of a loop fit each of its turns. Only what comes later says which it was. */
static blitref_status place_again(const reader *r, blitref_error *err) {
    int64_t leap = r->reading->first_change + 1;
    while (leap < r->end && fabs(slip_at(r, leap - 1, leap)) < 4 * r->unit)
        leap++;
    if (leap >= r->end)
        return BLITREF_OK;
    const double shift = slip_at(r, leap - 1, leap);
    bool fits = false;
    BLITREF_TRY(fits_shifted(r, leap, shift, &fits, err));
    for (int64_t i = r->first; fits && i < leap; i++)
        r->frames[i].t += shift;
    return BLITREF_OK;
}

/* The first picture may have stood for any time before the recording's first change. Unless the clock leads
 * from the one to the other, this gives the frame from which the earlier ones are timed backwards. */
static blitref_status find_anchor(const reader *r, int64_t *anchor, blitref_error *err) {
    const int64_t change = r->reading->first_change;
    *anchor = r->first;
    if (change < 0 || fabs(slip_at(r, r->first, change)) < 0.01)
        return BLITREF_OK;
    blitref_view *probe = &r->review->tracker.probe;
    const double due =
        r->frames[change].t - (blitref_elapsed(r->review, change) - blitref_elapsed(r->review, change - 1));
    double last = r->frames[change - 1].t;
    BLITREF_TRY(blitref_view_paint(probe, last, NULL, err));
    for (bool alike = true; alike && last < due; last += alike) {
        BLITREF_TRY(blitref_view_paint(probe, last + 1, NULL, err));
        alike = blitref_box_empty(probe->redrawn);
    }
    /* Frames are missing if the scene had left the first picture well before the change. */
    *anchor = due - last > 0.75 * r->unit ? change - 1 : change;
    r->frames[change - 1].t = last;
    return BLITREF_OK;
}

/* Neither the wait before the anchor nor the scene's last picture, however long it stands, is a repeat. */
static void settle_ends(const reader *r, int64_t anchor) {
    blitref_recording *result = r->review->result;
    for (int64_t i = 0; i < result->frame_count; i++) {
        const bool ended = r->frames[i].t >= (double)r->review->tracker.desc.length - 1;
        r->frames[i].repeated &= r->reading->first_change >= 0 && i > anchor && !ended;
        if (i < anchor || i >= r->end)
            r->frames[i].t = blitref_offset_at(r->review, i < anchor ? anchor : r->end - 1) +
                             blitref_elapsed(r->review, i);
        result->wrong_frames += r->frames[i].wrong;
    }
    result->timing.offset = r->frames[0].t;
}

void blitref_note_coverage(blitref_review *review, const blitref_clock_reading *reading) {
    blitref_recording *result = review->result;
    const double end = (double)review->tracker.desc.length - 1;
    result->first_tick = end;
    result->last_tick = 0;
    for (int64_t i = result->timing.leading; i < result->frame_count - result->timing.trailing; i++) {
        const double t = fmax(0, fmin(blitref_recording_due(result, i), end));
        result->first_tick = fmin(result->first_tick, t);
        result->last_tick = fmax(result->last_tick, t);
    }
    const double unseen[2][2] = {{0, ceil(result->first_tick) - 1}, {floor(result->last_tick) + 1, end}};
    for (int side = 0; side < 2; side++)
        if (unseen[side][1] - unseen[side][0] + 1 >= reading->unit)
            memcpy(result->unseen[result->unseen_count++], unseen[side], sizeof unseen[side]);
}

static void note_fault(const reader *r, int64_t from, int64_t to, bool in_hold) {
    const double ticks = slip_at(r, from, to);
    if (fabs(ticks) > fabs(r->reading->fault_ticks)) {
        r->reading->fault = (blitref_frame_span){from, to};
        r->reading->fault_ticks = ticks;
        r->reading->fault_in_hold = in_hold;
    }
}

/* From one change of picture to the next, or to the last frame. */
static void judge_interval(reader *r, int64_t from, int64_t to) {
    const blitref_scene_desc *desc = &r->review->tracker.desc;
    blitref_timing *timing = &r->review->result->timing;
    int64_t repeats = 0;
    for (int64_t i = from + 1; i <= to; i++)
        repeats += r->frames[i].repeated;
    const double slip = slip_at(r, from, to), declared = r->frames[to].t - r->frames[from].t;
    const bool hold = r->frames[to].changed && (to - from - repeats > 3 || r->frames[to].rested);
    /* A port may start the scene again once it has ended. */
    const bool replays = declared < 0 && r->frames[to - 1].t >= (double)desc->length - 1 - 2 * r->unit;
    r->replayed |= replays;
    if (replays || (!r->frames[to].changed && !repeats))
        return;
    if (!hold && r->frames[to].changed && fabs(slip) < 0.75 * r->unit) {
        r->creep.sum += slip;
        r->creep.sizes += fabs(slip);
        r->creep.ticks += declared - slip;
    }
    r->reading->slips += fabs(slip) > 0.02;
    r->reading->uneven |= fabs(slip) >= 3 * r->unit || repeats >= 3;
    const bool wrong =
        hold ? fabs(slip) > fmax(hold_frames * r->unit, hold_share * declared)
             : fabs(slip) > fmax(longest_hiccup_seconds * desc->rate, 4 * r->unit) || declared < -3 * r->unit;
    timing->holds += hold;
    timing->wrong_holds += hold && wrong;
    if (wrong)
        note_fault(r, from, to, hold);
}

static blitref_status count_frames(reader *r, blitref_error *err) {
    blitref_timing *timing = &r->review->result->timing;
    blitref_view *probe = &r->review->tracker.probe;
    for (int64_t i = r->first + 1, change = r->reading->first_change, in_step = r->first; i < r->end; i++) {
        blitref_recorded_frame *frame = &r->frames[i];
        const double missing =
            (fmin(frame->t, (double)r->review->tracker.desc.length) - frame[-1].t - r->turn) / r->unit;
        if (missing > 0.75 && !frame->rested)
            timing->dropped += frame->dropped = (uint16_t)fmin(missing + 0.25, UINT16_MAX);
        timing->repeated += frame->repeated;
        timing->states_shown += frame->changed;
        timing->states_declared += frame->changed;
        if (frame->repeated) {
            const double offset = blitref_offset_at(r->review, in_step);
            BLITREF_TRY(blitref_view_paint(probe, offset + blitref_elapsed(r->review, i - 1), NULL, err));
            BLITREF_TRY(blitref_view_paint(probe, offset + blitref_elapsed(r->review, i), NULL, err));
            timing->states_declared += !blitref_box_empty(probe->redrawn);
        } else {
            in_step = i;
        }
        if (i > change && (frame->changed || i + 1 == r->end)) {
            judge_interval(r, change, i);
            change = i;
        }
    }
    return BLITREF_OK;
}

/* Slips that are each small enough to be the capture's, but too many that go the same way. */
static void measure_drift(const reader *r) {
    int64_t behind = r->reading->first_change, ahead = behind, last = behind;
    for (int64_t i = behind; i < r->end; i++)
        if (r->frames[i].changed) {
            behind = slip_at(r, behind, i) < 0 ? i : behind;
            ahead = slip_at(r, ahead, i) > 0 ? i : ahead;
            last = i;
        }
    const double span =
        blitref_elapsed(r->review, last) - blitref_elapsed(r->review, r->reading->first_change);
    if (!r->replayed && r->reading->fault_ticks == 0 &&
        slip_at(r, behind, ahead) >
            fmax(longest_hiccup_seconds * r->review->tracker.desc.rate, drift_share * span))
        note_fault(r, behind < ahead ? behind : ahead, behind < ahead ? ahead : behind, false);
}

static blitref_status find_medians(reader *r, blitref_error *err) {
    double *values = malloc((size_t)r->end * sizeof *values);
    if (!values)
        return blitref_fail_memory(err);
    size_t count = 0;
    for (int64_t i = 1; i < r->end; i++)
        values[count++] = blitref_elapsed(r->review, i) - blitref_elapsed(r->review, i - 1);
    r->turn = count ? blitref_median(values, count) : 1;
    r->unit = r->reading->unit = fmax(r->turn, 1);
    count = 0;
    for (int64_t i = 0; i < r->end; i++)
        if (r->frames[i].changed)
            values[count++] = blitref_offset_at(r->review, i);
    r->reading->usual_offset = count ? blitref_median(values, count) : r->frames[0].t;
    free(values);
    return BLITREF_OK;
}

blitref_status blitref_measure_clock(blitref_review *review, blitref_clock_reading *reading,
                                     blitref_error *err) {
    blitref_recording *result = review->result;
    reader r = {review, result->frames, 0, result->frame_count, .reading = reading};
    *reading = (blitref_clock_reading){.first_change = -1};
    BLITREF_TRY(find_medians(&r, err));
    find_outside(&r);
    blitref_kept_frames_gather(&review->samples, result);
    for (int64_t i = r.end; i-- > r.first;)
        reading->first_change = r.frames[i].changed ? i : reading->first_change;
    if (reading->first_change >= 0)
        BLITREF_TRY(place_again(&r, err));
    int64_t anchor = 0;
    BLITREF_TRY(find_anchor(&r, &anchor, err));
    settle_ends(&r, anchor);
    blitref_timing *timing = &result->timing;
    timing->speed = 1;
    if (reading->first_change >= 0) {
        BLITREF_TRY(count_frames(&r, err));
        blitref_measure_speed(review, &r.creep, r.turn, reading);
        measure_drift(&r);
    }
    timing->rate = timing->speed * review->tracker.desc.rate;
    reading->uneven |= reading->slips >= 3 || timing->repeated >= 3;
    /* The last step of each ramp may be cut short, so a port at half the rate gets the benefit of that. */
    const double due = (double)timing->states_declared * fmin(fabs(timing->speed), 1);
    reading->lacks_states = (double)(2 * timing->states_shown + timing->holds + 1) < due;
    return BLITREF_OK;
}
