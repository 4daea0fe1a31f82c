#include "verify/diagnose/find_conventions.h"

#include "base/array.h"
#include "verify/diagnose/edits.h"
#include "verify/diagnose/thresholds.h"

#include <stdlib.h>

enum { POINTS = 192, MOST_ROUNDS = 4, REACH = 2 };

static void set_assumed(blitref_residual *residual, const blitref_hypothesis *hypothesis,
                        blitref_cause_set set) {
    residual->trial_scene->assumed = set;
    blitref_residual_move(residual, residual->t);
    blitref_hypothesis_assume(residual, hypothesis, hypothesis->count);
}

/* Changes the trial scene, but not what the residual holds to be wrong. */
static void suppose(const blitref_residual *residual, blitref_cause_set set) {
    blitref_trial_scene *trial_scene = residual->trial_scene;
    trial_scene->assumed = set;
    /* Only the time can be refused, and that was accepted when it was set. */
    (void)blitref_trial_scene_set(trial_scene, residual->t, trial_scene->mistakes, trial_scene->mistake_count,
                                  NULL);
}

static bool is_right(const blitref_residual *residual, blitref_point at) {
    const blitref_scope *scope = residual->scan.scope;
    return !blitref_box_contains(scope->box, (blitref_box){at.x, at.y, 1, 1}) ||
           !residual->misses[(ptrdiff_t)at.y * scope->width + at.x] ||
           blitref_sample_take(residual, at, 0).cost_before == 0;
}

static bool all_right(const blitref_residual *residual, const blitref_point *points, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (!is_right(residual, points[i]))
            return false;
    return true;
}

/* Within a mistake, wider bounds put a pixel right here and there, but not a whole patch. */
static bool right_around(const blitref_residual *residual, blitref_point at) {
    for (int32_t y = -REACH; y <= REACH; y++)
        for (int32_t x = -REACH; x <= REACH; x++)
            if (!is_right(residual, (blitref_point){at.x + x, at.y + y}))
                return false;
    return true;
}

/* A profile moves most levels by little, so its bounds would also mend the rounding of an engine that applies
 * none. The drawing tells the two apart. */
static bool shows_profile(blitref_residual *residual) {
    static const blitref_form form = {"", QUAD(texture, BLITREF_ALTER_PROFILE)};
    const blitref_mistake mistake =
        blitref_mistake_make(BLITREF_CAUSE_GAMMA, &form, (blitref_subject){BLITREF_REACH_ALL});
    const blitref_box box = blitref_trial_scene_try(residual->trial_scene, &mistake);
    blitref_trial_scene_undo(residual->trial_scene);
    return blitref_residual_distance(residual, &mistake, box) <
           blitref_residual_distance(residual, NULL, box);
}

static blitref_cause_set needed_by_samples(blitref_residual *residual, double share) {
    const blitref_cause_set before = residual->trial_scene->assumed;
    blitref_cause_set set = BLITREF_CONVENTIONS & ~residual->trial_scene->accepted;
    if (!(before & BLITREF_CAUSE_BIT(BLITREF_CAUSE_COLOR_PROFILE)) && !shows_profile(residual))
        set &= ~BLITREF_CAUSE_BIT(BLITREF_CAUSE_COLOR_PROFILE);
    blitref_point points[POINTS];
    size_t count = 0, looked = 0;
    suppose(residual, set);
    for (; looked < residual->pool_count && looked < POINTS; looked++)
        if (is_right(residual, residual->pool[looked]) && right_around(residual, residual->pool[looked]))
            points[count++] = residual->pool[looked];
    if ((double)count < share * (double)looked)
        set = before;
    for (blitref_cause_kind kind = BLITREF_CAUSE_WHOLE_PIXELS; blitref_cause_is_convention(kind); kind--) {
        const blitref_cause_set fewer = set & ~(BLITREF_CAUSE_BIT(kind) & ~before);
        if (fewer == set)
            continue;
        suppose(residual, fewer);
        set = all_right(residual, points, count) ? fewer : set;
    }
    suppose(residual, before);
    return set;
}

