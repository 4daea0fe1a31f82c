/* A beam search finds the shortest way to tell the series by the law, in bits,
 * and the evidence is how much shorter that is than telling it with no law at all. */
#include "verify/fit/align.h"

#include "verify/fit/ticks.h"

#include <stdlib.h>

enum { BEAM = 6, USUAL_SKIPS = 256 };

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
    int8_t count;
} beam;

/* What is kept of a path, to follow the best one back. */
typedef struct step {
    int32_t tick;
    int8_t from;
    bool explained;
} step;

typedef struct aligner {
    blitref_ticks ticks;
    double skip_bits[USUAL_SKIPS];
    double start_bits;
    step steps[][BEAM]; /* for each sample */
} aligner;

/* With no law, a sample is told by its distance from the one before, or outright if that is shorter. */
blitref_status blitref_price_chance(blitref_measured *s, blitref_error *err) {
    s->chance_bits = malloc(s->count * sizeof *s->chance_bits);
    if (!s->chance_bits)
        return blitref_fail_memory(err);
    const double unit = s->resolution + 2 * s->tolerance, outright = log2(s->range / unit + 1);
    for (size_t i = 0; i < s->count; i++) {
        const double steps = i ? fabs(s->values[i] - s->values[i - 1]) / unit : INFINITY;
        s->chance_bits[i] = steps == 0 ? next_tick_bits : fmin(outright, 2 * log2(steps + 1) + 1);
    }
    return BLITREF_OK;
}

static double skip_bits(int32_t ticks) {
    return 2 * log2(ticks) + 1.5;
}

static double advance_bits(const aligner *a, const path *p, int32_t ticks) {
    if (ticks == p->missed + 1)
        return next_tick_bits;
    if (ticks == 0)
        return repeat_bits;
    if (ticks == p->stride * (p->missed + 1))
        return same_stride_bits;
    return ticks < USUAL_SKIPS ? a->skip_bits[ticks] : skip_bits(ticks);
}

static inline void offer(beam *b, path p) {
    if (b->count == BEAM && p.bits >= b->paths[BEAM - 1].bits)
        return;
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

static inline bool shows(aligner *a, int32_t tick, blitref_band band) {
    return blitref_in_band(band, blitref_tick_at(&a->ticks, tick).value);
}

static void start_paths(aligner *a, const path *p, int8_t from, double sample, beam *next) {
    const blitref_starts *starts = blitref_starts_of(&a->ticks, sample);
    for (int32_t i = 0; i < starts->count; i++)
        offer(next, (path){p->bits + a->start_bits, starts->ticks[i], 1, .from = from, .started = true});
}

static inline void go_to(const aligner *a, const path *p, int8_t from, int32_t tick, beam *next) {
    const int32_t ticks = tick - p->tick;
    offer(next, (path){p->bits + advance_bits(a, p, ticks), tick, ticks && !p->missed ? ticks : p->stride,
                       .from = from, .started = true});
}

static void extend(aligner *a, const path *p, int8_t from, double sample, beam *next) {
    const blitref_band band = blitref_band_of(a->ticks.model, sample);
    const int32_t usual = p->tick + p->stride * (p->missed + 1), following = p->tick + p->missed + 1;
    if (usual != following && shows(a, usual, band))
        go_to(a, p, from, usual, next);
    if (shows(a, p->tick, band))
        go_to(a, p, from, p->tick, next);
    if (shows(a, following, band)) {
        go_to(a, p, from, following, next);
        return;
    }
    int32_t found[2];
    for (int32_t i = 0, count = blitref_ticks_after(&a->ticks, p->tick, sample, found); i < count; i++)
        go_to(a, p, from, found[i], next);
}

/* Fills the steps from sample `first` on, and gives the bits that the best path saves. */
static double search(aligner *a, size_t first) {
    const blitref_measured *series = a->ticks.model->series;
    beam beams[2] = {{.count = 1}}, *before = &beams[0];
    double chance = 0;
    for (size_t i = first; i < series->count; i++) {
        beam *next = before == &beams[0] ? &beams[1] : &beams[0];
        next->count = 0;
        const double bits = series->chance_bits[i > first ? i : 0];
        chance += bits;
        for (int8_t from = 0; from < before->count; from++) {
            path p = before->paths[from];
            /* Paths only grow, and the rest are no shorter. */
            if (next->count == BEAM && p.bits >= next->paths[BEAM - 1].bits)
                break;
            if (p.started)
                extend(a, &p, from, series->values[i], next);
            else
                start_paths(a, &p, from, series->values[i], next);
            p.bits += bits + unexplained_bits * (double)(i == first ? first + 1 : 1);
            p.missed++;
            p.from = from;
            offer(next, p);
        }
        for (const path *p = next->paths; p < next->paths + next->count; p++)
            a->steps[i][p - next->paths] = (step){p->tick, p->from, p->started && !p->missed};
        before = next;
    }
    return chance - before->paths[0].bits;
}

static blitref_fit_sample sample_of(aligner *a, size_t i, step s) {
    const blitref_model *model = a->ticks.model;
    if (!s.explained)
        return (blitref_fit_sample){model->series->values[i], NAN, NAN};
    const double value = blitref_tick_at(&a->ticks, s.tick).value, unit = model->series->resolution;
    return (blitref_fit_sample){model->series->values[i], s.tick + model->phase,
                                model->down ? floor(value + 1e-9) : round(value / unit) * unit};
}

/* Follows the best path back. The samples before `first` equal it, and lead up to it. */
static void trace_back(aligner *a, size_t first, blitref_fit_sample *samples,
                       blitref_fit_candidate *candidate) {
    const blitref_measured *series = a->ticks.model->series;
    step s = a->steps[series->count - 1][0];
    int32_t later_tick = 0;
    for (size_t i = series->count, later = 0; i-- > 0;) {
        if (samples)
            samples[i] = sample_of(a, i, s);
        if (s.explained) {
            const int64_t ticks = later_tick - s.tick, samples_apart = (int64_t)(later - i);
            if (candidate->explained++) {
                candidate->skipped += ticks > samples_apart ? ticks - samples_apart : 0;
                candidate->repeated += ticks == 0;
            }
            later = i;
            later_tick = s.tick;
        }
        if (i > first)
            s = a->steps[i - 1][s.from];
        else if (shows(a, s.tick - 1, blitref_band_of(a->ticks.model, series->values[i])))
            s.tick--;
    }
}

blitref_status blitref_align_series(const blitref_model *model, blitref_fit_sample *samples,
                                    blitref_fit_candidate *candidate, blitref_error *err) {
    const blitref_measured *series = model->series;
    aligner *a = malloc(sizeof *a + series->count * sizeof *a->steps);
    if (!a)
        return blitref_fail_memory(err);
    blitref_ticks_begin(&a->ticks, model);
    for (int32_t ticks = 1; ticks < USUAL_SKIPS; ticks++)
        a->skip_bits[ticks] = skip_bits(ticks);
    a->start_bits = log2(model->keys->items[model->keys->count - 1].t - model->keys->items[0].t + 2);
    /* Of the equal samples that a series starts with, only the last says when it is. */
    size_t first = 0;
    while (first + 1 < series->count && series->values[first + 1] == series->values[0])
        first++;
    candidate->evidence = search(a, first);
    trace_back(a, first, samples, candidate);
    free(a);
    return BLITREF_OK;
}
