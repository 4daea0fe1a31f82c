#include "verify/recording/judge/lab.h"

#include "verify/median.h"

enum { MAX_OFFSETS = 64 };

/* A leap is less like a capture's doing than a step is. */
static int32_t slip_weight(double ticks) {
    return (fabs(ticks) > 0.1) + (fabs(ticks) >= 4);
}

double blitref_lab_time(const blitref_lab *l, size_t sample, double offset) {
    const double t = offset + blitref_elapsed(l->review, l->samples[sample]->frame);
    return l->whole_ticks ? floor(t + 1e-6) : t;
}

static double cost_as_drawn(const blitref_lab *l, size_t sample) {
    return (double)blitref_apart(&l->review->tracker.probe.image, &l->samples[sample]->probe);
}

blitref_status blitref_lab_weigh(const blitref_lab *l, size_t sample, double t, const blitref_edit *edit,
                                 double *cost, blitref_error *err) {
    BLITREF_TRY(blitref_view_paint(&l->review->tracker.probe, t, edit, err));
    *cost = cost_as_drawn(l, sample);
    return BLITREF_OK;
}

blitref_status blitref_lab_start(blitref_lab *l, blitref_error *err) {
    double steps[BLITREF_MAX_KEPT];
    size_t moving = 0, whole = 0;
    for (size_t i = 0; i < l->count; i++) {
        const double t = l->tracked.times[i] = l->samples[i]->shown;
        double cost, later;
        BLITREF_TRY(blitref_lab_weigh(l, i, t, NULL, &cost, err));
        BLITREF_TRY(blitref_lab_weigh(l, i, t + 1, NULL, &later, err));
        if (later != cost)
            steps[moving++] = fabs(later - cost);
        whole += t == floor(t);
        l->tracked.cost += cost;
        l->tracked.offsets[i] = blitref_offset_at(l->review, l->samples[i]->frame);
        l->tracked.slips += i > 0 ? slip_weight(l->tracked.offsets[i] - l->tracked.offsets[i - 1]) : 0;
    }
    l->whole_ticks = whole == l->count;
    l->slip_price = moving ? blitref_median(steps, moving) / (l->review->tracker.lossy ? 2 : 4) : 1;
    l->bound = l->tracked.cost += l->slip_price * l->tracked.slips;
    return BLITREF_OK;
}

/* What each sample costs at each of `count` offsets from `first` on, under one edit; NaN until it is needed.
 */
typedef struct cost_table {
    const blitref_edit *edit;
    double first;
    int count;
    double costs[BLITREF_MAX_KEPT][MAX_OFFSETS];
} cost_table;

/* Later samples that lie near show the same time at another offset, and share the drawing. */
static blitref_status fill_in(const blitref_lab *l, cost_table *table, size_t sample, int offset,
                              blitref_error *err) {
    const double t = blitref_lab_time(l, sample, table->first + offset);
    BLITREF_TRY(blitref_lab_weigh(l, sample, t, table->edit, &table->costs[sample][offset], err));
    for (size_t later = sample + 1; later < l->count; later++) {
        const double other = round(t - blitref_lab_time(l, later, table->first));
        if (other >= 0 && other < table->count && blitref_lab_time(l, later, table->first + other) == t)
            table->costs[later][(int)other] = cost_as_drawn(l, later);
    }
    return BLITREF_OK;
}

blitref_status blitref_lab_try(blitref_lab *l, blitref_edit edit, const blitref_curve *curve, double moved,
                               blitref_error *err) {
    /* Among wrong frames the tracker keeps to the clock that it started with, which may be off. */
    const double doubt = l->review->result->wrong_frames ? MAX_OFFSETS / 8.0 : 0;
    double low = l->usual_offset - doubt, high = l->usual_offset + doubt;
    for (size_t i = 0; i < l->count; i++) {
        low = fmin(low, l->tracked.offsets[i]);
        high = fmax(high, l->tracked.offsets[i]);
    }
    low = round(fmax(low - BLITREF_SPARE_OFFSETS,
                     fmin(l->usual_offset - MAX_OFFSETS / 2.0, high + BLITREF_SPARE_OFFSETS - MAX_OFFSETS)));
    const int offsets = (int)fmin(MAX_OFFSETS, high + BLITREF_SPARE_OFFSETS - low + 1);
    cost_table table = {&edit, low + moved, offsets};
    for (size_t i = 0; i < l->count * MAX_OFFSETS; i++)
        table.costs[i / MAX_OFFSETS][i % MAX_OFFSETS] = NAN;
    double totals[MAX_OFFSETS] = {0}, least = 0;
    uint8_t from[BLITREF_MAX_KEPT][MAX_OFFSETS] = {0};
    int best = 0;
    for (size_t i = 0; i < l->count; i++) {
        const double slipped = least + l->slip_price;
        const int best_before = best;
        least = INFINITY;
        for (int o = 0; o < offsets; o++) {
            from[i][o] = (uint8_t)(totals[o] <= slipped ? o : best_before);
            totals[o] = fmin(totals[o], slipped);
            if (totals[o] < l->bound && isnan(table.costs[i][o]))
                BLITREF_TRY(fill_in(l, &table, i, o, err));
            if ((totals[o] += totals[o] < l->bound ? table.costs[i][o] : INFINITY) < least) {
                least = totals[o];
                best = o;
            }
        }
        if (least >= l->bound)
            return BLITREF_OK;
    }
    l->best = (blitref_law_trial){edit, curve, .cost = least};
    for (size_t i = l->count; i-- > 0; best = from[i][best]) {
        l->best.offsets[i] = low + moved + best;
        l->best.times[i] = blitref_lab_time(l, i, l->best.offsets[i]);
        l->best.slips += i > 0 ? slip_weight(from[i][best] - best) : 0;
    }
    /* A later hypothesis, which is a less likely one, must be clearly better. */
    l->bound = least - l->slip_price / 2;
    return BLITREF_OK;
}
