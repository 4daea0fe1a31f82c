#include "verify/fit/model.h"

#include <stdlib.h>

enum { VOTING_SAMPLES = 256, MAX_VOTES = 4096, BISECTIONS = 40 };

size_t blitref_key_before(const blitref_fit_keys *keys, double t, size_t guess) {
    if (keys->items[guess].t <= t && (guess + 1 == keys->count || t < keys->items[guess + 1].t))
        return guess;
    size_t low = 0, high = keys->count;
    while (high - low > 1) {
        const size_t middle = low + (high - low) / 2;
        *(keys->items[middle].t <= t ? &low : &high) = middle;
    }
    return low;
}

double blitref_model_value(const blitref_model *model, size_t key, double t) {
    const blitref_fit_key *from = &model->keys->items[key];
    return t <= from->t || key + 1 == model->keys->count
               ? from->value
               : blitref_curve_between(model->curve, from[0], from[1], t);
}

/* When the curve from key[0] to key[1] passes each end of the band. False unless those are two times, less
 * than a tick apart. */
static bool times_of(const blitref_curve *curve, const blitref_fit_key *key, blitref_band band,
                     double late[2]) {
    const double values[2] = {band.low, band.high};
    double early[2] = {key[0].t, key[0].t};
    late[0] = late[1] = key[1].t;
    for (int i = 0; i < BISECTIONS; i++) {
        for (size_t end = 0; end < 2; end++) {
            const double middle = (early[end] + late[end]) / 2;
            const bool below = blitref_curve_between(curve, key[0], key[1], middle) < values[end];
            (below == (key[1].value > key[0].value) ? early : late)[end] = middle;
        }
        if (early[0] - late[1] >= 1 || early[1] - late[0] >= 1)
            return false;
    }
    return late[0] != late[1] && fabs(late[0] - late[1]) < 1;
}

typedef struct vote {
    double phase;
    int change; /* 1 where a sample's phases begin, -1 where they end */
} vote;

static int by_phase(const void *left, const void *right) {
    const vote *a = left, *b = right;
    return a->phase != b->phase ? (a->phase < b->phase ? -1 : 1) : a->change - b->change;
}

static size_t collect_votes(const blitref_model *model, vote *votes) {
    size_t count = 0;
    const blitref_measured *series = model->series;
    for (size_t i = 1, taken = 0; i < series->count && taken < VOTING_SAMPLES; i++) {
        if (series->values[i] == series->values[i - 1])
            continue;
        taken++;
        const blitref_band band = blitref_band_of(model, series->values[i]);
        for (size_t k = 0; k + 1 < model->keys->count && count < MAX_VOTES; k++) {
            const blitref_fit_key *key = &model->keys->items[k];
            if (key[0].t == key[1].t || band.high <= fmin(key[0].value, key[1].value) ||
                band.low > fmax(key[0].value, key[1].value))
                continue;
            double times[2];
            if (!times_of(model->curve, key, band, times))
                continue;
            const double first = fmin(times[0], times[1]), last = fmax(times[0], times[1]);
            votes[count++] = (vote){first - floor(first), 1};
            votes[count++] = (vote){last - floor(last), -1};
        }
    }
    return count;
}

blitref_status blitref_likely_phase(const blitref_model *model, double *phase, blitref_error *err) {
    vote *votes = malloc(MAX_VOTES * sizeof *votes);
    if (!votes)
        return blitref_fail_memory(err);
    const size_t count = collect_votes(model, votes);
    qsort(votes, count, sizeof *votes, by_phase);
    /* Spans that wrap past 1 lower every sum alike, so the greatest is still where most overlap. */
    *phase = 0;
    int sum = 0, most = -MAX_VOTES;
    for (size_t i = 0; i < count; i++)
        if ((sum += votes[i].change) > most) {
            most = sum;
            *phase =
                fmod((votes[i].phase + (i + 1 < count ? votes[i + 1].phase : votes[0].phase + 1)) / 2, 1);
        }
    free(votes);
    return BLITREF_OK;
}
