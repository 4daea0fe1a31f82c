#include "verify/recording/track/place.h"

#include <math.h>
#include <stdlib.h>

typedef struct grid {
    blitref_landmark *landmarks;
    size_t count;
    int64_t ticks;
    float *costs; /* for each landmark and tick: of the best way to place it there, and all before it */
    float slip;   /* the price of a step that the timestamps do not account for */
} grid;

static int64_t step_to(const grid *g, size_t i) {
    return llround(g->landmarks[i].ticks) - llround(g->landmarks[i - 1].ticks);
}

/* Also gives the end of the ticks that need be looked at: all, unless one fits every landmark perfectly. */
static blitref_status measure(blitref_view *probe, grid *g, int64_t *end, blitref_error *err) {
    const int64_t span = llround(g->landmarks[g->count - 1].ticks) - llround(g->landmarks[0].ticks);
    for (*end = 0; *end < g->ticks;) {
        const int64_t t = (*end)++;
        BLITREF_TRY(blitref_view_paint(probe, (double)t, NULL, err));
        const bool same = t > 0 && blitref_box_empty(probe->redrawn);
        for (size_t i = 0; i < g->count; i++) {
            float *cost = &g->costs[(int64_t)i * g->ticks + t];
            *cost = same ? cost[-1] : (float)blitref_apart(&probe->image, &g->landmarks[i].probe);
        }
        bool perfect = t >= span;
        for (int64_t i = (int64_t)g->count - 1, at = t; perfect && i >= 0;
             at -= i ? step_to(g, (size_t)i) : 0, i--)
            perfect = g->costs[i * g->ticks + at] == 0;
        if (perfect)
            break;
    }
    return BLITREF_OK;
}

/* A slip costs as much as a landmark that is half a step off, as a rule. */
static float slip_price(const grid *g) {
    double logs = 0;
    for (size_t i = 1; i < g->count; i++)
        logs += log(1 + (double)blitref_apart(&g->landmarks[i - 1].probe, &g->landmarks[i].probe));
    return g->count > 1 ? (float)(exp(logs / (double)(g->count - 1)) / 4) : 0;
}

/* The best earlier place for landmark i - 1, when landmark i is at `t`. */
static int64_t came_from(const grid *g, size_t i, int64_t t) {
    const float *before = g->costs + (int64_t)(i - 1) * g->ticks;
    int64_t best = t;
    for (int64_t other = t; other >= 0; other--)
        best = before[other] < before[best] ? other : best;
    const int64_t even = t > step_to(g, i) ? t - step_to(g, i) : 0;
    return before[even] <= before[best] + g->slip ? even : best;
}

static void solve(grid *g, int64_t end) {
    for (size_t i = 1; i < g->count; i++) {
        const float *before = g->costs + (int64_t)(i - 1) * g->ticks;
        float *costs = g->costs + (int64_t)i * g->ticks, least = INFINITY, floor = INFINITY;
        const int64_t step = step_to(g, i);
        for (int64_t t = 0; t < end; t++) {
            least = fminf(least, before[t]);
            costs[t] += fminf(least + g->slip, before[t > step ? t - step : 0]);
            floor = fminf(floor, costs[t]);
        }
        /* Keeps the sums small, where a float is fine enough. */
        for (int64_t t = 0; t < end; t++)
            costs[t] -= floor;
    }
    const float *last = g->costs + (int64_t)(g->count - 1) * g->ticks;
    int64_t t = 0;
    for (int64_t other = 0; other < end; other++)
        t = last[other] < last[t] ? other : t;
    for (size_t i = g->count; i-- > 0; t = i ? came_from(g, i, t) : 0)
        g->landmarks[i].t = (double)t;
}

blitref_status blitref_place_landmarks(blitref_view *probe, blitref_landmark *landmarks, size_t count,
                                       blitref_error *err) {
    grid g = {landmarks, count, blitref_scene_describe(probe->scene).length};
    g.costs = calloc(count * (size_t)g.ticks, sizeof *g.costs);
    if (!g.costs)
        return blitref_fail_memory(err);
    g.slip = slip_price(&g);
    int64_t end = 0;
    const blitref_status status = measure(probe, &g, &end, err);
    if (status == BLITREF_OK)
        solve(&g, end);
    free(g.costs);
    return status;
}
