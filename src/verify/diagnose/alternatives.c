/* Choosing among causes whose bounds all hold the frame. */
#include "verify/diagnose/fitting.h"
#include "verify/diagnose/hypothesis.h"

enum { MOST_ALTERNATIVES = 5, CHANCE = 32, HIGHEST_LIKELY_TEST = 224 };

static void remove_at(blitref_candidates *candidates, size_t index) {
    candidates->count--;
    for (size_t i = index; i < candidates->count; i++)
        candidates->items[i] = candidates->items[i + 1];
}

static void sort(const blitref_trial_scene *trial_scene, blitref_candidates *candidates) {
    for (size_t i = 1; i < candidates->count; i++) {
        const blitref_candidate moved = candidates->items[i];
        size_t place = i;
        for (; place > 0 && blitref_candidate_order(trial_scene, &moved, &candidates->items[place - 1]) < 0;
             place--)
            candidates->items[place] = candidates->items[place - 1];
        candidates->items[place] = moved;
    }
}

/* Whether `later` only says again what `earlier` says. */
static bool repeats(const blitref_candidate *earlier, const blitref_candidate *later) {
    const blitref_mistake *first = &earlier->mistake, *second = &later->mistake;
    const bool single = second->subject.reach == BLITREF_REACH_ELEMENT;
    if (first->kind == second->kind) {
        if (first->subject.reach != BLITREF_REACH_ELEMENT)
            return !single;
        if (single)
            return first->subject.id == second->subject.id;
        return second->subject.reach != BLITREF_REACH_ALL || later->trial.changed <= earlier->trial.changed;
    }
    /* Any clear part of an atlas looks like a missing element. */
    if (first->kind == BLITREF_CAUSE_MISSING && second->kind == BLITREF_CAUSE_SPRITE)
        return true;
    /* There are many ways to fit an element out of sight, and a palette can mimic any colour. */
    const blitref_unknown unknown = second->form->unknown;
    if (second->kind == BLITREF_CAUSE_ALPHA_TEST && second->amounts[0] <= HIGHEST_LIKELY_TEST)
        return false;
    return unknown == BLITREF_UNKNOWN_PALETTE ||
           (first->kind == BLITREF_CAUSE_MISSING && !second->form->time && unknown >= BLITREF_UNKNOWN_LEVEL);
}

typedef enum pliancy { PLAIN, ROUND_AMOUNTS, FINE_AMOUNTS, PLIANCIES } pliancy;

/* A choice among eleven curves is nearly a fitted number, and so is the way that each tie goes. */
static pliancy pliancy_of(const blitref_mistake *mistake) {
    if (mistake->form->unknown < BLITREF_UNKNOWN_CURVE && mistake->kind != BLITREF_CAUSE_HALF_PIXEL)
        return PLAIN;
    /* Three levels can meet any rounding of a flat colour. */
    if (mistake->form->unknown == BLITREF_UNKNOWN_COLOR)
        return FINE_AMOUNTS;
    return blitref_amounts_are_round(mistake) ? ROUND_AMOUNTS : FINE_AMOUNTS;
}

/* Bounds are wider than what one GPU does, so a drawing that is twice as far from the frame as another does
 * not give the same pixels. But a fitted number can bend to a GPU's rounding, so it puts no plainer cause
 * out, unless that holds the frame by the width of its bounds alone. */
static void drop_the_far(blitref_residual *residual, blitref_candidates *candidates) {
    blitref_box box = {0};
    for (size_t i = 0; i < candidates->count; i++)
        box = blitref_box_union(box, candidates->items[i].trial.touched);
    int64_t distances[BLITREF_MAX_CANDIDATES] = {0};
    int64_t least[PLIANCIES] = {INT64_MAX, INT64_MAX, INT64_MAX};
    size_t nearest = 0;
    for (size_t i = 0; i < candidates->count; i++) {
        distances[i] = blitref_residual_residue(residual, &candidates->items[i].mistake, box);
        nearest = distances[i] < distances[nearest] ? i : nearest;
        for (pliancy p = pliancy_of(&candidates->items[i].mistake); p < PLIANCIES; p++)
            least[p] = distances[i] < least[p] ? distances[i] : least[p];
    }
    const blitref_candidate *best = &candidates->items[nearest];
    const int64_t own = blitref_residual_residue(
        residual, &best->mistake, blitref_box_intersect(best->trial.touched, residual->tally.box));
    const int64_t margin = own + (own > 0 || residual->scan.frame->loss.nearest_within ? CHANCE : 0);
    const int64_t bare = blitref_residual_residue(residual, NULL, box);
    for (size_t i = candidates->count; i-- > 0;) {
        const blitref_mistake *mistake = &candidates->items[i].mistake;
        const bool only_widens =
            mistake->form->frame && distances[i] >= bare && 2 * distances[nearest] < bare;
        if (only_widens || distances[i] > least[pliancy_of(mistake)] + margin)
            remove_at(candidates, i);
    }
}

void blitref_keep_alternatives(blitref_residual *residual, blitref_candidates *candidates) {
    if (candidates->count == 0)
        return;
    const int64_t best = candidates->items[0].trial.gain;
    const blitref_observed *frame = residual->scan.frame;
    const bool noisy = frame->loss.nearest || best < residual->tally.cost;
    for (const blitref_candidate *last = &candidates->items[candidates->count - 1];
         noisy ? !blitref_gains_tie(last, candidates->items) : last->trial.gain < best; last--)
        candidates->count--;
    for (size_t i = 0; i < candidates->count; i++)
        blitref_polish_amounts(residual, &candidates->items[i].mistake, &candidates->items[i].trial);
    if (candidates->count > 1)
        drop_the_far(residual, candidates);
    sort(residual->trial_scene, candidates);
    for (size_t later = candidates->count; later-- > 1;)
        for (size_t earlier = 0; earlier < later; earlier++)
            if (repeats(&candidates->items[earlier], &candidates->items[later])) {
                remove_at(candidates, later);
                break;
            }
    candidates->count = candidates->count < MOST_ALTERNATIVES ? candidates->count : MOST_ALTERNATIVES;
    for (blitref_candidate *c = candidates->items; c < candidates->items + candidates->count; c++)
        blitref_measure_amounts(residual, &c->mistake, &c->trial);
}