bool blitref_assume_conventions(blitref_residual *residual, const blitref_hypothesis *hypothesis,
                                double share) {
    const blitref_cause_set before = residual->trial_scene->assumed;
    for (size_t round = 0;
         round < MOST_ROUNDS && residual->status == BLITREF_OK && !blitref_residual_passes(residual);
         round++) {
        const blitref_cause_set set = needed_by_samples(residual, share);
        if (set == residual->trial_scene->assumed)
            break;
        set_assumed(residual, hypothesis, set);
    }
    return residual->trial_scene->assumed != before;
}

typedef struct confirmation {
    blitref_residual *residual;
    blitref_hypothesis *hypothesis;
    blitref_candidates *snap_rivals;
    uint8_t *with, *fixed; /* the misses with the convention, and those that it takes away */
    blitref_tally with_tally;
} confirmation;

static bool wrong_around(const confirmation *c, int32_t x, int32_t y) {
    const blitref_box near = blitref_box_intersect(
        (blitref_box){x - REACH, y - REACH, 2 * REACH + 1, 2 * REACH + 1}, c->with_tally.box);
    for (int32_t row = near.y; row < near.y + near.height; row++)
        for (int32_t column = near.x; column < near.x + near.width; column++)
            if (c->with[(ptrdiff_t)row * c->residual->scan.scope->width + column])
                return true;
    return false;
}

/* The convention is not assumed. `beside` counts the fixed pixels that lie next to wrong ones. */
static blitref_effect effect_of(const confirmation *c) {
    const blitref_residual *residual = c->residual;
    const blitref_scope *scope = residual->scan.scope;
    const blitref_box box = residual->tally.box;
    blitref_effect effect = {.squared = residual->tally.squared - c->with_tally.squared};
    memset(c->fixed, 0, (size_t)scope->width * (size_t)scope->height);
    for (int32_t y = box.y; y < box.y + box.height; y++)
        for (int32_t x = box.x; x < box.x + box.width; x++) {
            const ptrdiff_t at = (ptrdiff_t)y * scope->width + x;
            if (!residual->misses[at] || c->with[at])
                continue;
            c->fixed[at] = 1;
            effect.fixed++;
            effect.beside += wrong_around(c, x, y);
            effect.box = blitref_box_union(effect.box, (blitref_box){x, y, 1, 1});
        }
    return effect;
}

static bool borne_out(const confirmation *c, blitref_cause_kind kind, const blitref_effect *effect) {
    const blitref_residual *residual = c->residual;
    /* The widest show all over a frame, and can mend the last few pixels of any mistake. */
    if (kind >= BLITREF_CAUSE_ROUNDING && c->hypothesis->count > 0 &&
        effect->fixed < BLITREF_FEWEST_DESCRIBED / 4)
        return false;
    if (c->with_tally.wrong <= residual->scan.scope->outliers)
        return !blitref_residual_passes(residual);
    return !blitref_residual_is_lossy(residual) &&
           effect->fixed - effect->beside >= BLITREF_FEWEST_DESCRIBED &&
           effect->beside * BLITREF_CONVENTION_CLEARANCE <= effect->fixed;
}

static void keep_snap_rivals(const confirmation *c, blitref_candidates *candidates) {
    blitref_keep_alternatives(c->residual, candidates);
    for (size_t i = 0; i < candidates->count; i++)
        if (blitref_mistake_is_nearer(c->residual, &candidates->items[i].mistake, c->residual->tally.box))
            c->snap_rivals->items[c->snap_rivals->count++] = candidates->items[i];
}

/* Whether a mistake in place of the one at `index`, or one more, leaves as little wrong as the convention
 * does. Blending in 16 bits has wider bounds than any convention, so the drawing must come nearer too. */
static bool does_as_well(const confirmation *c, blitref_cause_kind kind, size_t index,
                         blitref_candidates *candidates) {
    blitref_residual *residual = c->residual;
    blitref_hypothesis *hypothesis = c->hypothesis;
    const bool is_new = index == hypothesis->count;
    blitref_hypothesis_assume(residual, hypothesis, index);
    blitref_residual_allow(residual, BLITREF_WORK_FOR_CONVENTION);
    blitref_search(residual, is_new ? NULL : &hypothesis->mistakes[index], false, candidates);
    const blitref_candidate *best = candidates->items;
    if (candidates->count == 0 || best->trial.gain < residual->tally.cost - c->with_tally.cost)
        return false;
    /* To snap one sprite is to move it by less than a pixel. */
    const bool snaps = is_new && kind == BLITREF_CAUSE_WHOLE_PIXELS;
    if (!blitref_mistake_is_nearer(residual, &best->mistake, residual->tally.box) ||
        (snaps && best->mistake.kind == BLITREF_CAUSE_OFFSET && fabs(best->mistake.amounts[0]) < 1 &&
         fabs(best->mistake.amounts[1]) < 1)) {
        if (snaps)
            keep_snap_rivals(c, candidates);
        return false;
    }
    hypothesis->mistakes[index] = best->mistake;
    hypothesis->count += is_new;
    return true;
}

