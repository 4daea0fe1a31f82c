#include "verify/align/timing.h"

#include "verify/align/cadence.h"
#include "verify/median.h"
#include "verify/thresholds.h"

#include <math.h>

enum { TURNS_SAMPLED = 255 };

typedef struct reader {
    blitref_tick_cache *ticks;
    const blitref_timed_frames *track;
    blitref_recorded_frame *frames;
    blitref_timing_reading *reading;
    double turn;           /* ticks from one frame to the next, as a rule */
    double hiccup, freeze; /* in ticks */
    double last_tick;
    bool replayed;
    int64_t steps_back;
    int64_t slip_frames[BLITREF_WAVER_SLIPS];
} reader;

static double slip_between(const reader *r, int64_t from, int64_t to) {
    return blitref_offset_at(r->track, to) - blitref_offset_at(r->track, from);
}

/* The time that frame `to` would show had the clock run on from frame `from`. */
static double due_from(const reader *r, int64_t from, int64_t to) {
    return blitref_offset_at(r->track, from) + blitref_elapsed(r->track, to);
}

static int64_t picture_of(const reader *r, int64_t frame) {
    return blitref_picture_at(r->ticks, r->frames[frame].t);
}

static bool shows_the_end(const reader *r, int64_t frame) {
    return blitref_picture_at(r->ticks, r->frames[frame].t + r->frames[frame].later) >=
           blitref_picture_at(r->ticks, r->last_tick);
}

static double usual_turn(const blitref_timed_frames *track) {
    double turns[TURNS_SAMPLED];
    size_t count = 0;
    for (int64_t i = 1; i < track->count && count < TURNS_SAMPLED; i += track->count / TURNS_SAMPLED + 1)
        turns[count++] = blitref_elapsed(track, i) - blitref_elapsed(track, i - 1);
    return count ? blitref_median(turns, count) : 1;
}

/* Frames that show something else are not judged if they are blank, or if by some frame's clock the scene
 * starts right after them, or has ended before them. */
static void find_outside(const reader *r) {
    const int64_t count = r->track->count;
    int64_t first = 0, last = count - 1;
    bool blank = true;
    for (int64_t i = 0; i < last && (r->frames[i].foreign || r->frames[i].blank); i++) {
        blank &= r->frames[i].blank;
        first = r->frames[i].foreign ? i + 1 : first;
    }
    bool right_after = false;
    for (int64_t i = first; i <= last && first > 0 && !right_after; i++)
        right_after = !r->frames[i].wrong &&
                      (i <= first + BLITREF_STRAY_FRAMES || picture_of(r, i) != picture_of(r, i - 1)) &&
                      due_from(r, i, first) - r->frames[i].earlier < r->hiccup;
    if (r->frames[first].foreign || !(blank || right_after))
        first = 0;
    while (last > first && r->frames[last].foreign)
        last--;
    if (r->frames[last].foreign ||
        (!shows_the_end(r, last) && r->frames[last].t < r->last_tick - r->reading->unit))
        last = count - 1;
    for (int64_t i = 0; i < count; i++)
        if (i < first || i > last)
            r->frames[i] =
                (blitref_recorded_frame){r->frames[i].seconds, due_from(r, i < first ? first : last, i),
                                         r->frames[i].error, .outside = true};
    r->reading->judged = (blitref_frame_span){first, last};
    r->reading->timing.leading = first;
    r->reading->timing.trailing = count - 1 - last;
}

/* An encoder may let a frame or two stray further than it usually does. A port's mistake lasts. */
static void excuse_strays(const reader *r) {
    const blitref_frame_span judged = r->reading->judged;
    double doubtless = 0;
    for (int64_t i = judged.first; i <= judged.last; i++)
        doubtless += r->frames[i].glaring ? r->hiccup : r->frames[i].decisive * r->turn;
    for (int64_t i = judged.first;
         i <= judged.last && doubtless < fmin(r->hiccup, r->turn * (double)r->track->count / 2); i++)
        r->frames[i].decisive = false;
    for (int64_t first = judged.first, end; first <= judged.last; first = end + 1) {
        bool decisive = false;
        for (end = first; end <= judged.last && r->frames[end].wrong; end++)
            decisive |= r->frames[end].decisive;
        const bool excused =
            !decisive && end - first <= BLITREF_STRAY_FRAMES && end - first < r->track->count;
        for (int64_t i = first; excused && i < end; i++)
            r->frames[i].wrong = false;
        r->reading->wrong_frames += excused ? 0 : end - first;
    }
}

