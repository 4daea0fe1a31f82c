#include "verify/align/nearest.h"

#include "base/box.h"
#include "base/wide.h"
#include "verify/thresholds.h"

#include <math.h>
#include <stdlib.h>

enum { LONGEST_DESCENT = 32, FARTHEST_NEIGHBOUR = 48, SPREAD_PICTURES = 2048, COARSE_SHARE = 8 };

void blitref_search_forget(blitref_picture_search *search) {
    for (size_t i = 0; i < BLITREF_MISFITS_KEPT; i++)
        search->pictures[i] = -1;
}

static blitref_misfit measure(blitref_picture_search *search, int64_t picture, int64_t limit) {
    return blitref_misfit_of(&search->frame->measured, blitref_picture_thumbnail(search->ticks, picture),
                             limit);
}

blitref_misfit blitref_search_misfit(blitref_picture_search *search, int64_t picture) {
    const int64_t slot = picture % BLITREF_MISFITS_KEPT;
    if (search->pictures[slot] != picture) {
        search->pictures[slot] = picture;
        search->misfits[slot] = measure(search, picture, INT64_MAX);
    }
    return search->misfits[slot];
}

static bool better(blitref_misfit a, blitref_misfit b) {
    return a.beyond != b.beyond ? a.beyond < b.beyond : a.apart < b.apart;
}

static int64_t last_picture(const blitref_picture_search *search) {
    return (int64_t)search->ticks->picture_count - 1;
}

int64_t blitref_search_downhill(blitref_picture_search *search, int64_t from) {
    for (int32_t step = 0; step < LONGEST_DESCENT && blitref_search_misfit(search, from).apart > 0; step++) {
        int64_t best = from;
        for (int64_t other = from + 1; other >= from - 1; other -= 2)
            if (other >= 0 && other <= last_picture(search) &&
                better(blitref_search_misfit(search, other), blitref_search_misfit(search, best)))
                best = other;
        if (best == from)
            break;
        from = best;
    }
    return from;
}

/* Of equals, `best` stays, and then the earliest. */
static int64_t best_of(blitref_picture_search *search, blitref_run pictures, int64_t stride, int64_t best) {
    blitref_misfit least = blitref_search_misfit(search, best);
    for (int64_t picture = pictures.first; picture <= pictures.last && least.apart > 0; picture += stride) {
        const blitref_misfit misfit = measure(search, picture, least.beyond);
        if (better(misfit, least)) {
            least = misfit;
            best = picture;
        }
    }
    return best;
}

static blitref_run window_around(const blitref_picture_search *search, int64_t centre) {
    const int32_t room = (int32_t)search->ticks->room, last = (int32_t)last_picture(search);
    const int32_t first = blitref_clamp(centre - room / 2, 0, blitref_max(last - room + 1, 0));
    return (blitref_run){first, blitref_min(first + room - 1, last)};
}

int64_t blitref_search_around(blitref_picture_search *search, int64_t centre, int64_t best) {
    return best_of(search, window_around(search, centre), 1, best);
}

/* An odd stride meets more phases of a loop. */
int64_t blitref_search_everywhere(blitref_picture_search *search, int64_t best) {
    const int64_t last = last_picture(search);
    const int64_t found = best_of(search, (blitref_run){0, last}, last / SPREAD_PICTURES | 1, best);
    return found == best ? best : blitref_search_around(search, found, found);
}

/* One stray sample of an encoder's does not tell two pictures apart. */
static int64_t as_good_as(blitref_picture_search *search, int64_t best) {
    const blitref_measured_frame *frame = &search->frame->measured;
    return blitref_search_misfit(search, best).beyond + (blitref_is_noisy(frame) ? frame->flat : 0);
}

blitref_run blitref_search_neighbours(blitref_picture_search *search, int64_t best) {
    const int64_t limit = as_good_as(search, best);
    blitref_run found = {best, best};
    while (found.first > 0 && best - found.first < FARTHEST_NEIGHBOUR &&
           blitref_search_misfit(search, found.first - 1).beyond <= limit)
        found.first--;
    while (found.last < last_picture(search) && found.last - best < FARTHEST_NEIGHBOUR &&
           blitref_search_misfit(search, found.last + 1).beyond <= limit)
        found.last++;
    return found;
}

void blitref_search_twins(blitref_picture_search *search, int64_t best, blitref_run neighbours,
                          blitref_run runs[BLITREF_MAX_RUNS], size_t *count) {
    const int64_t limit = as_good_as(search, best);
    const blitref_run window = window_around(search, best);
    for (int64_t picture = window.first; picture <= window.last && *count < BLITREF_MAX_RUNS; picture++)
        if ((picture < neighbours.first || picture > neighbours.last) &&
            measure(search, picture, limit).beyond <= limit)
            runs[(*count)++] = blitref_run_of(search->ticks, picture);
}

/* A GPU's rounding brightens a whole fade, which alone would pull the time towards a brighter one. */
BLITREF_WIDE blitref_misfit misfit_of_pixels(const blitref_image *a, const blitref_image *b) {
    blitref_misfit sum = {0};
    for (int32_t y = 0; y < a->height; y++) {
        const uint8_t *p = blitref_image_at(a, 0, y), *q = blitref_image_at(b, 0, y);
        int32_t beyond = 0, apart = 0;
        for (int32_t i = 0; i < 4 * a->width; i++) {
            const int32_t levels = i % 4 < 3 ? abs(p[i] - q[i]) : 0;
            beyond += blitref_max(levels - BLITREF_ROUNDING_LEVELS, 0);
            apart += levels;
        }
        sum.beyond += beyond;
        sum.apart += apart;
    }
    return sum;
}

/* A lossless frame's pixels tell finer steps than its thumbnail does. */
static blitref_misfit misfit_at(blitref_picture_search *search, double t) {
    const blitref_observation *frame = search->frame;
    if (frame->lossless)
        return misfit_of_pixels(&frame->screen, blitref_draw_time(search->ticks, t));
    return blitref_misfit_of(&frame->measured, blitref_time_thumbnail(search->ticks, t), INT64_MAX);
}

double blitref_search_between_ticks(blitref_picture_search *search, double t, int32_t finest, bool insist) {
    double best = t;
    blitref_misfit least = misfit_at(search, t);
    for (int32_t share = 2; share <= finest && (share <= COARSE_SHARE || insist || best != t); share *= 2) {
        const double from = best;
        for (int32_t way = 1; way >= -1 && least.apart > 0; way -= 2) {
            const double other = fmax(from + (double)way / share, 0);
            const blitref_misfit misfit = misfit_at(search, other);
            if (better(misfit, least)) {
                least = misfit;
                best = other;
            }
        }
    }
    return best;
}
