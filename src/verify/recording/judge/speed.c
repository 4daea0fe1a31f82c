#include "verify/recording/judge/speed.h"

#include "verify/recording/judge/beat.h"

/* Evidence for a beat: enough to mention it, and enough to fail the port. */
static const double suspect_bits = 3, sure_bits = 8;
/* Few captures lose this many frames, so less evidence will do. */
static const double great_gain = 0.2, great_gain_bits = 5;
/* A capture may lose frames to a beat too, so a slow one must go on for longer. */
static const double quick_gain = 0.075, quick_slips = 4, slow_gain = 0.035, slow_slips = 8;

/* A wrong speed keeps to a straight line, where scattered drops wander from it. */
static void fit_line(blitref_review *review, const blitref_creep *creep, bool has_beat,
                     blitref_clock_reading *reading) {
    blitref_recording *result = review->result;
    double n = 0, mean_x = 0, mean_y = 0, xx = 0, xy = 0, yy = 0, span = 0;
    for (int64_t i = reading->first_change; i < result->frame_count; i++) {
        if (!result->frames[i].changed || result->frames[i].t > (double)review->tracker.desc.length - 1)
            continue;
        const double x = blitref_elapsed(review, i), y = blitref_offset_at(review, i);
        const double dx = x - mean_x, dy = y - mean_y;
        mean_x += dx / ++n;
        mean_y += dy / n;
        xx += dx * (x - mean_x);
        xy += dx * (y - mean_y);
        yy += dy * (y - mean_y);
        span = x - blitref_elapsed(review, reading->first_change);
    }
    if (n < 5 || xx == 0)
        return;
    const double gain = xy / xx, drift = fabs(gain) * span / reading->unit,
                 wander = sqrt(fmax(0, yy - gain * xy) / n) / reading->unit;
    const int64_t slips = reading->slips;
    const bool smooth = wander < 0.2 && slips >= 6 && drift >= 1.5 && fabs(gain) >= 0.005;
    const bool regular =
        wander < 0.36 && ((slips >= 8 && fabs(gain) >= 0.035) || (slips >= 3 && reading->fault_ticks != 0));
    /* An encoder's noise blurs a beat, and makes the line wander. */
    const bool blurred = review->tracker.lossy && fabs(gain) >= great_gain && wander < drift / 10;
    const bool far = slips >= 6 && drift >= 6 &&
                     (blurred || (fabs(gain) >= (has_beat ? 0.25 : 0.12) && wander < drift / 16));
    const bool creeps =
        slips >= 6 && fabs(creep->sum) >= 0.7 * creep->sizes &&
        fabs(creep->sum) >= fmax(2 * reading->unit, (review->tracker.lossy ? 0.03 : 0.005) * creep->ticks);
    reading->wrong_speed = smooth || regular || far || creeps;
    if (!reading->wrong_speed)
        return;
    reading->straight = smooth || regular;
    const bool straight = smooth || regular || !creeps;
    result->timing.speed = 1 + (straight ? gain : creep->sum / creep->ticks);
    if (straight)
        result->timing.offset = round((mean_y - gain * mean_x) * 100) / 100 + 0.0;
}

/* For a recording with a frame for each tick. A beat shows in the first changes as well as in all. */
static void fit_beat(blitref_review *review, blitref_clock_reading *reading) {
    blitref_recording *result = review->result;
    blitref_beat_change changes[BLITREF_BEAT_CHANGES] = {0};
    size_t count = 0;
    for (int64_t i = reading->first_change; i < result->frame_count && count < BLITREF_BEAT_CHANGES; i++)
        if (result->frames[i].changed && result->frames[i].t <= (double)review->tracker.desc.length - 1)
            changes[count++] =
                (blitref_beat_change){round(blitref_elapsed(review, i)), round(result->frames[i].t)};
    const blitref_beat beat = blitref_find_beat(changes, count);
    if (beat.bits < suspect_bits)
        return;
    const double gain = fabs(beat.speed - 1), speed = round(100 * beat.speed) / 100;
    const bool lasts =
        (gain >= quick_gain && beat.slips >= quick_slips) || (gain >= slow_gain && beat.slips >= slow_slips);
    if (beat.bits < (gain >= great_gain ? great_gain_bits : sure_bits) || !lasts) {
        result->timing.possible_speed = speed;
        return;
    }
    reading->wrong_speed = true;
    result->timing.speed = speed;
    result->timing.offset = round(changes[0].tick - speed * changes[0].frame) + 0.0;
}

void blitref_measure_speed(blitref_review *review, const blitref_creep *creep, double turn,
                           blitref_clock_reading *reading) {
    /* With a frame for each tick, the beat tells a modest gain from many drops better than the line does. */
    const bool has_beat = fabs(turn - 1) < 0.01;
    fit_line(review, creep, has_beat, reading);
    if (!reading->straight && has_beat)
        fit_beat(review, reading);
    if (reading->wrong_speed)
        blitref_forget_slips(review->result);
}