static bool is_strained(const reader *r) {
    int64_t strained = 0, count = 0;
    for (int64_t i = r->reading->judged.first; i <= r->reading->judged.last; i++) {
        if (r->frames[i].wrong && r->frames[i].decisive)
            return false;
        strained += r->frames[i].strained;
        count += !r->frames[i].blank;
    }
    return (double)strained > BLITREF_STRAINED_SHARE * (double)count;
}

static void mark_frames(const reader *r) {
    blitref_timing *timing = &r->reading->timing;
    const blitref_frame_span judged = r->reading->judged;
    double latest_start = -INFINITY, earliest_end = INFINITY;
    for (int64_t i = judged.first, anchor = i; i <= judged.last; i++) {
        blitref_recorded_frame *frame = &r->frames[i];
        const blitref_run run = blitref_run_of(r->ticks, picture_of(r, i));
        latest_start = fmax(latest_start, fmin(frame->t - frame->earlier, (double)run.first));
        earliest_end = fmin(earliest_end, fmax(frame->t + frame->later, (double)run.last));
        frame->changed = frame->repeated = false;
        frame->dropped = 0;
        if (i == judged.first)
            continue;
        const int64_t before = picture_of(r, i - 1),
                      due = blitref_picture_at(r->ticks, due_from(r, anchor, i));
        frame->changed = picture_of(r, i) != before;
        frame->repeated = !frame->changed && due > before && !shows_the_end(r, i);
        /* Frames that a gap in the timestamps leaves out of a hold are not missed. */
        const bool rested =
            fabs(slip_between(r, i - 1, i)) < 1 && blitref_picture_at(r->ticks, frame->t - 1) == before;
        const double missing = (fmin(frame->t, r->last_tick + 1) - frame[-1].t - r->turn) / r->reading->unit;
        if (missing > 0.75 && !rested)
            timing->dropped += frame->dropped = (uint16_t)fmin(missing + 0.25, UINT16_MAX);
        timing->repeated += frame->repeated;
        timing->states_shown += frame->changed;
        timing->states_declared +=
            frame->changed ||
            (frame->repeated && due != blitref_picture_at(r->ticks, due_from(r, anchor, i - 1)));
        anchor = frame->changed ? i : anchor;
    }
    r->reading->moves = latest_start > earliest_end;
}

static void note_fault(const reader *r, blitref_slip_kind kind, int64_t from, int64_t to, double ticks) {
    const blitref_slip worst = r->reading->fault;
    if (kind > worst.kind || (kind == worst.kind && fabs(ticks) > fabs(worst.ticks)))
        r->reading->fault = (blitref_slip){kind, {from, to}, ticks};
}

static void note_slip(reader *r, int64_t frame) {
    r->slip_frames[r->reading->slip_count++ % BLITREF_WAVER_SLIPS] = frame;
    r->reading->wavers |=
        r->reading->slip_count >= BLITREF_WAVER_SLIPS &&
        frame - r->slip_frames[r->reading->slip_count % BLITREF_WAVER_SLIPS] <= BLITREF_WAVER_FRAMES;
}

/* Whether the clock is soon back where it was before the slip, or had just left where it is after it. */
static bool made_up(const reader *r, int64_t from, int64_t to) {
    const double half = fabs(slip_between(r, from, to)) / 2;
    const blitref_frame_span judged = r->reading->judged;
    for (int64_t i = to; i <= judged.last && due_from(r, to, i) - r->frames[to].t <= r->freeze; i++)
        if (r->frames[i].changed && fabs(slip_between(r, from, i)) < half)
            return true;
    for (int64_t i = from; i >= judged.first && r->frames[from].t - due_from(r, from, i) <= r->freeze; i--)
        if (r->frames[i].changed && fabs(slip_between(r, i, to)) < half)
            return true;
    return false;
}

/* A port may start the scene again once its time is up. A flash of the end before the start is no replay. */
static bool replays(const reader *r, int64_t from, int64_t to) {
    /* A first picture that is also the last shows no restart until it changes. */
    const double opening = (double)blitref_run_of(r->ticks, 0).last;
    const double before = blitref_elapsed(r->track, to) - blitref_elapsed(r->track, r->reading->judged.first);
    return before >= r->hiccup && due_from(r, from, to) > r->last_tick + 0.5 &&
           r->frames[to].t - r->frames[to].earlier < opening + r->hiccup;
}

