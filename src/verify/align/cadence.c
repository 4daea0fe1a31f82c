#include "verify/align/cadence.h"

#include <math.h>

/* A speed shows in the first changes as well as in all. */
enum { MOST_CHANGES = 512, MOST_SPEEDS = 4096, STEPS_A_TICK = 8 };

/* When a frame came, and the ticks from `low` to before `high` that the clock then had. */
typedef struct change {
    double elapsed, low, high;
} change;

/* The fewest times that a clock of this speed must be set to give every change. A picture may be shown for
 * `lag` ticks after its own. */
static double slips_at(const change *changes, size_t count, double speed, double lag) {
    double found = 0;
    double low = -INFINITY, high = INFINITY;
    for (const change *c = changes; c < changes + count; c++) {
        const double from = c->low - speed * c->elapsed, to = c->high + lag - speed * c->elapsed;
        const bool slips = fmax(from - high, low - to) > -1e-6;
        found += slips;
        low = slips ? from : fmax(low, from);
        high = slips ? to : fmin(high, to);
    }
    return found;
}

/* To say of each slip where it falls among the places that can be told apart, and which way it goes. */
static double bits_of(double slips, double places) {
    return slips > 0 ? slips * (log2(fmax(places / slips, 1)) + 2) : 0;
}

/* The slope of a straight line through the changes, of which the vague ones count little. */
static double rough_speed(const change *changes, size_t count) {
    double n = 0, x = 0, y = 0, xx = 0, xy = 0;
    for (const change *c = changes; c < changes + count; c++) {
        const double width = fmax(c->high - c->low, 1), weight = 1 / (width * width);
        const double elapsed = c->elapsed - changes->elapsed, tick = (c->low + c->high) / 2;
        n += weight;
        x += weight * elapsed;
        y += weight * tick;
        xx += weight * elapsed * elapsed;
        xy += weight * elapsed * tick;
    }
    return (n * xy - x * y) / (n * xx - x * x);
}

static blitref_cadence best_cadence(const change *changes, size_t count, double places, double lag) {
    blitref_cadence best = {.speed = 1};
    const double span = count ? changes[count - 1].elapsed - changes->elapsed : 0;
    if (span <= 0)
        return best;
    const double plain = slips_at(changes, count, 1, lag);
    const double gain = (rough_speed(changes, count) - 1) * span;
    /* The recorder's own slips do not hide more than half of the port's, nor turn them round. */
    const int32_t steps = (int32_t)fmin(2 * fabs(gain) * STEPS_A_TICK, MOST_SPEEDS);
    double plateau = 1;
    for (int32_t i = 1; i <= steps && plain > 0; i++) {
        const double speed = 1 + 2 * gain / span * i / steps;
        const double left = slips_at(changes, count, speed, lag);
        /* A cadence is fixed by where its first and its last slip fall, each within one period. */
        const double price = 2 * log2(fmax(places / plain, 2));
        const double bits = bits_of(plain, places) - bits_of(left, places) - price;
        if (speed <= 0 || 2 * left > plain || bits < best.bits)
            continue;
        plateau = bits > best.bits ? speed : plateau;
        best = (blitref_cadence){(plateau + speed) / 2, bits, 16 * left < plain};
    }
    return best;
}

blitref_cadence blitref_find_cadence(const blitref_timed_frames *track, double end, double unit) {
    change changes[MOST_CHANGES];
    size_t count = 0;
    double places = 0;
    for (int64_t i = 0; i < track->count && count < MOST_CHANGES; i++) {
        const blitref_recorded_frame *frame = &track->frames[i];
        if (!frame->changed || frame->t >= end)
            continue;
        /* A whole tick is shown until the next is due, but a moment between two is the clock's own time. */
        const bool between = frame->t != floor(frame->t) && !frame->earlier && !frame->later;
        const change c = {blitref_elapsed(track, i), frame->t - frame->earlier - (between ? 0.25 : 0),
                          frame->t + frame->later + (between ? 0.25 : 1)};
        places += count ? fmin(1, (c.elapsed - changes[count - 1].elapsed) / (c.high - c.low)) : 0;
        changes[count++] = c;
    }
    /* A port may step once for each tick, or once for each frame, and then show a whole tick. */
    const blitref_cadence by_ticks = best_cadence(changes, count, places, 0);
    const blitref_cadence by_frames =
        unit > 1 ? best_cadence(changes, count, places, ceil(unit) - 1) : by_ticks;
    return by_frames.bits > by_ticks.bits ? by_frames : by_ticks;
}
