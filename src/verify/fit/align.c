/* Which tick each sample shows. A beam search finds the shortest way to tell the series by the law, in bits,
 * and the evidence is how much shorter that is than telling it with no law at all. */
#include "verify/fit/model.h"

#include <stdlib.h>

enum { BEAM = 6, SEGMENTS_AHEAD = 8 };

static const double next_tick_bits = 0.3, same_stride_bits = 1, repeat_bits = 2.5, unexplained_bits = 6;

typedef struct path {
    double bits;
    int32_t tick;   /* of the last sample that was explained */
    int32_t stride; /* ticks to that one from the one before */
    int32_t missed; /* samples since then */
    int8_t from;    /* its place in the beam of the sample before */
    bool started;
} path;

typedef struct beam {
    path paths[BEAM]; /* best first */
    int count;
} beam;

/* With no law, a sample is told by its distance from the one before, or outright if that is shorter. */
static double chance_bits(const blitref_measured *s, size_t i) {
    const double unit = s->resolution + 2 * s->tolerance, outright = log2(s->range / unit + 1);
    const double steps = i ? fabs(s->values[i] - s->values[i - 1]) / unit : INFINITY;
    return steps == 0 ? next_tick_bits : fmin(outright, 2 * log2(steps + 1) + 1);
}

static double advance_bits(const path *p, int32_t ticks) {
    if (ticks == p->missed + 1)
        return next_tick_bits;
    if (ticks == 0)
        return repeat_bits;
    return ticks == p->stride * (p->missed + 1) ? same_stride_bits : 2 * log2(ticks) + 1.5;
}

static void offer(beam *b, path p) {
    int at = 0;
    while (at < b->count && (b->paths[at].tick != p.tick || b->paths[at].started != p.started))
        at++;
    if (at == b->count && b->count < BEAM)
        b->count++;
    else if (p.bits >= b->paths[at -= at == BEAM].bits)
        return;
    for (; at > 0 && b->paths[at - 1].bits > p.bits; at--)
        b->paths[at] = b->paths[at - 1];
    b->paths[at] = p;
}

static bool shows(const blitref_model *model, int32_t tick, blitref_band band) {
    return blitref_in_band(band, blitref_model_value(model, tick + model->phase));
}

/* The first tick from `low` to `high` at which a stretch that only rises, or only falls, has passed `value`.
 */
