/* A confident wrong cause is the worst answer. So a mistake is stated only if every pixel that it
 * changes is then right, and if enough of them were wrong before. A shallow error can vanish in wider bounds,
 * so there the drawing must also come nearer to the frame. */
#include "verify/check/prefilter.h"
#include "verify/diagnose/fitting.h"
#include "verify/diagnose/hypothesis.h"

#include <string.h>

enum { CHANGE_LEVELS = 2, SHALLOW_LEVELS = 4, LEAST_FALL = 4 };

typedef struct confirm {
    blitref_residual *residual;
    blitref_hypothesis *hypothesis;
    uint8_t *final_misses; /* under the whole hypothesis */
    blitref_tally final_tally;
    blitref_wrong_regions regions; /* of those */
    blitref_image without, with;
} confirm;

static void draw(const confirm *v, blitref_box box, const blitref_image *target) {
    blitref_residual *residual = v->residual;
    if (residual->status == BLITREF_OK && !blitref_box_empty(box))
        residual->status = blitref_scanner_draw(&residual->checker->scanner, residual->trial_scene, box,
                                                target, residual->err);
}

static bool is_covered(const confirm *v, int32_t x, int32_t y) {
    for (const blitref_wrong_region *region = v->regions.items; region < v->regions.items + v->regions.count;
         region++)
        if (region->kind == BLITREF_CAUSE_EXTRA &&
            blitref_box_contains(region->extent.box, (blitref_box){x, y, 1, 1}))
            return true;
    return false;
}

/* The others are assumed. */
static blitref_effect effect_of(const confirm *v, const blitref_mistake *mistake) {
    const blitref_residual *residual = v->residual;
    const blitref_box touched = blitref_trial_scene_try(residual->trial_scene, mistake);
    const blitref_box doubt =
        mistake->form->frame ? (blitref_box){0} : blitref_box_intersect(touched, v->final_tally.box);
    draw(v, doubt, &v->with);
    blitref_trial_scene_undo(residual->trial_scene);
    draw(v, doubt, &v->without);

    blitref_effect effect = {.touched = touched,

                             .squared = residual->tally.squared - v->final_tally.squared};
    const blitref_box box = blitref_box_intersect(blitref_scan_reach(&residual->scan, touched),
                                                  blitref_box_union(residual->tally.box, v->final_tally.box));
    for (int32_t y = box.y; y < box.y + box.height; y++) {
        const ptrdiff_t row = (ptrdiff_t)y * residual->scan.scope->width;
        int32_t first = INT32_MAX, last = 0;
        for (int32_t x = box.x; x < box.x + box.width; x++) {
            if (v->final_misses[row + x]) {
                effect.beside++;
                const bool changed =
                    mistake->form->frame ||
                    (blitref_box_contains(doubt, (blitref_box){x, y, 1, 1}) &&
                     blitref_pixel_distance(blitref_image_at(&v->with, x, y),
                                            blitref_image_at(&v->without, x, y)) > CHANGE_LEVELS);
                effect.left += changed;
                effect.bare += changed && !is_covered(v, x, y);
            } else if (residual->misses[row + x]) {
                effect.fixed++;
                first = blitref_min(first, x);
                last = x;
            }
        }
        effect.box = blitref_box_union(effect.box, blitref_box_between(first, y, last + 1, y + 1));
    }
    return effect;
}

/* An element that is not where it should be may be what is still wrong: something of about its size, or
 * something in its place. */
static bool may_be_elsewhere(const confirm *v, const blitref_mistake *mistake, const blitref_effect *effect) {
    const int64_t wrong = v->final_tally.wrong;
    const bool in_its_place = !blitref_box_empty(blitref_box_intersect(effect->touched, v->final_tally.box));
    return mistake->kind == BLITREF_CAUSE_MISSING && wrong > effect->fixed / (in_its_place ? 10 : 3) &&
           (in_its_place || wrong < 3 * effect->fixed);
}

/* What is wrong all around an element is likely to be wrong in it too, and a tint fits a flat fill under any
 * change of colour. */
