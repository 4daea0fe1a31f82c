#include "verify/fit/ticks.h"

enum { SEGMENTS_AHEAD = 8 };

void blitref_ticks_begin(blitref_ticks *ticks, const blitref_model *model) {
    ticks->model = model;
    ticks->least = ticks->most = model->keys->items[0].value;
    for (size_t k = 1; k < model->keys->count; k++) {
        ticks->least = fmin(ticks->least, model->keys->items[k].value);
        ticks->most = fmax(ticks->most, model->keys->items[k].value);
    }
    for (size_t i = 0; i < BLITREF_KEPT_TICKS; i++)
        ticks->ticks[i] = (blitref_tick){BLITREF_NO_TICK};
    for (size_t i = 0; i < BLITREF_KEPT_SEGMENTS; i++)
        ticks->segments[i].key = SIZE_MAX;
    for (size_t i = 0; i < BLITREF_KEPT_STARTS; i++)
        ticks->starts[i].sample = NAN;
}

blitref_tick blitref_tick_find(const blitref_ticks *ticks, int32_t tick) {
    const blitref_model *model = ticks->model;
    const double t = tick + model->phase;
    const size_t near = ticks->ticks[((uint32_t)tick - 1) % BLITREF_KEPT_TICKS].key,
                 key = blitref_key_before(model->keys, t, near);
    return (blitref_tick){tick, (uint32_t)key, blitref_model_value(model, key, t)};
}

static blitref_segment segment_from(const blitref_model *model, size_t k) {
    const blitref_fit_key *a = &model->keys->items[k], *b = k + 1 < model->keys->count ? a + 1 : a;
    return (blitref_segment){.key = k,
                             .low = (int32_t)ceil(a->t - model->phase) - (k == 0),
                             .high = a == b ? BLITREF_NO_TICK : (int32_t)ceil(b->t - model->phase) - 1,
                             .least = fmin(a->value, b->value),
                             .most = fmax(a->value, b->value),
                             .rising = b->value >= a->value,
                             .sample = NAN};
}

/* The first tick from `low` to `high` at which a stretch that only rises, or only falls, has passed `value`.
 */
static int32_t first_past(blitref_ticks *ticks, int32_t low, int32_t high, bool rising, double value) {
    for (high++; low < high;) {
        const int32_t middle = low + (high - low) / 2;
        const bool past = (blitref_tick_at(ticks, middle).value >= value) == rising;
        high = past ? middle : high;
        low = past ? low : middle + 1;
    }
    return low;
}

static bool misses(blitref_band band, double least, double most) {
    return band.high <= least || band.low > most;
}

/* After the last key nothing changes, so one tick stands for all. */
static int32_t last_tick(const blitref_segment *segment, int32_t low) {
    return segment->high == BLITREF_NO_TICK ? low : segment->high;
}

static int32_t first_showing(blitref_ticks *ticks, const blitref_segment *segment, int32_t low,
                             blitref_band band) {
    const int32_t high = last_tick(segment, low), first = first_past(ticks, low, high, segment->rising,
                                                                     segment->rising ? band.low : band.high);
    return first <= high && blitref_in_band(band, blitref_tick_at(ticks, first).value) ? first
                                                                                       : BLITREF_NO_TICK;
}

int32_t blitref_ticks_after(blitref_ticks *ticks, int32_t tick, double sample, int32_t found[2]) {
    const blitref_band band = blitref_band_of(ticks->model, sample);
    const size_t first = blitref_tick_at(ticks, tick).key;
    int32_t count = 0;
    for (size_t k = first; k < ticks->model->keys->count && k < first + SEGMENTS_AHEAD && count < 2; k++) {
        blitref_segment *segment = &ticks->segments[k % BLITREF_KEPT_SEGMENTS];
        if (segment->key != k)
            *segment = segment_from(ticks->model, k);
        if (segment->sample != sample) {
            segment->sample = sample;
            segment->first = misses(band, segment->least, segment->most)
                                 ? BLITREF_NO_TICK
                                 : first_showing(ticks, segment, segment->low, band);
        }
        found[count] = segment->first;
        if (found[count] != BLITREF_NO_TICK && found[count] <= tick)
            found[count] = tick < last_tick(segment, tick + 1) &&
                                   blitref_in_band(band, blitref_tick_at(ticks, tick + 1).value)
                               ? tick + 1
                               : BLITREF_NO_TICK;
        count += found[count] != BLITREF_NO_TICK;
    }
    return count;
}

const blitref_starts *blitref_starts_of(blitref_ticks *ticks, double sample) {
    const blitref_model *model = ticks->model;
    blitref_starts *starts =
        &ticks->starts[(uint64_t)llround(sample / model->series->resolution) % BLITREF_KEPT_STARTS];
    if (starts->sample == sample)
        return starts;
    *starts = (blitref_starts){sample};
    const blitref_band band = blitref_band_of(model, sample);
    if (misses(band, ticks->least, ticks->most))
        return starts;
    for (size_t k = 0; k < model->keys->count && starts->count < BLITREF_STARTS; k++) {
        const blitref_segment segment = segment_from(model, k);
        const int32_t first = misses(band, segment.least, segment.most)
                                  ? BLITREF_NO_TICK
                                  : first_showing(ticks, &segment, segment.low, band);
        if (first != BLITREF_NO_TICK)
            starts->ticks[starts->count++] =
                first_past(ticks, first, last_tick(&segment, first), segment.rising,
                           segment.rising ? band.high : band.low) -
                1;
    }
    return starts;
}
