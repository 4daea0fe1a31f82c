/* An instance's position, scale, mirroring and filter. */
#include "verify/locate/fit.h"

#include <math.h>

enum { MOST_STEPS = 8 };

/* The roundest first. A scale of 0 stands for a size in whole pixels, and a position of 0 for any. */
static const double scale_grids[] = {1, 0.5, 0.25, 0.1, 0, 0.05, 0.01},
                    position_grids[] = {1, 0.5, 0.25, 0.1, 0};

static bool offer_extent(blitref_instance_fit *fit, const blitref_sprite_extent *extent, bool simpler) {
    blitref_insertion trial = fit->best;
    blitref_instance_place(&trial.instance, extent);
    return blitref_instance_fit_offer(fit, &trial, simpler);
}

static blitref_insertion with_other_filter(blitref_insertion trial) {
    blitref_filter *filter = &trial.instance.quad.state.filter;
    *filter = *filter == BLITREF_FILTER_NEAREST ? BLITREF_FILTER_BILINEAR : BLITREF_FILTER_NEAREST;
    return trial;
}

static bool filter_matters(const blitref_instance *instance) {
    const blitref_transform *t = &instance->quad.transform;
    return instance->sprite && !(blitref_instance_on_grid(instance) && fabs(t->xx) == 1 && fabs(t->yy) == 1);
}

void blitref_fit_filter(blitref_instance_fit *fit) {
    const blitref_insertion other = with_other_filter(fit->best);
    if (filter_matters(&other.instance))
        blitref_instance_fit_offer(fit, &other, false);
}

/* It keeps its centre while its scale is rounded. */
static blitref_sprite_extent rounded(const blitref_instance *instance, double scale_grid,
                                     double position_grid, bool uniform) {
    const blitref_sprite_extent now = blitref_instance_extent(instance);
    const double both = (fabs(now.last[0] - now.first[0]) + fabs(now.last[1] - now.first[1])) /
                        (instance->size[0] + instance->size[1]);
    blitref_sprite_extent extent;
    for (int32_t axis = 0; axis < 2; axis++) {
        const double length = now.last[axis] - now.first[axis], size = instance->size[axis];
        const double scale = uniform ? copysign(both, length) : length / size;
        const double new_length =
            scale_grid > 0 ? round(scale / scale_grid) * scale_grid * size : round(scale * size);
        const double first = now.first[axis] + (length - new_length) / 2;
        extent.first[axis] = position_grid > 0 ? round(first / position_grid) * position_grid : first;
        extent.last[axis] = extent.first[axis] + new_length;
    }
    return extent;
}

void blitref_snap_pose(blitref_instance_fit *fit, double reach) {
    const blitref_insertion start = fit->best;
    if (!blitref_instance_upright(&start.instance))
        return;
    const blitref_sprite_extent now = blitref_instance_extent(&start.instance);
    blitref_sprite_extent tried[2 * BLITREF_COUNT(scale_grids) * BLITREF_COUNT(position_grids)];
    size_t count = 0;
    bool snapped = false;
    for (size_t i = 0; i < BLITREF_COUNT(tried); i++) {
        const size_t position = i / 2 / BLITREF_COUNT(scale_grids),
                     scale = i / 2 % BLITREF_COUNT(scale_grids);
        const blitref_sprite_extent extent =
            rounded(&start.instance, scale_grids[scale], position_grids[position], i % 2 == 0);
        bool fresh = blitref_sprite_extents_near(&extent, &now, reach) &&
                     fabs(extent.last[0] - extent.first[0]) >= 1 &&
                     fabs(extent.last[1] - extent.first[1]) >= 1;
        for (size_t k = 0; fresh && k < count; k++)
            fresh = !blitref_sprite_extents_near(&extent, &tried[k], 1e-6);
        if (!fresh)
            continue;
        tried[count++] = extent;
        blitref_insertion trial = start;
        blitref_instance_place(&trial.instance, &extent);
        /* A later pose is less round, so it has to be better by more than a rounder one may be worse. */
        const blitref_instance_fit before = *fit;
        bool taken = blitref_instance_fit_offer(fit, &trial, !snapped);
        trial = with_other_filter(trial);
        taken |=
            filter_matters(&trial.instance) && blitref_instance_fit_offer(fit, &trial, !snapped && !taken);
        if (taken && snapped)
            blitref_instance_fit_offer(fit, &before.best, true);
        snapped |= taken;
        if (snapped && fit->cost == 0)
            return;
    }
}