static bool may_be_coincidence(const confirm *v, int32_t freedom, const blitref_effect *effect) {
    const blitref_tally *left = &v->final_tally;
    if (left->wrong <= effect->fixed / 4)
        return false;
    if (left->wrong > v->residual->scan.scope->pixels / 10)
        return !blitref_box_empty(blitref_box_intersect(left->box, effect->box));
    return freedom > 1 && blitref_box_contains(left->box, effect->box);
}

/* What stays wrong in an element's own box may be the rest of another mistake, which this one only mimics. */
static bool may_be_a_part(const blitref_mistake *mistake, int32_t freedom, const blitref_effect *effect) {
    if (freedom > 1)
        return effect->beside > effect->fixed / 10;
    return mistake->subject.reach == BLITREF_REACH_ELEMENT && effect->beside > effect->fixed;
}

/* Its bounds are narrower than the scene's, and its drawing is no nearer where a GPU breaks ties the other
 * way. */
static bool picks_texels(const blitref_mistake *mistake) {
    return mistake->kind == BLITREF_CAUSE_FILTER && mistake->amounts[0] == BLITREF_FILTER_NEAREST &&
           !(mistake->form->flags & BLITREF_RARE);
}

/* A fitted mistake may only make up for the last step of another's amount. That is likely if it mends very
 * little, or if it is the same cause again, for a class, and both amounts are odd. */
static bool may_make_up_for(const confirm *v, const blitref_mistake *mistake, const blitref_effect *effect,
                            const blitref_mistake *other) {
    if (mistake == other || other->form->unknown < BLITREF_UNKNOWN_LEVEL)
        return false;
    /* Wide bounds can do the same, but 16 bits that are real show all over the frame. */
    if (mistake->kind == BLITREF_CAUSE_16_BIT)
        return effect->fixed < v->residual->scan.scope->pixels / 50;
    if (mistake->form->unknown < BLITREF_UNKNOWN_LEVEL)
        return false;
    const bool crumb = blitref_subject_equal(mistake->subject, other->subject) &&
                       effect->squared < v->residual->first_tally.squared / 200;
    return crumb || effect->squared <= 2 * effect->fixed ||
           (mistake->kind == other->kind && mistake->subject.reach != BLITREF_REACH_ELEMENT &&
            !blitref_amounts_are_round(mistake) && !blitref_amounts_are_round(other));
}

/* One mistake of many elements, and the same again to spare one of them. */
static bool cancels(const confirm *v, const blitref_mistake *mistake, const blitref_mistake *other) {
    return mistake != other && mistake->form == other->form &&
           other->subject.reach == BLITREF_REACH_ELEMENT &&
           blitref_subject_holds(v->residual->trial_scene, mistake->subject, other->subject.id) &&
           (mistake->form->unknown == BLITREF_UNKNOWN_NONE ||
            (mistake->amounts[0] == -other->amounts[0] && mistake->amounts[1] == -other->amounts[1]));
}

