#include "base/engine.h"
#include "verify/fit/align.h"
#include "verify/fit/keys.h"
#include "verify/fit/propose.h"
#include "verify/median.h"

#include <stdlib.h>
#include <string.h>

/* A clock that runs a hair ahead, as one that counts in whole microseconds does. */
static const double hair = 1e-4;
/* What each freedom costs, and what a law must show after paying. */
static const double hair_bits = 2, phase_bits = 7, hold_bits = 1, easing_bits = 4, enough_bits = 8;

const char *blitref_fit_law_name(blitref_fit_law law) {
    static const char *const names[] = {"none", "linear", "hold", "eased"};
    return (size_t)law < BLITREF_COUNT(names) ? names[law] : "none";
}

static blitref_status measure(const blitref_series *series, double tolerance, blitref_measured *measured,
                              blitref_error *err) {
    if (series->count == 0 || series->count > BLITREF_MAX_SERIES)
        return blitref_fail(err, series->count ? BLITREF_ERR_LIMIT : BLITREF_ERR_ARGUMENT,
                            "a series has 1 to %d numbers, not %zu", BLITREF_MAX_SERIES, series->count);
    if (!(tolerance >= 0 && tolerance <= BLITREF_MAX_FIT_VALUE))
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "a tolerance of %g is not allowed", tolerance);
    double low = INFINITY, high = -INFINITY, scale = 1;
    for (size_t i = 0; i < series->count; i++) {
        const double value = series->values[i];
        if (!(fabs(value) <= BLITREF_MAX_FIT_VALUE))
            return blitref_fail(err, BLITREF_ERR_LIMIT, "number %zu, %.15g, is past the limit of %d", i + 1,
                                value, BLITREF_MAX_FIT_VALUE);
        low = fmin(low, value);
        high = fmax(high, value);
        /* Past three decimals lies only a 32-bit float's rounding. */
        while (scale < 1000 && fabs(value * scale - round(value * scale)) > 1e-6)
            scale *= 10;
    }
    *measured = (blitref_measured){series->values, series->count, 1 / scale, tolerance, high - low};
    return BLITREF_OK;
}

static blitref_status copy_keys(const blitref_fit_keys *keys, blitref_fit_keys *copy, blitref_error *err) {
    if (keys->count < 2 || keys->count > BLITREF_MAX_SERIES)
        return blitref_fail(err, BLITREF_ERR_ARGUMENT, "a law needs 2 to %d keys, not %zu",
                            BLITREF_MAX_SERIES, keys->count);
    for (size_t i = 0; i < keys->count; i++) {
        const blitref_fit_key key = keys->items[i];
        if (!(fabs(key.t) <= BLITREF_MAX_TICK && fabs(key.value) <= BLITREF_MAX_FIT_VALUE))
            return blitref_fail(err, BLITREF_ERR_LIMIT, "key %zu, %g:%g, is too large", i + 1, key.t,
                                key.value);
        if (i > 0 && key.t < keys->items[i - 1].t)
            return blitref_fail(err, BLITREF_ERR_ARGUMENT,
                                "key %zu, at %g, is earlier than the one before it", i + 1, key.t);
    }
    *copy = (blitref_fit_keys){malloc(keys->count * sizeof *keys->items), keys->count};
    if (!copy->items)
        return blitref_fail_memory(err);
    memcpy(copy->items, keys->items, keys->count * sizeof *keys->items);
    return BLITREF_OK;
}

static double curve_bits(blitref_fit_law law) {
    return law == BLITREF_FIT_EASED ? easing_bits : law == BLITREF_FIT_HOLD ? hold_bits : 0;
}

/* What the trials of all curves share. */
typedef struct trials {
    const blitref_measured *series;
    blitref_fit *fit;
    double key_bits;
    blitref_model models[BLITREF_CURVES]; /* behind each candidate */
} trials;

