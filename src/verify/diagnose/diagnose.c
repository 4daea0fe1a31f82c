/* From a frame that fails to its list of causes. */
#include "base/array.h"

#include "scene/scene.h"
#include "verify/compare/regions.h"
#include "verify/diagnose/hypothesis.h"
#include "verify/diagnose/sentence.h"

#include <stdlib.h>

enum { MOST_UNEXPLAINED = 3 };

/* A hypothesis that has been confirmed. */
typedef struct finding {
    blitref_hypothesis hypothesis;
    blitref_candidates alternatives[BLITREF_MAX_MISTAKES];
    blitref_effect effects[BLITREF_MAX_MISTAKES];
} finding;

typedef struct diagnosis {
    blitref_residual residual;
    blitref_hypotheses hypotheses;
    finding best, other;
    blitref_causes *causes;
    size_t capacity;
} diagnosis;

static void release_cause(const blitref_cause *cause) {
    free(cause->elements);
    free(cause->sentence);
    free(cause->mistake);
}

void blitref_causes_free(blitref_causes *causes) {
    if (!causes)
        return;
    for (size_t i = 0; i < causes->count; i++)
        release_cause(&causes->items[i]);
    free(causes->items);
    *causes = (blitref_causes){0};
}

/* An element that reaches an unknown cell is left out of the reference, and drawing it is no mistake. */
static void drop_causes_of_withheld(const blitref_scene *scene, blitref_causes *causes) {
    size_t kept = 0;
    for (size_t i = 0; i < causes->count; i++) {
        const blitref_cause *cause = &causes->items[i];
        bool withheld = cause->element && scene->elements[cause->element - 1].withheld;
        for (size_t k = 0; k < cause->element_count; k++)
            withheld |= scene->elements[cause->elements[k] - 1].withheld;
        if (withheld && cause->mistake)
            release_cause(cause);
        else
            causes->items[kept++] = *cause;
    }
    causes->count = kept;
}

static blitref_status new_cause(diagnosis *d, size_t group, double explained, blitref_box box,
                                blitref_cause **cause) {
    blitref_causes *causes = d->causes;
    BLITREF_TRY(BLITREF_RESERVE(causes->items, d->capacity, causes->count + 1, d->residual.err));
    *cause = &causes->items[causes->count++];
    **cause = (blitref_cause){.group = (int32_t)group, .explained = explained, .box = box};
    return BLITREF_OK;
}

/* With the others known, each mistake gives way to the likeliest of those that do as well. alternatives[0]
 * comes with the candidates for a lone mistake. */
static void settle_alternatives(blitref_residual *residual, finding *f) {
    blitref_hypothesis *hypothesis = &f->hypothesis;
    for (size_t i = 0; i < hypothesis->count;) {
        blitref_candidates *alternatives = &f->alternatives[i];
        blitref_hypothesis_assume(residual, hypothesis, i);
        const bool at_hand = i == 0 && hypothesis->count == 1 && alternatives->count > 0 &&
                             alternatives->items[0].trial.gain == residual->tally.cost - hypothesis->cost;
        if (!at_hand)
            blitref_search(residual, &hypothesis->mistakes[i], false, alternatives);
        blitref_keep_alternatives(residual, alternatives);
        if (alternatives->count > 0)
            hypothesis->mistakes[i++] = alternatives->items[0].mistake;
        else
            blitref_hypothesis_drop(hypothesis, i);
    }
}

/* Where confirm rejects a part of the best hypothesis, what is left of a runner-up may explain more. The best
 * finding is left assumed. */
static void choose_finding(diagnosis *d) {
    blitref_residual *residual = &d->residual;
    for (size_t i = 0; i < d->hypotheses.count; i++) {
        const blitref_hypothesis *hypothesis = &d->hypotheses.items[i];
        if (i > 0 && hypothesis->cost >= d->best.hypothesis.cost)
            break;
        finding *f = i == 0 ? &d->best : &d->other;
        f->hypothesis = *hypothesis;
        d->other.alternatives[0].count = 0;
        settle_alternatives(residual, f);
        blitref_hypothesis_confirm(residual, &f->hypothesis, f->effects);
        f->hypothesis.cost = residual->tally.cost;
        if (f->hypothesis.cost < d->best.hypothesis.cost)
            d->best = *f;
    }
    blitref_hypothesis_assume(residual, &d->best.hypothesis, d->best.hypothesis.count);
}

static const blitref_candidates *alternatives_of(const diagnosis *d, const blitref_mistake *mistake) {
    const blitref_candidates *alternatives = d->best.alternatives;
    while (alternatives->count == 0 || alternatives->items[0].mistake.form != mistake->form ||
           !blitref_subject_equal(alternatives->items[0].mistake.subject, mistake->subject))
        alternatives++;
    return alternatives;
}

