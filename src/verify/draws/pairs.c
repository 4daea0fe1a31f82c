#include "verify/draws/pairs.h"

#include <math.h>
#include <stdlib.h>

enum { SAMPLED_FRAMES = 16, LOOK_AHEAD = 8, LOOK_AROUND = 1024 };

/* A quick count of the draws that both have in the same order. */
static int64_t agreement(const blitref_frame_summary *a, const blitref_frame_summary *b) {
    int64_t equal = 0;
    for (size_t i = 0, next = 0; i < a->count; i++) {
        for (size_t k = next; a->draws[i].visible && k < b->count && k < next + LOOK_AHEAD; k++) {
            if (blitref_summaries_equal(&a->draws[i], &b->draws[k])) {
                equal++;
                next = k + 1;
                break;
            }
        }
        while (next < b->count && !b->draws[next].visible)
            next++;
    }
    return equal;
}

int64_t blitref_find_offset(const blitref_timeline_summary *reference,
                            const blitref_timeline_summary *capture, int64_t likely) {
    const int64_t span = reference->count < capture->count ? reference->count : capture->count;
    int64_t best = likely, best_score = 0;
    for (int64_t step = 0; step <= 2 * BLITREF_MAX_LEAD_IN; step++) {
        const int64_t offset = likely + (step % 2 ? step + 1 : -step) / 2, first = offset < 0 ? -offset : 0;
        int64_t score = 0;
        for (int64_t i = 0; i < SAMPLED_FRAMES; i++) {
            const int64_t tick = first + i * (span - 1) / (SAMPLED_FRAMES - 1);
            if (tick < reference->count && tick + offset < capture->count)
                score += agreement(&reference->frames[tick], &capture->frames[tick + offset]);
        }
        /* Where nothing moves every offset fits, so another must fit clearly better. */
        if (score > best_score + (best == likely ? best_score / SAMPLED_FRAMES : 0)) {
            best = offset;
            best_score = score;
        }
    }
    return best;
}

static double distance(const blitref_draw_summary *a, const blitref_draw_summary *b) {
    double sum = 0;
    for (size_t i = 0; i < 6; i++)
        sum += fabsf(a->corners[i / 2][i % 2] - b->corners[i / 2][i % 2]);
    return sum;
}

/* Plain colours look alike, so they pair only where their colour or their place is the same. */
static bool may_pair(const blitref_draw_summary *a, const blitref_draw_summary *b) {
    return a->plain && b->plain && b->partner < 0 && a->content == b->content &&
           (a->content || distance(a, b) < 1 ||
            abs(a->colors[0].r - b->colors[0].r) + abs(a->colors[0].g - b->colors[0].g) +
                    abs(a->colors[0].b - b->colors[0].b) ==
                0);
}

void blitref_pair_draws(blitref_frame_summary *reference, blitref_frame_summary *capture) {
    for (int32_t pass = 0; pass < 3; pass++) {
        for (size_t i = 0, next = 0; i < reference->count; i++) {
            blitref_draw_summary *a = &reference->draws[i];
            const bool wanted = a->partner < 0 && a->visible == (pass < 2);
            double nearest = INFINITY;
            for (size_t n = 0; wanted && n < capture->count && n < 2 * LOOK_AROUND && nearest > 0; n++) {
                const size_t k =
                    (next + (n < LOOK_AROUND ? n : capture->count + LOOK_AROUND - 1 - n)) % capture->count;
                const blitref_draw_summary *b = &capture->draws[k];
                if (may_pair(a, b) &&
                    (pass == 0 ? blitref_summaries_equal(a, b) : distance(a, b) < nearest)) {
                    nearest = pass == 0 ? 0 : distance(a, b);
                    a->partner = (int32_t)k;
                }
            }
            if (a->partner >= 0) {
                capture->draws[a->partner].partner = (int32_t)i;
                next = (size_t)a->partner + 1;
            }
        }
    }
}