static void polish(blitref_instance_fit *fit, double step, double finest, int32_t moves) {
    for (int32_t halvings = 0; ldexp(step, -halvings) >= finest && fit->cost > 0; halvings++) {
        const double by = ldexp(step, -halvings);
        if (by < 0.2 && blitref_instance_on_grid(&fit->best.instance))
            return;
        for (int32_t round = 0, moved = 1; moved && round < MOST_STEPS; round++) {
            moved = 0;
            for (int32_t move = 0; move < moves; move++) {
                const blitref_sprite_extent now = blitref_instance_extent(&fit->best.instance);
                const blitref_sprite_extent extent = blitref_sprite_extent_moved(&now, move, by);
                if (!offer_extent(fit, &extent, false))
                    continue;
                moved = 1;
                move |= 1; /* the next move would undo this one */
            }
        }
        blitref_fit_filter(fit);
    }
}

void blitref_polish_pose(blitref_instance_fit *fit, double step, double finest, bool resize) {
    polish(fit, step, finest,
           resize && blitref_instance_upright(&fit->best.instance) ? BLITREF_MOVES : BLITREF_SHIFTS);
}

/* Bit 0 of `corner` keeps the last edge across and not the first, and bit 1 the same down. */
static blitref_insertion rescaled(blitref_insertion trial, double scale, int32_t corner) {
    blitref_sprite_extent extent = blitref_instance_extent(&trial.instance);
    for (int32_t axis = 0; axis < 2; axis++) {
        const double length =
            copysign(scale * trial.instance.size[axis], extent.last[axis] - extent.first[axis]);
        /* An edge that lies halfway between two pixels covers the first. */
        extent.first[axis] =
            ceil((corner >> axis & 1 ? extent.last[axis] - length : extent.first[axis]) - 0.5);
        extent.last[axis] = extent.first[axis] + length;
    }
    blitref_instance_place(&trial.instance, &extent);
    return trial;
}

void blitref_prefer_plain_scale(blitref_instance_fit *fit) {
    blitref_composite *composite = fit->composite;
    const blitref_insertion start = fit->best;
    const double across = fabs(start.instance.quad.transform.xx),
                 down = fabs(start.instance.quad.transform.yy);
    if (!blitref_instance_upright(&start.instance) || (across == 1 && down == 1))
        return;
    const double scales[] = {1, across, down};
    for (size_t i = 0; i < (across == down ? 4 : 4 * BLITREF_COUNT(scales)); i++) {
        const blitref_insertion trial = rescaled(start, scales[i / 4], (int32_t)(i % 4));
        const blitref_box box =
            blitref_box_union(fit->sampling.box, blitref_composite_box(composite, &trial.instance.quad, 2));
        blitref_instance_fit own = {composite, blitref_sampling_of(box, false), start}, other = own;
        own.cost = blitref_composite_cost(composite, &start, &own.sampling);
        other.best = trial;
        other.cost = blitref_composite_cost(composite, &trial, &own.sampling);
        if (i >= 4)
            polish(&other, 0.5, 0.25, BLITREF_UNIFORM_MOVES);
        if (blitref_instance_fit_offer(&own, &other.best, true)) {
            *fit = own;
            return;
        }
    }
}

void blitref_fit_mirroring(blitref_instance_fit *fit) {
    if (!fit->best.instance.sprite || !blitref_instance_upright(&fit->best.instance))
        return;
    const blitref_sprite_extent now = blitref_instance_extent(&fit->best.instance);
    for (int32_t axes = 3; axes > 0; axes--) {
        blitref_sprite_extent extent = now;
        int32_t mirrored = 0;
        for (int32_t axis = 0; axis < 2; axis++) {
            if (axes >> axis & 1) {
                extent.first[axis] = now.last[axis];
                extent.last[axis] = now.first[axis];
            }
            mirrored += extent.last[axis] < extent.first[axis];
        }
        const blitref_transform *best = &fit->best.instance.quad.transform;
        /* A sprite that is symmetrical is left as it is stored. */
        offer_extent(fit, &extent, !fit->best.instance.element && mirrored < (best->xx < 0) + (best->yy < 0));
    }
}