/* The hypothesis is confirmed, and `explained` is the share of the error that all of it takes away. */
static blitref_status add_mistakes(diagnosis *d, double explained) {
    const size_t count = d->best.hypothesis.count;
    size_t order[BLITREF_MAX_MISTAKES] = {0};
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        size_t place = i;
        for (; place > 0 && d->best.effects[order[place - 1]].squared < d->best.effects[i].squared; place--)
            order[place] = order[place - 1];
        order[place] = i;
        total += fmax((double)d->best.effects[i].squared, 1);
    }
    blitref_trial_scene *trial_scene = d->residual.trial_scene;
    BLITREF_TRY(blitref_trial_scene_set(trial_scene, d->residual.t, NULL, 0, d->residual.err));
    for (size_t step = 0; step < 2 * count; step++) {
        const size_t group = step % count;
        const blitref_effect *effect = &d->best.effects[order[group]];
        const blitref_candidates *alternatives =
            alternatives_of(d, &d->best.hypothesis.mistakes[order[group]]);
        for (size_t k = step < count ? 0 : 1; k < (step < count ? 1 : alternatives->count); k++) {
            blitref_cause *cause = NULL;
            BLITREF_TRY(new_cause(d, group, explained * fmax((double)effect->squared, 1) / total, effect->box,
                                  &cause));
            BLITREF_TRY(blitref_describe_mistake(trial_scene, &alternatives->items[k].mistake, cause,
                                                 d->residual.err));
        }
    }
    return BLITREF_OK;
}

/* The regions of what the residual still finds wrong. */
static blitref_status find_regions(const blitref_residual *residual, blitref_difference *difference) {
    const blitref_box box = residual->tally.box;
    blitref_error_cells cells;
    BLITREF_TRY(blitref_error_cells_create(box, &cells, residual->err));
    for (int32_t y = 0; y < box.height; y++)
        for (int32_t x = 0; x < box.width; x++) {
            const uint8_t miss =
                residual->misses[(ptrdiff_t)(box.y + y) * residual->scan.scope->width + box.x + x];
            blitref_error_cell *cell =
                &cells.items[y / BLITREF_CELL_SIDE * cells.across + x / BLITREF_CELL_SIDE];
            if (!miss)
                continue;
            cell->pixels++;
            cell->squared_error += (uint32_t)miss * miss;
            cell->columns |= (uint8_t)(1 << x % BLITREF_CELL_SIDE);
            cell->rows |= (uint8_t)(1 << y % BLITREF_CELL_SIDE);
        }
    const blitref_status status = blitref_regions_find(&cells, difference, residual->err);
    free(cells.items);
    return status;
}

/* The worst regions each have a cause; the last of them takes in the rest. */
static blitref_status add_unexplained(diagnosis *d, const blitref_difference *regions) {
    blitref_region rest = {d->residual.tally.box, d->residual.tally.wrong,
                           .squared_error = d->residual.tally.squared};
    for (size_t i = 0; i < regions->region_count && i < MOST_UNEXPLAINED; i++) {
        const bool last = i + 1 == MOST_UNEXPLAINED && regions->total_regions > MOST_UNEXPLAINED;
        const blitref_region region = last ? rest : regions->regions[i];
        rest.pixels -= region.pixels;
        rest.squared_error -= region.squared_error;
        blitref_cause *cause = NULL;
        const double share = (double)region.squared_error / (double)d->residual.first_tally.squared;
        BLITREF_TRY(new_cause(d, d->best.hypothesis.count + i, fmin(share, 1), region.box, &cause));
        BLITREF_TRY(blitref_describe_unexplained(d->residual.trial_scene, region.box, region.pixels, cause,
                                                 d->residual.err));
    }
    return BLITREF_OK;
}

/* Under `exact`, a frame can fail with nothing outside its bounds. */
static blitref_status add_rounding(diagnosis *d) {
    blitref_check check;
    blitref_cause *cause = NULL;
    BLITREF_TRY(blitref_check_frame(d->residual.checker, d->residual.scan.frame, d->residual.t, &check,
                                    d->residual.err));
    if (check.passed)
        return BLITREF_OK;
    BLITREF_TRY(new_cause(d, 0, 1, check.box, &cause));
    cause->kind = BLITREF_CAUSE_UNEXPLAINED;
    cause->hint = "Round as the scene's `arithmetic` says, or check without `--exact`.";
    cause->sentence =
        blitref_format("The frame is within a GPU's rounding, but it is not the reference's bytes.");
    return cause->sentence ? BLITREF_OK : blitref_fail_memory(d->residual.err);
}

static blitref_status run(diagnosis *d) {
    blitref_residual *residual = &d->residual;
    const int64_t outliers = residual->scan.scope->outliers;
    blitref_hypotheses_build(residual, &d->hypotheses, &d->best.alternatives[0]);
    BLITREF_TRY(residual->status);
    if (residual->first_tally.wrong <= outliers)
        return residual->checker->exact ? add_rounding(d) : BLITREF_OK;
    choose_finding(d);
    BLITREF_TRY(residual->status);
    blitref_difference regions = {0};
    if (residual->tally.wrong > outliers)
        BLITREF_TRY(find_regions(residual, &regions));
    BLITREF_TRY(add_mistakes(
        d, fmax(0, 1 - (double)residual->tally.squared / (double)residual->first_tally.squared)));
    return add_unexplained(d, &regions);
}

blitref_status blitref_diagnose(blitref_checker *checker, const blitref_observed *frame, double t,
                                blitref_causes *causes, blitref_error *err) {
    *causes = (blitref_causes){0};
    diagnosis *d = calloc(1, sizeof *d);
    if (!d)
        return blitref_fail_memory(err);
    d->causes = causes;
    if (blitref_residual_open(&d->residual, checker, frame, t, err) == BLITREF_OK)
        d->residual.status = run(d);
    const blitref_status status = blitref_residual_close(&d->residual);
    free(d);
    if (status == BLITREF_OK)
        drop_causes_of_withheld(checker->scene, causes);
    else
        blitref_causes_free(causes);
    return status;
}
