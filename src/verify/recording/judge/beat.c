#include "verify/recording/judge/beat.h"

#include <math.h>
#include <stdbool.h>

/* A longer slip, such as a hold that is cut short, is still one event. */
enum { LONGEST_SLIP = 3 };
enum { FEWEST_SLIPS = 3, MOST_SPEEDS = 400 /* each way */ };

static const double least_gain = 0.025, most_gain = 0.45;
/* A slip that shows one change of picture early or late, as in a slow fade or under an encoder's noise. */
static const double displaced_bits = 3;
/* Wherever they fall, a capture with many slips is rarer than one with few. */
static const double slip_bits = 0.5;

typedef struct slips {
    double drops, repeats, displaced;
} slips;

/* Those that are left to the capture if the port's frame n shows the tick phase + n * speed, rounded down. */
static slips slips_left(const blitref_beat_change *changes, size_t count, double speed, double phase) {
    slips left = {0};
    double late_before = 0, slip_before = 0;
    for (size_t i = 0; i < count; i++) {
        const double due = ceil((changes[i].tick - phase) / speed), late = changes[i].frame - due;
        const double slip = i > 0 ? late - late_before : 0;
        const bool undone = fabs(slip) == 1 && slip == -slip_before;
        if (undone) {
            left.displaced++;
            *(slip > 0 ? &left.drops : &left.repeats) -= 1;
        } else {
            *(slip > 0 ? &left.repeats : &left.drops) += fmin(fabs(slip), LONGEST_SLIP);
        }
        /* It shows a tick that the port would have skipped. */
        left.displaced += slip == 0 && phase + due * speed >= changes[i].tick + 1;
        late_before = late;
        slip_before = undone ? 0 : slip;
    }
    return left;
}

/* To say at which of the places some events fall: the logarithm of a binomial coefficient. */
static double bits_to_place(double events, double places) {
    double bits = 0;
    for (int i = 0; i < (int)fmin(events, places / 2); i++)
        bits += log2((places - i) / (i + 1));
    return bits + fmax(0, events - places / 2);
}

static double bits_of(slips s, double places) {
    return bits_to_place(s.drops, places) + bits_to_place(s.repeats, places) + displaced_bits * s.displaced +
           slip_bits * (s.drops + s.repeats);
}

blitref_beat blitref_find_beat(const blitref_beat_change *changes, size_t count) {
    blitref_beat best = {.speed = 1};
    if (count < 2)
        return best;
    const blitref_beat_change *last = &changes[count - 1];
    const double span = last->tick - changes->tick, net = span - (last->frame - changes->frame);
    const slips plain = slips_left(changes, count, 1, 0);
    const double places = (double)count + plain.drops;
    if (span <= 0 || fabs(net) < 2 || plain.drops + plain.repeats < FEWEST_SLIPS)
        return best;
    const double plain_bits = bits_of(plain, places), step = fmax(0.125 / span, most_gain / MOST_SPEEDS);
    /* The capture's own slips do not hide more than half of the port's, nor turn them round. */
    for (int i = 0; least_gain + i * step <= fmin(most_gain, 2 * fabs(net) / span); i++) {
        const double gain = least_gain + i * step, speed = 1 + copysign(gain, net);
        const int phases = (int)ceil(2 / gain);
        for (int phase = 0; phase < phases; phase++) {
            const slips left = slips_left(changes, count, speed, speed * (phase + 0.5) / phases);
            const double taken = plain.drops + plain.repeats - left.drops - left.repeats;
            if (taken < FEWEST_SLIPS)
                continue;
            /* A beat is fixed by where its first and its last slip fall, each within one period. */
            const double bits = plain_bits - bits_of(left, places) - 2 * log2(fmax(span / taken, 4));
            if (bits > best.bits)
                best = (blitref_beat){speed, bits, taken};
        }
    }
    return best;
}
