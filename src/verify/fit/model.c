#include "verify/fit/model.h"

#include <stdlib.h>

enum { VOTING_SAMPLES = 256, MAX_VOTES = 4096, BISECTIONS = 40 };

size_t blitref_key_before(const blitref_fit_keys *keys, double t) {
    size_t low = 0, high = keys->count;
    while (high - low > 1) {
        const size_t middle = low + (high - low) / 2;
        *(keys->items[middle].t <= t ? &low : &high) = middle;
    }
    return low;
}

double blitref_model_value(const blitref_model *model, double t) {
    const size_t at = blitref_key_before(model->keys, t);
    const blitref_fit_key *key = &model->keys->items[at];
    return t <= key->t || at + 1 == model->keys->count
               ? key->value
               : blitref_curve_between(model->curve, key[0], key[1], t);
}

/* When the curve from key[0] to key[1] passes `value`. */
static double time_of(const blitref_curve *curve, const blitref_fit_key *key, double value) {
    double early = key[0].t, late = key[1].t;
    for (int i = 0; i < BISECTIONS; i++) {
        const double middle = (early + late) / 2;
        const bool below = blitref_curve_between(curve, key[0], key[1], middle) < value;
        *(below == (key[1].value > key[0].value) ? &early : &late) = middle;
    }
    return late;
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
            const double one = time_of(model->curve, key, band.low),
                         other = time_of(model->curve, key, band.high);
            if (one == other || fabs(one - other) >= 1)
                continue;
            votes[count++] = (vote){fmin(one, other) - floor(fmin(one, other)), 1};
            votes[count++] = (vote){fmax(one, other) - floor(fmax(one, other)), -1};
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
