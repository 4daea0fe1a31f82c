#include "verify/diagnose/find_conventions.h"

#include "base/array.h"
#include "verify/diagnose/edits.h"
#include "verify/diagnose/fitting.h"
#include "verify/diagnose/thresholds.h"
#include "verify/diagnose/work.h"

#include <stdlib.h>

#define BIT(name) BLITREF_CAUSE_BIT(BLITREF_CAUSE_##name)

enum { MOST_POINTS = 192 }; /* so that BLITREF_CONVENTION_SHARE of them are a dozen */

/* Of two that mend the same pixels, the later is kept. */
static const blitref_cause_kind WIDEST_FIRST[] = {
    BLITREF_CAUSE_WHOLE_PIXELS, BLITREF_CAUSE_MIPMAP,        BLITREF_CAUSE_ROUNDING,
    BLITREF_CAUSE_SMOOTH_EDGES, BLITREF_CAUSE_COLOR_PROFILE, BLITREF_CAUSE_PREMULTIPLIED_FILTER,
    BLITREF_CAUSE_ATLAS_BLEED};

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
           !blitref_scope_sees(&residual->checker->scope, at.x, at.y) ||
           (blitref_scope_sees(scope, at.x, at.y) &&
            !residual->misses[(ptrdiff_t)at.y * scope->width + at.x]) ||
           blitref_sample_take(residual, at, 0).cost_before == 0;
}

