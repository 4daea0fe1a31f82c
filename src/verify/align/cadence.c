#include "verify/align/cadence.h"

#include <math.h>

/* A speed shows in the first changes as well as in all. */
enum { MOST_CHANGES = 512, MOST_SPEEDS = 4096, STEPS_A_TICK = 8 };

/* When a frame came, and the ticks from `low` to before `high` that the clock then had. */
typedef struct change {
    double elapsed, low, high;
} change;

typedef struct slips {
    double count, size_bits;
} slips;

/* The fewest times that a clock of this speed must be set to give every change. A picture may be shown for
 * `lag` ticks after its own. */
static slips slips_at(const change *changes, size_t count, double speed, double lag) {
    slips found = {0};
    double low = -INFINITY, high = INFINITY;
    for (const change *c = changes; c < changes + count; c++) {
        const double from = c->low - speed * c->elapsed, to = c->high + lag - speed * c->elapsed;
        const double gap = fmax(from - high, low - to);
        if (gap > -1e-6) {
            found.count++;
            found.size_bits += log2(floor(gap + 1e-6) + 1);
        }
        low = gap > -1e-6 ? from : fmax(low, from);
        high = gap > -1e-6 ? to : fmin(high, to);
    }
    return found;
}

/* To say of each slip where it falls among the places that can be told apart, which way it goes and how far.
 */
static double bits_of(slips s, double places) {
    return s.count > 0 ? s.count * (log2(fmax(places / s.count, 1)) + 2) + s.size_bits : 0;
}

blitref_cadence blitref_find_cadence(const blitref_timed_frames *track, double end, double unit) {
    change changes[MOST_CHANGES];
    size_t count = 0;
    double places = 0;
    for (int64_t i = 0; i < track->count && count < MOST_CHANGES; i++) {
        const blitref_recorded_frame *frame = &track->frames[i];
        if (!frame->changed || frame->t >= end)
            continue;
        /* A time between ticks is an estimate, which may lie on either side of a whole one. */
        const double tick = frame->t == floor(frame->t) ? frame->t : frame->t - 0.5;
        const change c = {blitref_elapsed(track, i), tick - frame->earlier, tick + frame->later + 1};
        places += count ? fmin(1, (c.elapsed - changes[count - 1].elapsed) / (c.high - c.low)) : 0;
        changes[count++] = c;
    }
    blitref_cadence best = {.speed = 1};
    const double span = count ? changes[count - 1].elapsed - changes->elapsed : 0;
    if (span <= 0)
        return best;
    const slips plain = slips_at(changes, count, 1, 0);
    double gain = 0;
    for (size_t i = 1; i < count; i++)
        gain += changes[i].low - changes[i - 1].low - (changes[i].elapsed - changes[i - 1].elapsed);
    /* The recorder's own slips do not hide more than half of the port's, nor turn them round. */
    const int32_t steps = (int32_t)fmin(2 * fabs(gain) * STEPS_A_TICK, MOST_SPEEDS);
    double plateau = 1;
    for (int32_t i = 1; i <= steps && plain.count > 0; i++) {
        const double speed = 1 + 2 * gain / span * i / steps;
        /* A port may step once for each frame, and not for each tick. */
        const slips left = slips_at(changes, count, speed, unit - 1);
        /* A cadence is fixed by where its first and its last slip fall, each within one period. */
        const double price = 2 * log2(fmax(places / plain.count, 2));
        const double bits = bits_of(plain, places) - bits_of(left, places) - price;
        if (speed <= 0 || 2 * left.count > plain.count || bits < best.bits)
            continue;
        plateau = bits > best.bits ? speed : plateau;
        best = (blitref_cadence){(plateau + speed) / 2, bits, 16 * left.count < plain.count};
    }
    return best;
}
