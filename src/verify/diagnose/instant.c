/* Finding the time of a still. Every tick is scored on a few pixels and the best is checked in full; the
 * pixels that it gets wrong join the few, and so on. */
#include "verify/diagnose/instant.h"

#include "base/array.h"
#include "raster/state.h"
#include "scene/recorded.h"
#include "verify/diagnose/residual.h"

#include <stdlib.h>

enum {
    MOST_TICKS = 1 << 17, /* of a longer timeline only some are looked at */
    FIRST_POINTS = 48,
    POINTS_A_ROUND = 32,
    MOST_ROUNDS = 24,
    PATIENCE = 5, /* rounds that bring nothing better */
};

/* Ticks that the scene draws alike. */
typedef struct run {
    double first, last;
    float misfit; /* on the first `scored` points */
    size_t scored;
    bool checked;
} run;

typedef struct finder {
    blitref_residual residual;
    const blitref_mistake *mistake; /* or NULL */
    run *runs;
    size_t run_count, run_capacity;
    blitref_point points[FIRST_POINTS + MOST_ROUNDS * POINTS_A_ROUND];
    size_t point_count;
} finder;

static blitref_status find_runs(finder *f, blitref_draw_list lists[2], blitref_error *err) {
    const blitref_scene *scene = f->residual.checker->scene;
    const int64_t length = f->residual.trial_scene->moving_count > 0 || blitref_scene_is_recorded(scene)
                               ? blitref_scene_describe(scene).length
                               : 1;
    /* An odd stride meets more phases of a loop. */
    const int64_t stride = length / MOST_TICKS | 1;
    for (int64_t step = 0; step == 0 || step * stride < length; step++) {
        const double t = (double)(step * stride);
        BLITREF_TRY(blitref_scene_draw_list(scene, t, &lists[step % 2], err));
        if (step == 0 || !blitref_lists_alike(&lists[0], &lists[1])) {
            BLITREF_TRY(BLITREF_RESERVE(f->runs, f->run_capacity, f->run_count + 1, err));
            f->runs[f->run_count++] = (run){t, .checked = blitref_recorded_is_void(scene, t)};
        }
        f->runs[f->run_count - 1].last = t;
    }
    if (f->run_count == 1)
        f->runs->last = fmax((double)blitref_scene_describe(scene).length - 1, 0);
    return BLITREF_OK;
}

/* Scores a run on further points until its misfit reaches `limit`. */
static void score(finder *f, run *r, float limit) {
    blitref_residual *residual = &f->residual;
    if (r->misfit >= limit || r->scored == f->point_count || residual->status != BLITREF_OK)
        return;
    residual->status = blitref_trial_scene_set(residual->trial_scene, r->first, &f->mistake,
                                               f->mistake != NULL, residual->err);
    while (r->scored < f->point_count && r->misfit < limit) {
        const blitref_sample_pixel sample = blitref_sample_take(residual, f->points[r->scored++], 0);
        r->misfit += (float)sample.cost_before + sample.off_middle_before;
    }
}

/* A coarse pass comes first, since the sooner a good run is met, the sooner the others are given up. */
static run *best_unchecked(finder *f) {
    run *best = NULL;
    for (size_t stride = 64; stride > 0; stride /= 8)
        for (size_t i = 0; i < f->run_count; i += stride) {
            run *r = &f->runs[i];
            if (r->checked)
                continue;
            score(f, r, best ? nextafterf(best->misfit, INFINITY) : INFINITY);
            if (!best || r->misfit < best->misfit || (r->misfit == best->misfit && r < best))
                best = r;
        }
    return best;
}

typedef struct fitness {
    int64_t cost, distance;
} fitness;

/* Makes the run the best if it fits better. Among runs that pass, the nearest drawing counts. */
static bool check(finder *f, run *r, run **best, fitness *best_fitness) {
    blitref_residual *residual = &f->residual;
    r->checked = true;
    blitref_residual_move(residual, r->first);
    blitref_residual_assume(residual, &f->mistake, f->mistake != NULL);
    fitness own = {residual->tally.cost, residual->tally.inexact};
    if (residual->tally.inexact && own.cost <= best_fitness->cost)
        own.distance += blitref_residual_distance(residual, NULL, residual->scan.box);
    if (own.cost > best_fitness->cost ||
        (own.cost == best_fitness->cost && own.distance >= best_fitness->distance))
        return false;
    *best = r;
    *best_fitness = own;
    return true;
}

static const run *best_run(finder *f) {
    const blitref_residual *residual = &f->residual;
    for (uint32_t serial = 0; serial < FIRST_POINTS; serial++) {
        const blitref_point at = blitref_scatter(residual->scan.box, serial);
        if (blitref_scope_sees(residual->scan.scope, at.x, at.y))
            f->points[f->point_count++] = at;
    }
    run *best = f->runs;
    fitness fit = {INT64_MAX, INT64_MAX};
    for (size_t round = 0, idle = 0; round < MOST_ROUNDS && idle < PATIENCE && fit.distance > 0; round++) {
        run *next = f->run_count > 1 ? best_unchecked(f) : NULL;
        if (!next)
            break;
        idle = check(f, next, &best, &fit) ? 0 : idle + 1;
        for (size_t i = 0; i < POINTS_A_ROUND && i < residual->pool_count; i++)
            f->points[f->point_count++] = residual->pool[i];
    }
    /* In a slow change the neighbours differ by less than a few pixels can tell. */
    for (ptrdiff_t way = -1; way <= 1; way += 2)
        for (ptrdiff_t i = best - f->runs + way; fit.distance > 0 && i >= 0 && i < (ptrdiff_t)f->run_count;
             i += way)
            if (!f->runs[i].checked && !check(f, &f->runs[i], &best, &fit))
                break;
    return best;
}

blitref_status blitref_find_time_under(blitref_checker *checker, const blitref_observed *frame,
                                       const blitref_mistake *mistake, blitref_instant *moment,
                                       blitref_error *err) {
    finder f = {.mistake = mistake};
    blitref_draw_list lists[2] = {{0}};
    if (blitref_residual_open(&f.residual, checker, frame, 0, err) == BLITREF_OK)
        f.residual.status = find_runs(&f, lists, err);
    if (f.residual.status == BLITREF_OK) {
        const run *best = best_run(&f);
        *moment = (blitref_instant){best->first, best->first, best->last};
    }
    blitref_draw_list_free(&lists[0]);
    blitref_draw_list_free(&lists[1]);
    free(f.runs);
    return blitref_residual_close(&f.residual);
}

blitref_status blitref_find_time(blitref_checker *checker, const blitref_observed *frame,
                                 blitref_instant *moment, blitref_error *err) {
    return blitref_find_time_under(checker, frame, NULL, moment, err);
}