static bool borne_out(const confirm *v, const blitref_mistake *mistake, const blitref_effect *effect) {
    const bool all_clear = v->final_tally.wrong <= v->residual->scan.scope->outliers;
    if (mistake->form->flags & BLITREF_LAST_RESORT)
        return all_clear;
    const int32_t freedom = blitref_mistake_freedom(mistake);
    /* The bounds of a convention are a model of an engine, and may miss it by a pixel here and there. */
    const bool modelled =
        v->residual->trial_scene->conventions & ~BLITREF_CAUSE_BIT(BLITREF_CAUSE_ATLAS_BLEED);
    const int64_t fewest = all_clear && !modelled
                               ? blitref_mistake_fewest_fixed(mistake)
                               : BLITREF_FEWEST_FIXED_IN_DOUBT + (all_clear ? 0 : 4 * freedom);
    if (mistake->kind == BLITREF_CAUSE_BACKGROUND &&
        blitref_box_contains(blitref_trial_scene_withheld(v->residual->trial_scene), effect->box))
        return false;
    /* A loss spreads what else is wrong beyond its own pixels. */
    if (effect->bare > v->residual->scan.scope->outliers && !blitref_residual_is_lossy(v->residual))
        return false;
    const bool bent = freedom > 1 && !v->residual->scan.frame->loss.nearest;
    if (blitref_amounts_are_idle(mistake) || effect->fixed < fewest ||
        effect->left > effect->fixed / (bent ? 40 : 10))
        return false;
    for (size_t i = 0; i < v->hypothesis->count; i++)
        if (cancels(v, mistake, &v->hypothesis->mistakes[i]) ||
            may_make_up_for(v, mistake, effect, &v->hypothesis->mistakes[i]))
            return false;
    if (!all_clear && (may_be_elsewhere(v, mistake, effect) || may_be_coincidence(v, freedom, effect) ||
                       (!v->residual->scan.frame->loss.nearest && may_be_a_part(mistake, freedom, effect))))
        return false;
    /* Under a loss, wider bounds excuse a whole block, so there the drawing itself must fit. */
    if (v->residual->scan.frame->loss.nearest_within)
        return (blitref_mistake_can_overfit(mistake) ? LEAST_FALL : 1) *
                   blitref_residual_residue(v->residual, mistake, effect->box) <
               blitref_residual_residue(v->residual, NULL, effect->box);
    if (mistake->kind == BLITREF_CAUSE_16_BIT || (all_clear && picks_texels(mistake)))
        return true;
    /* After a mistake that darkens, light and gamma spread rounding out until the bounds hold even a deep
     * error. */
    const bool spreads = mistake->kind == BLITREF_CAUSE_LINEAR_LIGHT || mistake->kind == BLITREF_CAUSE_GAMMA;
    const bool deep = effect->squared > effect->fixed * SHALLOW_LEVELS * SHALLOW_LEVELS;
    if (deep && !(spreads && v->hypothesis->count > 1))
        return true;
    /* Linear light is drawn only as the middle of its bounds, so it cannot be asked to come as near. */
    const int64_t fall = deep && mistake->kind == BLITREF_CAUSE_GAMMA ? 2 : 1;
    return fall * blitref_residual_distance(v->residual, mistake, effect->box) <
           blitref_residual_distance(v->residual, NULL, effect->box);
}

/* False if it dropped one. */
static bool confirm_once(confirm *v, blitref_effect *effects) {
    blitref_residual *residual = v->residual;
    blitref_hypothesis *hypothesis = v->hypothesis;
    blitref_hypothesis_assume(residual, hypothesis, hypothesis->count);
    v->final_tally = residual->tally;
    v->regions.count = 0;
    if (hypothesis->count > 0)
        blitref_find_wrong_regions(residual, &v->regions);
    memcpy(v->final_misses, residual->misses, (size_t)v->with.width * (size_t)v->with.height);
    for (size_t i = hypothesis->count; i-- > 0 && residual->status == BLITREF_OK;) {
        blitref_hypothesis_assume(residual, hypothesis, i);
        effects[i] = effect_of(v, &hypothesis->mistakes[i]);
        if (!borne_out(v, &hypothesis->mistakes[i], &effects[i])) {
            blitref_hypothesis_drop(hypothesis, i);
            return false;
        }
    }
    return true;
}

void blitref_hypothesis_confirm(blitref_residual *residual, blitref_hypothesis *hypothesis,
                                blitref_effect effects[BLITREF_MAX_MISTAKES]) {
    const int32_t width = residual->scan.scope->width, height = residual->scan.scope->height;
    confirm v = {residual, hypothesis, malloc((size_t)width * (size_t)height)};
    if (v.final_misses && blitref_image_create(width, height, BLITREF_RGBA, &v.with, NULL) == BLITREF_OK &&
        blitref_image_create(width, height, BLITREF_RGBA, &v.without, NULL) == BLITREF_OK) {
        while (!confirm_once(&v, effects))
            ;
        blitref_hypothesis_assume(residual, hypothesis, hypothesis->count);
    } else {
        residual->status = blitref_fail_memory(residual->err);
    }
    free(v.final_misses);
    blitref_image_free(&v.with);
    blitref_image_free(&v.without);
}