/* From one change of picture to the next, or to the last frame. */
static void judge_interval(reader *r, int64_t from, int64_t to) {
    const double unit = r->reading->unit, slip = slip_between(r, from, to),
                 stray = BLITREF_STRAY_FRAMES * unit;
    const double leaves = (double)blitref_run_of(r->ticks, picture_of(r, from)).last + 1;
    const double overstay = due_from(r, from, to) - leaves;
    const double back =
        r->frames[to - 1].t - r->frames[to - 1].earlier - r->frames[to].t - r->frames[to].later;
    /* An encoder that lets a frame stray can make it look a little earlier or later. */
    const bool backwards = back > (r->frames[to].strained || r->frames[to - 1].strained ? r->hiccup : stray);
    if (backwards && replays(r, from, to)) {
        r->replayed = true;
        return;
    }
    /* A frame may come a little out of order now and then, but not as a habit. */
    r->steps_back += back >= 1;
    if (backwards ||
        (back >= 1 &&
         (double)r->steps_back > BLITREF_STRAY_FRAMES + BLITREF_OUT_OF_ORDER_SHARE * (double)r->track->count))
        note_fault(r, BLITREF_SLIP_BACK, to - 1, to, slip_between(r, to - 1, to));
    if (shows_the_end(r, from))
        return;
    if (!r->frames[to].changed) {
        if (r->frames[to].repeated && overstay >= (r->reading->lacks_states ? r->hiccup : stray))
            note_fault(r, BLITREF_SLIP_STOP, from, to, slip);
        r->reading->misses_the_end =
            r->frames[to].repeated &&
            blitref_picture_at(r->ticks, due_from(r, from, to)) >= blitref_picture_at(r->ticks, r->last_tick);
        return;
    }
    if (fabs(slip) > 0.98)
        note_slip(r, to);
    r->reading->slips += (int64_t)ceil(fmax(fmax(fabs(slip) - 0.98, overstay - unit + 0.02), 0) / unit);
    r->reading->wavers |= overstay >= (BLITREF_STRAY_FRAMES + 1) * unit;
    const double held = leaves - fmax(r->frames[from].t, 0);
    const bool hold = held > BLITREF_SHORTEST_HOLD * unit, opening = from == r->reading->judged.first;
    const double allowed =
        hold ? fmin(r->hiccup, fmax(BLITREF_HOLD_FRAMES * unit, BLITREF_HOLD_SHARE * held) + 0.5) : r->hiccup;
    const bool lasting = fabs(slip) >= allowed && !made_up(r, from, to) && !r->reading->wrong_speed;
    r->reading->timing.holds += hold && !opening;
    r->reading->timing.wrong_holds += hold && lasting;
    if (lasting)
        note_fault(r, hold ? BLITREF_SLIP_HOLD : BLITREF_SLIP_LASTING, from, to, slip);
    else if (overstay > r->freeze && !r->reading->lacks_states && !r->reading->wrong_speed)
        note_fault(r, BLITREF_SLIP_FREEZE, from, to, -overstay);
}

/* Slips that are each small enough to be the recorder's, but too many that go the same way. */
static void measure_drift(const reader *r, int64_t first_change) {
    int64_t behind = first_change, ahead = behind, last = behind;
    for (int64_t i = behind; i <= r->reading->judged.last; i++)
        if (r->frames[i].changed && r->frames[i].t <= r->last_tick) {
            behind = slip_between(r, behind, i) < 0 ? i : behind;
            ahead = slip_between(r, ahead, i) > 0 ? i : ahead;
            last = i;
        }
    const double span = blitref_elapsed(r->track, last) - blitref_elapsed(r->track, first_change);
    const int64_t from = behind < ahead ? behind : ahead, to = behind < ahead ? ahead : behind;
    if (slip_between(r, behind, ahead) > fmax(r->freeze, BLITREF_DRIFT_SHARE * span))
        note_fault(r, BLITREF_SLIP_DRIFT, from, to, slip_between(r, from, to));
}

/* The changes of a port that steps are few and vague, and fit a speed that is a little off by chance. */
static void judge_speed(const reader *r, blitref_cadence cadence) {
    blitref_timing *timing = &r->reading->timing;
    const double speed = round(cadence.speed * 1000) / 1000;
    const double play = r->reading->lacks_states ? BLITREF_DRIFT_SHARE : BLITREF_RATE_PLAY;
    r->reading->wrong_speed = cadence.bits >= BLITREF_SURE_BITS && fabs(speed - 1) >= play;
    r->reading->straight = r->reading->wrong_speed && cadence.straight;
    timing->speed = r->reading->wrong_speed ? speed : 1;
    timing->possible_speed = !r->reading->wrong_speed && cadence.bits >= BLITREF_SUSPECT_BITS ? speed : 0;
    timing->rate = timing->speed * r->ticks->rate;
    if (!r->reading->wrong_speed)
        return;
    /* They are the speed's doing. */
    timing->dropped = timing->repeated = 0;
    for (int64_t i = 0; i < r->track->count; i++)
        r->frames[i].dropped = 0;
}