/* Within a mistake, wider bounds put a pixel right here and there, but not a whole patch. */
static bool right_around(const blitref_residual *residual, blitref_point at) {
    for (int32_t y = -BLITREF_CONVENTION_REACH; y <= BLITREF_CONVENTION_REACH; y++)
        for (int32_t x = -BLITREF_CONVENTION_REACH; x <= BLITREF_CONVENTION_REACH; x++)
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

static bool is_clear(const blitref_effect *effect) {
    return effect->beside * BLITREF_CONVENTION_CLEARANCE <= effect->fixed;
}

/* Wrong pixels that some conventions put right. */
typedef struct mended {
    blitref_point points[MOST_POINTS];
    bool clear[MOST_POINTS]; /* so are its neighbours */
    size_t count;
} mended;

/* False if they are too few. */
static bool find_mended(const blitref_residual *residual, blitref_cause_set set, mended *m) {
    size_t looked = 0, clear = 0;
    m->count = 0;
    suppose(residual, set);
    for (; looked < residual->pool_count && looked < MOST_POINTS; looked++)
        if (is_right(residual, residual->pool[looked])) {
            m->points[m->count] = residual->pool[looked];
            clear += m->clear[m->count++] = right_around(residual, residual->pool[looked]);
        }
    return (double)clear >= BLITREF_CONVENTION_SHARE * (double)looked;
}

/* Of the mended pixels, those that are wrong under `set`. */
static blitref_effect lost_under(const blitref_residual *residual, blitref_cause_set set, const mended *m) {
    blitref_effect effect = {0};
    suppose(residual, set);
    for (size_t i = 0; i < m->count; i++)
        if (!is_right(residual, m->points[i])) {
            effect.fixed++;
            effect.beside += !m->clear[i];
        }
    return effect;
}

/* Takes out of `set` the conventions that no clear pixel needs. If one is needed but mends mostly beside what
 * stays wrong, it may only be covering a part of a mistake, and is returned. */
static blitref_cause_set thin_out(blitref_residual *residual, blitref_cause_set *set, blitref_cause_set kept,
                                  const mended *m) {
    /* Any reading has a level or two of play, so these two would mend what is only rounding. They go first.
     */
    blitref_cause_set order[2 + BLITREF_COUNT(WIDEST_FIRST)] = {
        !(kept & BIT(COLOR_PROFILE)) && !shows_profile(residual) ? BIT(COLOR_PROFILE) : 0,
        residual->tally.worst <= 2 ? BIT(PREMULTIPLIED_FILTER) : 0};
    for (size_t i = 0; i < BLITREF_COUNT(WIDEST_FIRST); i++)
        order[2 + i] = BLITREF_CAUSE_BIT(WIDEST_FIRST[i]);
    int64_t lost = 0;
    for (size_t i = 0; i < BLITREF_COUNT(order); i++) {
        const blitref_cause_set convention = order[i];
        if (!(*set & convention & ~kept))
            continue;
        blitref_effect own = lost_under(residual, *set & ~convention, m);
        own.fixed -= lost;
        own.beside -= lost;
        if (own.fixed == own.beside) {
            *set &= ~convention;
            lost += own.fixed;
        } else if (!is_clear(&own)) {
            return convention;
        }
    }
    return 0;
}

static blitref_cause_set needed_by_samples(blitref_residual *residual) {
    const blitref_cause_set before = residual->trial_scene->assumed;
    blitref_cause_set allowed = BLITREF_CONVENTIONS & ~residual->trial_scene->accepted, needed = before;
    for (mended m; allowed != before && find_mended(residual, allowed, &m);) {
        blitref_cause_set set = allowed;
        const blitref_cause_set unclear = thin_out(residual, &set, before, &m);
        needed = unclear ? before : set;
        allowed = unclear ? allowed & ~unclear : before;
    }
    suppose(residual, before);
    return needed;
}

bool blitref_assume_conventions(blitref_residual *residual, const blitref_hypothesis *hypothesis) {
    const blitref_cause_set before = residual->trial_scene->assumed;
    while (residual->status == BLITREF_OK && !blitref_residual_passes(residual)) {
        const blitref_cause_set set = needed_by_samples(residual);
        if (set == residual->trial_scene->assumed)
            break;
        set_assumed(residual, hypothesis, set);
    }
    return residual->trial_scene->assumed != before;
}

typedef struct confirmation {
    blitref_residual *residual;
    uint8_t *with, *fixed; /* the misses with the convention, and those that it takes away */
    blitref_tally with_tally;
} confirmation;

static bool wrong_around(const confirmation *c, int32_t x, int32_t y) {
    const blitref_box near = blitref_box_intersect(
        (blitref_box){x - BLITREF_CONVENTION_REACH, y - BLITREF_CONVENTION_REACH,
                      2 * BLITREF_CONVENTION_REACH + 1, 2 * BLITREF_CONVENTION_REACH + 1},
        c->with_tally.box);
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

/* Rounding and snapping can mend what is left of a mistake whose amounts are only nearly right. So they must
 * show elsewhere too, unless the engine is known to be of the kind that has them. One that smooths edges has
 * no need to snap. */
static bool may_make_up_for(const confirmation *c, const blitref_hypothesis *hypothesis,
                            blitref_cause_kind kind, const blitref_effect *effect) {
    const blitref_trial_scene *trial_scene = c->residual->trial_scene;
    const blitref_cause_set known =
        kind == BLITREF_CAUSE_ROUNDING ? trial_scene->conventions : trial_scene->accepted;
    const bool smooths = kind == BLITREF_CAUSE_WHOLE_PIXELS && known & BIT(SMOOTH_EDGES);
    if (kind < BLITREF_CAUSE_ROUNDING || (known & ~BIT(ATLAS_BLEED) && !smooths))
        return false;
    if (smooths && c->with_tally.wrong > c->residual->scan.scope->outliers)
        return true;
    if (kind == BLITREF_CAUSE_ROUNDING && hypothesis->count > 0 &&
        effect->fixed < BLITREF_FEWEST_FIXED_IN_DOUBT)
        return true;
    blitref_box outlines[BLITREF_MAX_MISTAKES];
    size_t count = 0;
    for (const blitref_mistake *m = hypothesis->mistakes; m < hypothesis->mistakes + hypothesis->count; m++) {
        if (m->form->unknown < BLITREF_UNKNOWN_LEVEL && !smooths)
            continue;
        if (m->subject.reach == BLITREF_REACH_ELEMENT)
            outlines[count++] = blitref_trial_scene_outline(trial_scene, m->subject.id);
        else if (effect->fixed < BLITREF_FEWEST_FIXED_IN_DOUBT)
            return true;
    }
    int64_t apart = 0;
    for (int32_t y = effect->box.y; y < effect->box.y + effect->box.height; y++)
        for (int32_t x = effect->box.x; x < effect->box.x + effect->box.width; x++) {
            bool counts = c->fixed[(ptrdiff_t)y * c->residual->scan.scope->width + x];
            for (size_t i = 0; counts && i < count; i++)
                counts = !blitref_boxes_overlap(outlines[i], (blitref_box){x - 1, y - 1, 3, 3});
            apart += counts;
        }
    return apart < effect->fixed && apart < BLITREF_FEWEST_FIXED_IN_DOUBT;
}

static bool borne_out(const confirmation *c, const blitref_effect *effect) {
    const blitref_residual *residual = c->residual;
    if (c->with_tally.wrong <= residual->scan.scope->outliers)
        return !blitref_residual_passes(residual);
    return !blitref_residual_is_lossy(residual) &&
           effect->fixed - effect->beside >= BLITREF_FEWEST_DESCRIBED && is_clear(effect);
}

/* Whether the mistake on trial moves the element's corners by less than `reach`. To take the nearest texel of
 * a sprite that is neither scaled nor turned is to move it by less than a pixel. */
static bool only_nudges(const blitref_trial_scene *trial_scene, uint32_t id, double reach) {
    const blitref_quad *now = &trial_scene->trial_elements[id].layer.quad,
                       *before = &trial_scene->saved[id].layer.quad;
    const blitref_transform *a = &now->transform, *b = &before->transform;
    const blitref_size size = blitref_quad_size(now);
    bool near = reach < 1 || (b->xy == 0 && b->yx == 0 && a->xy == 0 && a->yx == 0);
    for (int32_t corner = 0; corner < 4; corner++) {
        const double u = corner & 1 ? size.width : 0, v = corner & 2 ? size.height : 0;
        near &= fabs(a->x - b->x + (a->xx - b->xx) * u + (a->xy - b->xy) * v) < reach &&
                fabs(a->y - b->y + (a->yx - b->yx) * u + (a->yy - b->yy) * v) < reach;
    }
    return near && (now->state.filter == before->state.filter ||
                    (reach >= 1 && fabs(b->xx) == 1 && fabs(b->yy) == 1));
}

/* Whether the mistake only does what the convention does. Snapping, or a mipmap of an odd size, moves or
 * stretches a sprite by less than a pixel, and coarse filter weights by less than one of their steps. */
static bool is_instance(const blitref_residual *residual, blitref_cause_kind kind,
                        const blitref_mistake *mistake) {
    const blitref_cause_set moves = BIT(OFFSET) | BIT(HALF_PIXEL) | BIT(SCALE) | BIT(ROTATION);
    const double reach = kind == BLITREF_CAUSE_WHOLE_PIXELS || kind == BLITREF_CAUSE_MIPMAP ? 1
                         : kind == BLITREF_CAUSE_ROUNDING ? 2 * BLITREF_COARSE_WEIGHT_PLAY
                                                          : 0;
    blitref_trial_scene *trial_scene = residual->trial_scene;
    const bool resizes_by_a_texel = mistake->form->quad == blitref_edit_source &&
                                    mistake->form->given[2] != 0 &&
                                    fmax(fabs(mistake->amounts[0]), fabs(mistake->amounts[1])) <= reach;
    bool instance =
        mistake->form->quad == blitref_edit_filter || resizes_by_a_texel ||
        (BLITREF_CAUSE_BIT(mistake->kind) & moves && mistake->form->quad != blitref_edit_tap_shift);
    blitref_trial_scene_try(trial_scene, mistake);
    for (uint32_t id = trial_scene->tried.first; instance && id < trial_scene->tried.end; id++)
        instance = !blitref_trial_scene_changed(trial_scene, id) || only_nudges(trial_scene, id, reach);
    blitref_trial_scene_undo(trial_scene);
    return instance;
}

/* Whether the candidate, in place of `old` unless that is NULL, leaves as little wrong as the convention
 * does. Blending in 16 bits has wider bounds than any convention, so the drawing must come nearer too. */
static bool does_as_well(const confirmation *c, const blitref_candidate *candidate,
                         const blitref_mistake *old) {
    blitref_residual *residual = c->residual;
    const blitref_mistake *mistake = &candidate->mistake;
    const blitref_box box = residual->tally.box;
    return candidate->trial.gain >= residual->tally.cost - c->with_tally.cost &&
           residual->tally.wrong - c->with_tally.wrong >= blitref_mistake_fewest_fixed(mistake) &&
           blitref_mistake_is_nearer(residual, mistake, box) &&
           (!old ||
            blitref_residual_residue(residual, mistake, box) <= blitref_residual_residue(residual, old, box));
}

/* Puts a mistake that does as well as the convention at `index` of the hypothesis, which may be its end. But
 * a new one that is only an instance of the convention becomes its rival. */
static bool does_better(const confirmation *c, blitref_hypothesis *hypothesis,
                        blitref_found_convention *convention, size_t index) {
    blitref_residual *residual = c->residual;
    blitref_candidates *candidates = &convention->rivals;
    const bool is_new = index == hypothesis->count;
    blitref_hypothesis_assume(residual, hypothesis, index);
    blitref_residual_allow(residual, convention->kind == BLITREF_CAUSE_WHOLE_PIXELS
                                         ? BLITREF_WORK_FOR_SNAPPING
                                         : BLITREF_WORK_FOR_CONVENTION);
    blitref_search(residual, is_new ? NULL : &hypothesis->mistakes[index],
                   is_new ? BLITREF_DEPTH_AS_NEEDED : BLITREF_DEPTH_USUAL, candidates);
    const blitref_candidate *best = candidates->items;
    while (best < candidates->items + candidates->count &&
           !does_as_well(c, best, is_new ? NULL : &hypothesis->mistakes[index]))
        best++;
    if (best == candidates->items + candidates->count) {
        candidates->count = 0;
        return false;
    }
    if (is_new && is_instance(residual, convention->kind, &best->mistake)) {
        blitref_keep_alternatives(residual, candidates);
        return false;
    }
    hypothesis->mistakes[index] = best->mistake;
    hypothesis->count += is_new;
    return true;
}

/* The convention is not assumed. A mistake, or its amount, may have been off by what it allowed. It may also
 * have covered narrower conventions, so if something else is to replace it those are put in, to be judged in
 * their turn. Gives the conventions that are then assumed, or else `set`. */
static blitref_cause_set give_way(const confirmation *c, blitref_hypothesis *hypothesis,
                                  blitref_found_convention *convention, blitref_cause_set set) {
    const blitref_cause_kind kind = convention->kind;
    /* An alpha or a tint can be fitted to any error of a single level, so none is added for that. */
    const bool faint = c->residual->tally.worst == 1;
    const bool adds = kind >= BLITREF_CAUSE_SMOOTH_EDGES && !(kind == BLITREF_CAUSE_ROUNDING && faint);
    if (!adds && (!faint || hypothesis->count == 0))
        return set;
    blitref_cause_set instead = set & ~BLITREF_CAUSE_BIT(kind);
    if (kind == BLITREF_CAUSE_WHOLE_PIXELS) {
        const blitref_cause_set narrow =
            BIT(ATLAS_BLEED) | BIT(PREMULTIPLIED_FILTER) | BIT(SMOOTH_EDGES) | BIT(MIPMAP);
        set_assumed(c->residual, hypothesis, instead | (narrow & ~c->residual->trial_scene->accepted));
        if (c->residual->tally.wrong - c->with_tally.wrong < BLITREF_FEWEST_FIXED_IN_DOUBT)
            set_assumed(c->residual, hypothesis, instead);
        instead = c->residual->trial_scene->assumed;
    }
    for (size_t i = 0; i < hypothesis->count + adds && i < BLITREF_MAX_MISTAKES; i++)
        if (does_better(c, hypothesis, convention, i))
            return instead;
    blitref_hypothesis_assume(c->residual, hypothesis, hypothesis->count);
    return set;
}

static void confirm_each(confirmation *c, blitref_hypothesis *hypothesis, blitref_found_conventions *found) {
    blitref_residual *residual = c->residual;
    const blitref_scope *scope = residual->scan.scope;
    blitref_cause_set set = residual->trial_scene->assumed;
    bool renew = true;
    for (size_t i = 0; i < BLITREF_COUNT(WIDEST_FIRST); i++) {
        const blitref_cause_kind kind = WIDEST_FIRST[i];
        if (!(set & BLITREF_CAUSE_BIT(kind)))
            continue;
        if (renew) {
            blitref_hypothesis_assume(residual, hypothesis, hypothesis->count);
            memcpy(c->with, residual->misses, (size_t)scope->width * (size_t)scope->height);
            c->with_tally = residual->tally;
        }
        set_assumed(residual, hypothesis, set & ~BLITREF_CAUSE_BIT(kind));
        blitref_found_convention item = {kind, effect_of(c)};
        const bool shown = borne_out(c, &item.effect);
        const bool sure = shown && !may_make_up_for(c, hypothesis, kind, &item.effect);
        if (shown)
            set = give_way(c, hypothesis, &item, set);
        if (!sure || residual->status != BLITREF_OK)
            set &= ~BLITREF_CAUSE_BIT(kind);
        renew = !(set & BLITREF_CAUSE_BIT(kind));
        if (renew && set != residual->trial_scene->assumed)
            set_assumed(residual, hypothesis, set);
        if (renew)
            continue;
        suppose(residual, set);
        blitref_blame_find(residual, c->fixed, item.effect.box, BLITREF_CAUSE_BIT(kind), &item.blame);
        BLITREF_RANK(found->items, found->count, BLITREF_COUNT(found->items), item, effect.squared, >);
    }
    if (renew)
        blitref_hypothesis_assume(residual, hypothesis, hypothesis->count);
    else
        set_assumed(residual, hypothesis, set);
}

void blitref_confirm_conventions(blitref_residual *residual, blitref_hypothesis *hypothesis,
                                 blitref_found_conventions *found) {
    found->count = 0;
    if (!residual->trial_scene->assumed)
        return;
    const size_t pixels = (size_t)residual->scan.scope->width * (size_t)residual->scan.scope->height;
    confirmation c = {residual, malloc(pixels), malloc(pixels)};
    if (c.with && c.fixed)
        confirm_each(&c, hypothesis, found);
    else
        residual->status = blitref_fail_memory(residual->err);
    free(c.with);
    free(c.fixed);
}