/* Finds one curve's best rounding and phase. */
static blitref_status try_curve(void *context, size_t curve, int32_t thread, blitref_error *err) {
    (void)thread;
    trials *all = context;
    blitref_model model = {all->series, &all->fit->keys, &blitref_curves[curve]};
    blitref_fit_candidate *best = &all->fit->candidates[curve];
    best->evidence = -INFINITY;
    const bool whole = model.series->resolution == 1;
    for (int down = whole; down >= 0; down--) {
        model.down = down;
        double phases[] = {0, hair, 0};
        const double prices[] = {0, hair_bits, phase_bits};
        BLITREF_TRY(blitref_likely_phase(&model, &phases[2], err));
        for (size_t i = 0; i < BLITREF_COUNT(phases); i++) {
            model.phase = phases[i];
            blitref_fit_candidate tried = {model.curve->law, model.curve->name,
                                           down    ? "down"
                                           : whole ? "nearest"
                                                   : "none",
                                           model.phase};
            BLITREF_TRY(blitref_align_series(&model, NULL, &tried, err));
            tried.evidence -= prices[i] + curve_bits(tried.law) + all->key_bits;
            if (tried.evidence > best->evidence) {
                *best = tried;
                all->models[curve] = model;
            }
            if (tried.explained == (int64_t)all->series->count && !tried.skipped && !tried.repeated)
                return BLITREF_OK;
        }
    }
    return BLITREF_OK;
}

static void judge(blitref_fit *fit) {
    /* An insertion sort keeps the order of the table among equals. */
    for (size_t i = 1; i < fit->candidate_count; i++)
        for (blitref_fit_candidate *c = &fit->candidates[i];
             c > fit->candidates && c[0].evidence > c[-1].evidence; c--) {
            const blitref_fit_candidate moved = c[0];
            c[0] = c[-1];
            c[-1] = moved;
        }
    const blitref_fit_candidate *best = &fit->candidates[0];
    const bool explains = 10 * best->explained >= 9 * (int64_t)fit->sample_count;
    bool alone = true;
    for (size_t i = 1; i < fit->candidate_count; i++) {
        const blitref_fit_candidate *rival = &fit->candidates[i];
        alone &= rival->law == best->law ||
                 rival->evidence + curve_bits(rival->law) < best->evidence + curve_bits(best->law) - 1;
    }
    /* A key for every few samples would describe anything. */
    const bool frugal = !fit->keys_proposed || 3 * (fit->keys.count - 1) <= fit->sample_count;
    /* Level stretches are cheap to tell with no law, so a hold's own keys never pay for themselves. */
    const bool staircase = fit->keys_proposed && best->law == BLITREF_FIT_HOLD && fit->keys.count > 2 &&
                           5 * (fit->keys.count - 1) <= fit->sample_count;
    if (explains && alone && frugal && (best->evidence >= enough_bits || staircase))
        fit->law = best->law;
    else if (best->explained == (int64_t)fit->sample_count && (!fit->keys_proposed || fit->keys.count <= 2))
        fit->verdict = BLITREF_UNDETERMINED;
    else
        fit->verdict = BLITREF_DIFFERS;
}

/* Sorts `values`; gives how many are different, and the most common: of equals, that nearest to `near`. */
static int64_t tally(double *values, size_t count, double near, double *mode, int64_t *times) {
    qsort(values, count, sizeof *values, blitref_ascending);
    int64_t different = 0, run = 0;
    for (size_t i = 0; i < count; i++) {
        run = i > 0 && values[i] == values[i - 1] ? run + 1 : 1;
        different += run == 1;
        if (run > *times || (run == *times && fabs(values[i] - near) < fabs(*mode - near))) {
            *times = run;
            *mode = values[i];
        }
    }
    return different;
}

