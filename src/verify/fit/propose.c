/* Keys for a series that has none: the shortest path from its first sample to its last, where two samples
 * are joined if a curve between them gives every sample on the way. */
#include "verify/fit/propose.h"
#include "verify/fit/keys.h"

#include <stdlib.h>

/* Easings are tried between samples at most this far apart, which keeps the search linear. */
enum { LONGEST_EASING = 240 };

typedef struct search {
    blitref_model model;
    size_t *before; /* each sample's predecessor on a shortest path, or SIZE_MAX */
    size_t *queue, queued;
} search;

static blitref_fit_key key_at(const search *s, size_t i) {
    return (blitref_fit_key){(double)i, s->model.series->values[i]};
}

static void reach(search *s, size_t from, size_t to) {
    if (s->before[to] == SIZE_MAX) {
        s->before[to] = from;
        s->queue[s->queued++] = to;
    }
}

/* The slopes that give all samples so far narrow with each one, until none is left. */
static void join_by_lines(search *s, size_t from) {
    const double *values = s->model.series->values;
    blitref_band slopes = {-INFINITY, INFINITY};
    for (size_t to = from + 1; to < s->model.series->count && slopes.low < slopes.high; to++) {
        const double ticks = (double)(to - from);
        if (blitref_in_band(slopes, (values[to] - values[from]) / ticks))
            reach(s, from, to);
        const blitref_band band = blitref_band_of(&s->model, values[to]);
        slopes.low = fmax(slopes.low, (band.low - values[from]) / ticks);
        slopes.high = fmin(slopes.high, (band.high - values[from]) / ticks);
    }
}

static bool gives(const search *s, size_t from, size_t to, size_t i) {
    return blitref_in_band(blitref_band_of(&s->model, s->model.series->values[i]),
                           blitref_curve_between(s->model.curve, key_at(s, from), key_at(s, to), (double)i));
}

static void join_by_curves(search *s, size_t from) {
    const double *values = s->model.series->values;
    bool level = true;
    for (size_t to = from + 1; to < s->model.series->count && (level || to <= from + LONGEST_EASING); to++) {
        const bool stays = level && values[to] == values[from];
        level = stays;
        if (s->before[to] != SIZE_MAX || !(stays || gives(s, from, to, from + (to - from) / 2)))
            continue;
        size_t i = stays ? to : from + 1;
        while (i < to && gives(s, from, to, i))
            i++;
        if (i == to)
            reach(s, from, to);
    }
}

/* Replaces `keys` if this model needs fewer. */
static void try_model(search *s, blitref_fit_keys *keys) {
    const size_t last = s->model.series->count - 1;
    for (size_t i = 0; i <= last; i++)
        s->before[i] = SIZE_MAX;
    s->queued = 0;
    reach(s, 0, 0);
    for (size_t next = 0; s->before[last] == SIZE_MAX; next++) {
        const size_t from = s->queue[next];
        const double *values = s->model.series->values;
        /* No key is needed inside a level stretch. */
        if (from > 0 && values[from - 1] == values[from] && values[from + 1] == values[from] &&
            s->before[from + 1] != SIZE_MAX && from + LONGEST_EASING <= last &&
            values[from + LONGEST_EASING] == values[from])
            continue;
        (s->model.curve->law == BLITREF_FIT_LINEAR ? join_by_lines : join_by_curves)(s, from);
    }
    size_t count = 1;
    for (size_t i = last; i > 0; i = s->before[i])
        count++;
    if (keys->count && count >= keys->count)
        return;
    keys->count = count;
    for (size_t i = last; count > 0; i = s->before[i])
        keys->items[--count] = key_at(s, i);
}

blitref_status blitref_propose_keys(const blitref_measured *series, blitref_fit_keys *keys,
                                    blitref_error *err) {
    search s = {{series}, malloc(2 * series->count * sizeof *s.before)};
    *keys = (blitref_fit_keys){malloc(series->count * sizeof *keys->items)};
    if (!s.before || !keys->items) {
        free(s.before);
        blitref_fit_keys_free(keys);
        return blitref_fail_memory(err);
    }
    s.queue = s.before + series->count;
    for (size_t c = 0; c < BLITREF_CURVES; c++)
        for (int down = series->resolution == 1; down >= 0; down--) {
            s.model.curve = &blitref_curves[c];
            s.model.down = down;
            try_model(&s, keys);
        }
    free(s.before);
    return BLITREF_OK;
}