/* The convention is not assumed. A mistake, or its amount, may have been off by what it allowed. */
static bool gives_way(const confirmation *c, blitref_cause_kind kind) {
    const blitref_hypothesis *hypothesis = c->hypothesis;
    /* An alpha or a tint can be fitted to any error of a single level. */
    if (kind < BLITREF_CAUSE_SMOOTH_EDGES ||
        (kind == BLITREF_CAUSE_ROUNDING && hypothesis->count == 0 && c->residual->tally.worst == 1))
        return false;
    blitref_candidates *candidates = malloc(sizeof *candidates);
    bool explained = false;
    for (size_t i = 0; candidates && !explained && i <= hypothesis->count && i < BLITREF_MAX_MISTAKES; i++)
        explained = does_as_well(c, kind, i, candidates);
    if (!candidates)
        c->residual->status = blitref_fail_memory(c->residual->err);
    free(candidates);
    blitref_hypothesis_assume(c->residual, hypothesis, hypothesis->count);
    return explained;
}

static void confirm_each(confirmation *c, blitref_found_conventions *found) {
    blitref_residual *residual = c->residual;
    const blitref_scope *scope = residual->scan.scope;
    blitref_cause_set set = residual->trial_scene->assumed;
    blitref_cause_set doubted = 0;
    bool renew = true;
    for (blitref_cause_kind kind = BLITREF_CAUSE_WHOLE_PIXELS; blitref_cause_is_convention(kind); kind--) {
        if (!(set & BLITREF_CAUSE_BIT(kind)))
            continue;
        if (renew) {
            blitref_hypothesis_assume(residual, c->hypothesis, c->hypothesis->count);
            memcpy(c->with, residual->misses, (size_t)scope->width * (size_t)scope->height);
            c->with_tally = residual->tally;
        }
        set_assumed(residual, c->hypothesis, set & ~BLITREF_CAUSE_BIT(kind));
        blitref_found_convention item = {kind, effect_of(c)};
        const bool sure = borne_out(c, kind, &item.effect);
        renew = residual->status != BLITREF_OK ||
                (sure ? gives_way(c, kind) : item.effect.fixed <= scope->outliers);
        if (renew) {
            set &= ~BLITREF_CAUSE_BIT(kind);
            continue;
        }
        suppose(residual, set);
        /* One in doubt stays in until the others are judged, lest its pixels count against them. */
        doubted |= sure ? 0 : BLITREF_CAUSE_BIT(kind);
        if (!sure)
            continue;
        blitref_blame_find(residual, c->fixed, item.effect.box, BLITREF_CAUSE_BIT(kind), &item.blame);
        BLITREF_RANK(found->items, found->count, BLITREF_COUNT(found->items), item, effect.squared, >);
    }
    if (renew && !doubted)
        blitref_hypothesis_assume(residual, c->hypothesis, c->hypothesis->count);
    else
        set_assumed(residual, c->hypothesis, set & ~doubted);
}

void blitref_confirm_conventions(blitref_residual *residual, blitref_hypothesis *hypothesis,
                                 blitref_found_conventions *found) {
    found->count = found->snap_rivals.count = 0;
    if (!residual->trial_scene->assumed)
        return;
    const size_t pixels = (size_t)residual->scan.scope->width * (size_t)residual->scan.scope->height;
    confirmation c = {residual, hypothesis, &found->snap_rivals, malloc(pixels), malloc(pixels)};
    if (c.with && c.fixed)
        confirm_each(&c, found);
    else
        residual->status = blitref_fail_memory(residual->err);
    free(c.with);
    free(c.fixed);
}