/* A step belongs to the segment in which its middle lies. `steps` has room for all samples or keys. */
static void describe_segments(blitref_fit *fit, double resolution, double *steps) {
    const blitref_fit_sample *samples = fit->samples;
    for (size_t k = 0, sample = 0, pair = 1; k + 1 < fit->keys.count; k++) {
        const blitref_fit_key from = fit->keys.items[k], to = fit->keys.items[k + 1];
        if (to.t == from.t)
            continue;
        blitref_fit_segment *segment = &fit->segments[fit->segment_count++];
        *segment =
            (blitref_fit_segment){from, to, .predicted_step = (to.value - from.value) / (to.t - from.t)};
        for (; sample < fit->sample_count && !(samples[sample].t > to.t); sample++)
            segment->samples += samples[sample].t >= from.t;
        size_t count = 0;
        for (; pair < fit->sample_count && !(samples[pair - 1].t + samples[pair].t > 2 * to.t); pair++)
            if (samples[pair - 1].t + samples[pair].t >= 2 * from.t)
                steps[count++] = round((samples[pair].measured - samples[pair - 1].measured) / resolution);
        tally(steps, count, segment->predicted_step / resolution, &segment->modal_step,
              &segment->modal_count);
        segment->modal_step *= resolution;
    }
    for (size_t k = 0; k < fit->keys.count; k++)
        steps[k] = fit->keys.items[k].value;
    fit->hold_values = tally(steps, fit->keys.count, 0, &(double){0}, &(int64_t){0});
}

static blitref_status try_curves(const blitref_measured *series, int32_t threads, blitref_fit *fit,
                                 blitref_error *err) {
    /* A key that was chosen to fit costs its value and its distance from the one before. */
    const double count = (double)fit->keys.count;
    const double key_bits =
        count * (log2(series->range / series->resolution + 1) + log2((double)series->count / count) + 1);
    trials all = {series, fit, fit->keys_proposed ? key_bits : 0};
    BLITREF_TRY(blitref_parallel_for(BLITREF_CURVES, threads, try_curve, &all, NULL, err));
    fit->candidate_count = BLITREF_CURVES;
    size_t best = 0;
    for (size_t c = 1; c < BLITREF_CURVES; c++)
        best = fit->candidates[c].evidence > fit->candidates[best].evidence ? c : best;
    return blitref_align_series(&all.models[best], fit->samples, &(blitref_fit_candidate){0}, err);
}

static blitref_status fit_laws(blitref_measured *series, int32_t threads, blitref_fit *fit,
                               blitref_error *err) {
    fit->sample_count = series->count;
    fit->samples = calloc(series->count, sizeof *fit->samples);
    fit->candidates = calloc(BLITREF_CURVES, sizeof *fit->candidates);
    fit->segments = calloc(fit->keys.count, sizeof *fit->segments);
    double *steps = calloc(series->count + fit->keys.count, sizeof *steps);
    blitref_status status = fit->samples && fit->candidates && fit->segments && steps
                                ? blitref_price_chance(series, err)
                                : blitref_fail_memory(err);
    if (status == BLITREF_OK)
        status = try_curves(series, threads, fit, err);
    if (status == BLITREF_OK) {
        judge(fit);
        describe_segments(fit, series->resolution, steps);
    }
    free(series->chance_bits);
    free(steps);
    return status;
}

blitref_status blitref_fit_series(const blitref_series *series, const blitref_fit_keys *keys,
                                  const blitref_fit_options *options, blitref_fit *fit, blitref_error *err) {
    *fit = (blitref_fit){.keys_proposed = !keys};
    blitref_engine engine;
    BLITREF_TRY(blitref_engine_resolve(options ? &options->engine : NULL, &engine, err));
    blitref_measured measured;
    BLITREF_TRY(measure(series, options ? options->tolerance : 0, &measured, err));
    BLITREF_TRY(keys ? copy_keys(keys, &fit->keys, err) : blitref_propose_keys(&measured, &fit->keys, err));
    const blitref_status status = fit_laws(&measured, engine.threads, fit, err);
    if (status != BLITREF_OK)
        blitref_fit_free(fit);
    return status;
}

void blitref_fit_free(blitref_fit *fit) {
    if (!fit)
        return;
    free(fit->candidates);
    free(fit->samples);
    free(fit->segments);
    blitref_fit_keys_free(&fit->keys);
    *fit = (blitref_fit){0};
}