/* Under a loss a frame fits several ticks, and a path slips only when it must. So states are counted where
 * no one tick fits them all, and held against the number that frames so vague would give in a right port.
 * One long stall lacks states too, but is no stepping. The last step of each ramp may be cut short, so a port
 * at half the rate gets the benefit of that. A long slow change shows no steps and would outweigh those of a
 * quick one, so the frames that are sharp, and fit no neighbour's tick, can be counted alone. */
static void count_states(const reader *r, double speed, bool sharp_only) {
    blitref_timing_reading *reading = r->reading;
    double earliest_end = -INFINITY, expected = 0, longest_stall = 0, before_stall = 0;
    int64_t holds = 0, states = 0;
    for (int64_t i = reading->judged.first, anchor = i; i <= reading->judged.last; i++) {
        const blitref_recorded_frame *frame = &r->frames[i];
        if (frame->t < 0 || (i > reading->judged.first && shows_the_end(r, i - 1)))
            continue;
        const bool distinct =
            frame->t - frame->earlier > earliest_end || (frame->changed && frame->t < frame[-1].t);
        const double vagueness = fmax(ceil((frame->earlier + frame->later + 1) / r->turn - 0.1), 1);
        const bool counts = !sharp_only || vagueness == 1;
        states += counts && distinct;
        earliest_end = fmin(distinct ? INFINITY : earliest_end, frame->t + frame->later);
        expected += counts / vagueness;
        const blitref_run run = blitref_run_of(r->ticks, picture_of(r, i));
        holds += frame->changed && (double)(run.last - run.first) >= BLITREF_SHORTEST_HOLD * reading->unit;
        anchor = frame->repeated ? anchor : i;
        before_stall = frame->repeated ? before_stall : expected;
        if (-slip_between(r, anchor, i) >= r->hiccup)
            longest_stall = fmax(longest_stall, expected - before_stall);
    }
    if (sharp_only && (expected - longest_stall) * r->turn < r->hiccup)
        return;
    reading->distinct_states = states;
    reading->expected_states = llround(expected);
    reading->lacks_states = (double)(2 * states + holds) < round(expected - longest_stall) * fmin(speed, 1);
}

blitref_status blitref_read_timing(blitref_tick_cache *ticks, const blitref_timed_frames *track,
                                   blitref_timing_reading *reading) {
    reader r = {
        ticks, track, track->frames, reading, usual_turn(track), .last_tick = (double)ticks->length - 1};
    *reading = (blitref_timing_reading){.unit = fmax(r.turn, 1)};
    r.hiccup = fmax(BLITREF_HICCUP_SECONDS * ticks->rate, (BLITREF_STRAY_FRAMES + 1.5) * reading->unit);
    r.freeze = fmax(BLITREF_FREEZE_SECONDS * ticks->rate, r.hiccup);
    find_outside(&r);
    excuse_strays(&r);
    reading->strained = is_strained(&r);
    mark_frames(&r);
    const blitref_cadence cadence = blitref_find_cadence(track, r.last_tick, reading->unit);
    const double speed = cadence.bits >= BLITREF_SURE_BITS ? cadence.speed : 1;
    count_states(&r, speed, false);
    if (!reading->lacks_states)
        count_states(&r, speed, true);
    judge_speed(&r, cadence);

    const blitref_frame_span judged = reading->judged;
    int64_t first_change = -1;
    for (int64_t i = judged.first + 1, anchor = judged.first; i <= judged.last; i++) {
        if (!r.frames[i].changed && i < judged.last)
            continue;
        judge_interval(&r, anchor, i);
        anchor = i;
        first_change = first_change < 0 ? i : first_change;
    }
    /* At another speed, only a change of picture says where the clock started. */
    reading->timing.offset =
        reading->wrong_speed && first_change >= 0
            ? round(r.frames[first_change].t - reading->timing.speed * blitref_elapsed(track, first_change)) +
                  0.0
            : track->frames[0].t;
    if (first_change >= 0 && !r.replayed && !reading->wrong_speed)
        measure_drift(&r, first_change);
    for (int64_t i = 0; reading->wrong_speed && i < track->count; i++)
        r.frames[i].repeated = false;
    return ticks->status;
}