static int32_t first_past(const blitref_model *model, int32_t low, int32_t high, bool rising, double value) {
    for (high++; low < high;) {
        const int32_t middle = low + (high - low) / 2;
        if ((blitref_model_value(model, middle + model->phase) >= value) == rising)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* The ticks from `from` on, between key `k` and the next, that show the band. */
static bool ticks_showing(const blitref_model *model, size_t k, int32_t from, blitref_band band,
                          int32_t ends[2]) {
    const blitref_fit_key *a = &model->keys->items[k], *b = k + 1 < model->keys->count ? a + 1 : a;
    if (band.high <= fmin(a->value, b->value) || band.low > fmax(a->value, b->value))
        return false;
    const int32_t low = (int32_t)fmax(from, ceil(a->t - model->phase) - (k == 0));
    const int32_t high = a == b ? low : (int32_t)ceil(b->t - model->phase) - 1;
    const bool rising = b->value >= a->value;
    ends[0] = first_past(model, low, high, rising, rising ? band.low : band.high);
    ends[1] = first_past(model, ends[0], high, rising, rising ? band.high : band.low) - 1;
    return ends[0] <= ends[1];
}

static void start_paths(const blitref_model *model, const path *p, int8_t from, blitref_band band,
                        beam *next) {
    const blitref_fit_keys *keys = model->keys;
    const double bits = p->bits + log2(keys->items[keys->count - 1].t - keys->items[0].t + 2);
    int32_t ends[2];
    for (size_t k = 0, found = 0; k < keys->count && found < BEAM; k++)
        if (ticks_showing(model, k, -BLITREF_MAX_TICK - 2, band, ends)) {
            offer(next, (path){bits, ends[1], 1, .from = from, .started = true});
            found++;
        }
}

static void go_to(const path *p, int8_t from, int32_t tick, beam *next) {
    const int32_t ticks = tick - p->tick;
    offer(next, (path){p->bits + advance_bits(p, ticks), tick, ticks && !p->missed ? ticks : p->stride,
                       .from = from, .started = true});
}

static void extend(const blitref_model *model, const path *p, int8_t from, blitref_band band, beam *next) {
    const int32_t usual = p->tick + p->stride * (p->missed + 1), following = p->tick + p->missed + 1;
    if (usual != following && shows(model, usual, band))
        go_to(p, from, usual, next);
    if (shows(model, p->tick, band))
        go_to(p, from, p->tick, next);
    if (shows(model, following, band)) {
        go_to(p, from, following, next);
        return;
    }
    int32_t ends[2];
    const size_t first = blitref_key_before(model->keys, p->tick + model->phase);
    for (size_t k = first, found = 0; k < model->keys->count && k < first + SEGMENTS_AHEAD && found < 2; k++)
        if (ticks_showing(model, k, p->tick + 1, band, ends)) {
            go_to(p, from, ends[0], next);
            found++;
        }
}

static void explain(const blitref_model *model, blitref_fit_sample *sample, int32_t tick) {
    const double value = blitref_model_value(model, sample->t = tick + model->phase),
                 unit = model->series->resolution;
    sample->predicted = model->down ? floor(value + 1e-9) : round(value / unit) * unit;
}

/* Follows the best path back. The samples before `first` equal it, and lead up to it. */
static void trace_back(const blitref_model *model, const beam *beams, size_t first,
                       blitref_fit_sample *samples, blitref_fit_candidate *candidate) {
    const blitref_measured *series = model->series;
    path p = beams[series->count - 1].paths[0];
    for (size_t i = series->count; i-- > 0;) {
        samples[i] = (blitref_fit_sample){series->values[i], NAN, NAN};
        if (p.started && !p.missed)
            explain(model, &samples[i], p.tick);
        if (i > first)
            p = beams[i - 1].paths[p.from];
        else if (shows(model, p.tick - 1, blitref_band_of(model, series->values[i])))
            p.tick--;
    }
    for (size_t i = 0, last = 0; i < series->count; i++) {
        if (isnan(samples[i].t))
            continue;
        const int64_t ticks = candidate->explained++ ? llround(samples[i].t - samples[last].t) : 1;
        const int64_t samples_apart = candidate->explained > 1 ? (int64_t)(i - last) : 1;
        candidate->skipped += ticks > samples_apart ? ticks - samples_apart : 0;
        candidate->repeated += ticks == 0;
        last = i;
    }
}

blitref_status blitref_align_series(const blitref_model *model, blitref_fit_sample *samples,
                                    blitref_fit_candidate *candidate, blitref_error *err) {
    const blitref_measured *series = model->series;
    beam *beams = calloc(series->count, sizeof *beams);
    if (!beams)
        return blitref_fail_memory(err);
    /* Of the equal samples that a series starts with, only the last says when it is. */
    size_t first = 0;
    while (first + 1 < series->count && series->values[first + 1] == series->values[0])
        first++;
    const beam start = {.count = 1};
    double chance = 0;
    for (size_t i = first; i < series->count; i++) {
        const beam *before = i > first ? &beams[i - 1] : &start;
        const blitref_band band = blitref_band_of(model, series->values[i]);
        const double bits = chance_bits(series, i > first ? i : 0);
        chance += bits;
        for (int8_t from = 0; from < before->count; from++) {
            path p = before->paths[from];
            (p.started ? extend : start_paths)(model, &p, from, band, &beams[i]);
            p.bits += bits + unexplained_bits * (double)(i == first ? first + 1 : 1);
            p.missed++;
            p.from = from;
            offer(&beams[i], p);
        }
    }
    candidate->evidence = chance - beams[series->count - 1].paths[0].bits;
    trace_back(model, beams, first, samples, candidate);
    free(beams);
    return BLITREF_OK;
}
