/* From a frame that fails to its list of causes: conventions first, then mistakes, then what is left. */
#include "base/array.h"
#include "scene/scene.h"
#include "verify/diagnose/find_conventions.h"
#include "verify/diagnose/fitting.h"
#include "verify/diagnose/sentence.h"
#include "verify/diagnose/thresholds.h"
#include "verify/diagnose/work.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_LEADS = 6 };

/* A hypothesis that has been confirmed. */
typedef struct finding {
    blitref_hypothesis hypothesis;
    blitref_candidates alternatives[BLITREF_MAX_MISTAKES];
    blitref_effect effects[BLITREF_MAX_MISTAKES];
} finding;

typedef struct diagnosis {
    blitref_residual residual;
    double bare_error; /* the squared misses with nothing assumed */
    blitref_hypotheses hypotheses;
    finding best, other;
    blitref_found_conventions conventions;
    blitref_wrong_regions regions;
    blitref_mistake leads[MOST_LEADS]; /* what the search liked best, confirmed or not */
    size_t lead_count;
    const blitref_mistake *region_leads[BLITREF_MAX_WRONG_REGIONS];
    struct diagnosis *sparse; /* NULL, or the same on few pixels */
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

blitref_cause_set blitref_causes_accept(const blitref_causes *causes) {
    blitref_cause_set set = causes->accepted;
    for (size_t i = 0; i < causes->count; i++)
        set |= BLITREF_CAUSE_BIT(causes->items[i].kind) & BLITREF_CONVENTIONS;
    return set;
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
 * comes with the candidates for a lone mistake. What the frame does not bear out is then dropped. */
static void settle(blitref_residual *residual, finding *f) {
    blitref_hypothesis *hypothesis = &f->hypothesis;
    for (size_t i = 0; i < hypothesis->count;) {
        blitref_candidates *alternatives = &f->alternatives[i];
        blitref_hypothesis_assume(residual, hypothesis, i);
        const bool at_hand = i == 0 && hypothesis->count == 1 && alternatives->count > 0 &&
                             alternatives->items[0].trial.gain == residual->tally.cost - hypothesis->cost;
        if (hypothesis->mistakes[i].form->flags & BLITREF_LAST_RESORT) {
            alternatives->items[0].mistake = hypothesis->mistakes[i++];
            alternatives->count = 1;
            continue;
        }
        if (!at_hand)
            blitref_search(residual, &hypothesis->mistakes[i], BLITREF_DEPTH_USUAL, alternatives);
        blitref_keep_alternatives(residual, alternatives);
        if (alternatives->count > 0)
            hypothesis->mistakes[i++] = alternatives->items[0].mistake;
        else
            blitref_hypothesis_drop(hypothesis, i);
    }
    blitref_hypothesis_confirm(residual, hypothesis, f->effects);
    hypothesis->cost = residual->tally.cost;
}

/* Where a part of the best hypothesis is not confirmed, what is left of a runner-up may explain more. The
 * best finding is left assumed. */
static void choose_finding(diagnosis *d) {
    blitref_residual *residual = &d->residual;
    blitref_residual_allow(residual, BLITREF_WORK_FOR_ALTERNATIVES);
    for (size_t i = 0; i < d->hypotheses.count; i++) {
        const blitref_hypothesis *hypothesis = &d->hypotheses.items[i];
        if (i > 0 && (hypothesis->cost >= d->best.hypothesis.cost || blitref_residual_spent(residual)))
            break;
        finding *f = i == 0 ? &d->best : &d->other;
        f->hypothesis = *hypothesis;
        d->other.alternatives[0].count = 0;
        settle(residual, f);
        if (f->hypothesis.cost < d->best.hypothesis.cost)
            d->best = *f;
    }
    blitref_hypothesis_assume(residual, &d->best.hypothesis, d->best.hypothesis.count);
}

/* Such a form counts only if the whole frame then passes. */
static bool last_resort_fits(blitref_residual *residual, blitref_candidate *candidate) {
    blitref_mistake *mistake = &candidate->mistake;
    /* The bounds of a compressed texture hold any faint change of colour, and any slight blur, too. */
    if (mistake->form->unknown == BLITREF_UNKNOWN_TONES ? !blitref_fit_tones(residual, mistake)
                                                        : !blitref_error_is_noise(residual))
        return false;
    const int64_t cost = residual->tally.cost, outliers = residual->scan.scope->outliers;
    const int64_t allowed = outliers * blitref_miss_cost(255);
    candidate->trial = blitref_residual_try(residual, mistake, cost > allowed ? cost - allowed : 1);
    return candidate->trial.gain > 0 && candidate->trial.tally.wrong <= outliers &&
           blitref_box_contains(candidate->trial.touched, residual->tally.box);
}

static bool find_last_resort(blitref_residual *residual, blitref_candidate *found) {
    if (blitref_residual_is_lossy(residual) || blitref_residual_passes(residual) ||
        residual->tally.wrong < BLITREF_FEWEST_FOR_LAST_RESORT)
        return false;
    for (blitref_cause_kind kind = 0; kind < BLITREF_CAUSE_KINDS; kind++)
        for (const blitref_form *form = blitref_cause_row_of(kind)->forms; form->sentence; form++) {
            found->mistake = blitref_mistake_make(kind, form, (blitref_subject){BLITREF_REACH_ALL});
            if (form->flags & BLITREF_LAST_RESORT && last_resort_fits(residual, found))
                return true;
        }
    return false;
}

/* The finding is assumed, before and after. */
static void add_last_resort(blitref_residual *residual, finding *f, const blitref_candidate *found) {
    const size_t place = f->hypothesis.count++;
    const blitref_tally *before = &residual->tally;
    f->hypothesis.mistakes[place] = found->mistake;
    f->alternatives[place].items[0] = *found;
    f->alternatives[place].count = 1;
    f->effects[place] = (blitref_effect){before->wrong, .squared = before->squared, .box = before->box};
    blitref_hypothesis_assume(residual, &f->hypothesis, f->hypothesis.count);
}

static void search_for_mistakes(diagnosis *d) {
    blitref_residual *residual = &d->residual;
    blitref_candidates *first = &d->best.alternatives[0];
    blitref_hypothesis *likeliest = d->hypotheses.items;
    /* Where a last resort would do, a shorter search shows whether anything else comes near. */
    blitref_candidate last_resort;
    const bool has_last_resort = find_last_resort(residual, &last_resort);
    const blitref_cause_set assumed = residual->trial_scene->assumed;
    const int64_t cost = residual->tally.cost;
    blitref_residual_allow(residual, BLITREF_WORK_FOR_SEARCH / (has_last_resort ? 2 : 1));
    blitref_hypotheses_build(residual, &d->hypotheses, first);
    d->causes->cut_short = blitref_residual_spent(residual);
    if (has_last_resort && likeliest->cost > cost / 8 && residual->trial_scene->assumed == assumed) {
        blitref_residual_assume(residual, NULL, 0);
        add_last_resort(residual, &d->best, &last_resort);
        return;
    }
    for (size_t i = 0; i < likeliest->count; i++)
        d->leads[d->lead_count++] = likeliest->mistakes[i];
    for (size_t i = 0; i < first->count && d->lead_count < MOST_LEADS; i++)
        d->leads[d->lead_count++] = first->items[i].mistake;
    /* A mistake may have covered the only element that shows a convention. */
    blitref_hypothesis_assume(residual, likeliest, likeliest->count);
    if (blitref_assume_conventions(residual, likeliest))
        first->count = 0;
    choose_finding(d);
    if (d->best.hypothesis.count < BLITREF_MAX_MISTAKES && find_last_resort(residual, &last_resort))
        add_last_resort(residual, &d->best, &last_resort);
}

/* Each trial of a large frame that is wrong all over is dear, so the search looks at few of its pixels, and
 * only what it finds is held against them all. False if that leaves little enough to search in full. */
static bool search_sparsely(diagnosis *d) {
    blitref_residual *residual = &d->residual;
    const blitref_cause_set assumed = residual->trial_scene->assumed;
    diagnosis *few = d->sparse = calloc(1, sizeof *few);
    residual->status =
        few ? blitref_residual_open_sparse(&few->residual, residual) : blitref_fail_memory(residual->err);
    if (!few || residual->status != BLITREF_OK)
        return true;
    few->causes = d->causes;
    blitref_residual_assume(&few->residual, NULL, 0);
    search_for_mistakes(few);
    residual->status = few->residual.status;
    const bool much_is_left =
        few->hypotheses.items->wrong * BLITREF_SPARSE_STEP > BLITREF_MOST_WRONG_FOR_FULL_SEARCH;
    if (residual->trial_scene->assumed != assumed)
        blitref_residual_move(residual, residual->t);
    d->hypotheses = (blitref_hypotheses){{few->best.hypothesis}, 1};
    choose_finding(d);
    if (much_is_left || blitref_residual_passes(residual)) {
        d->lead_count = few->lead_count;
        memcpy(d->leads, few->leads, sizeof d->leads);
        return true;
    }
    d->best.hypothesis.count = 0;
    blitref_residual_assume(residual, NULL, 0);
    return false;
}

static void find_mistakes(diagnosis *d) {
    const blitref_residual *residual = &d->residual;
    if (residual->tally.wrong <= BLITREF_MOST_WRONG_FOR_FULL_SEARCH || blitref_residual_is_lossy(residual) ||
        !search_sparsely(d))
        search_for_mistakes(d);
}

/* With fewer conventions assumed, the amounts of a mistake are pinned down better, some ties are broken, and
 * a mistake that a false convention left too little to show for itself is borne out. */
static void settle_conventions(diagnosis *d) {
    blitref_residual *residual = &d->residual;
    const blitref_cause_set assumed = residual->trial_scene->assumed;
    blitref_confirm_conventions(residual, &d->best.hypothesis, &d->conventions);
    if (residual->trial_scene->assumed == assumed)
        return;
    if (d->best.hypothesis.count == 0 && !blitref_residual_passes(residual))
        d->best.hypothesis = d->hypotheses.items[0];
    if (d->best.hypothesis.count == 0)
        return;
    blitref_residual_allow(residual, BLITREF_WORK_FOR_ALTERNATIVES);
    d->best.alternatives[0].count = 0;
    settle(residual, &d->best);
}

/* Each region gets the mistake that mends most of it, if that is worth a mention. */
static void find_leads(diagnosis *d) {
    int64_t gains[BLITREF_MAX_WRONG_REGIONS] = {0};
    blitref_residual *residual = &d->residual;
    if (d->sparse && residual->status == BLITREF_OK &&
        residual->tally.wrong > BLITREF_MOST_WRONG_FOR_FULL_SEARCH) {
        residual = &d->sparse->residual;
        blitref_residual_move(residual, residual->t);
        blitref_hypothesis_assume(residual, &d->best.hypothesis, d->best.hypothesis.count);
    }
    for (size_t i = 0; i < d->lead_count && d->regions.count > 0; i++) {
        const blitref_trial_result trial =
            blitref_residual_try(residual, &d->leads[i], residual->tally.cost / BLITREF_LEAD_SHARE + 1);
        size_t k = 0;
        while (k < d->regions.count && !blitref_boxes_overlap(trial.touched, d->regions.items[k].extent.box))
            k++;
        if (k == d->regions.count || trial.gain <= gains[k])
            continue;
        gains[k] = trial.gain;
        d->region_leads[k] = &d->leads[i];
        /* A mistake that mends most of a region is likelier than a picture from nowhere. */
        if (trial.gain > trial.before / 2)
            d->regions.items[k].kind = BLITREF_CAUSE_UNEXPLAINED;
    }
    d->residual.status = residual->status;
}

static const blitref_candidates *alternatives_of(const diagnosis *d, const blitref_mistake *mistake) {
    const blitref_candidates *alternatives = d->best.alternatives;
    while (alternatives->count == 0 || alternatives->items[0].mistake.form != mistake->form ||
           !blitref_subject_equal(alternatives->items[0].mistake.subject, mistake->subject))
        alternatives++;
    return alternatives;
}

/* All that is stated takes away a share of the error, which is split by what each takes away given the rest.
 */
static double share_of(const diagnosis *d, const blitref_effect *effect) {
    double total = 0;
    for (size_t i = 0; i < d->best.hypothesis.count; i++)
        total += fmax((double)d->best.effects[i].squared, 1);
    for (size_t i = 0; i < d->conventions.count; i++)
        total += fmax((double)d->conventions.items[i].effect.squared, 1);
    return fmax(0, 1 - (double)d->residual.tally.squared / d->bare_error) *
           (fmax((double)effect->squared, 1) / total);
}

/* Causes that give the same pixels: a convention or a mistake, and its rivals. */
typedef struct cause_group {
    const blitref_effect *effect;
    const blitref_found_convention *convention;
    const blitref_candidates *mistakes;
} cause_group;

static blitref_status add_of_group(diagnosis *d, const cause_group *groups, size_t group, size_t member) {
    const cause_group *g = &groups[group];
    blitref_cause *cause = NULL;
    BLITREF_TRY(new_cause(d, group, share_of(d, g->effect), g->effect->box, &cause));
    if (g->convention && member == 0)
        return blitref_describe_convention(d->residual.trial_scene, g->convention->kind,
                                           &g->convention->blame, cause, d->residual.err);
    return blitref_describe_mistake(d->residual.trial_scene,
                                    &g->mistakes->items[member - (g->convention != NULL)].mistake, cause,
                                    d->residual.err);
}

static blitref_status add_causes(diagnosis *d) {
    blitref_trial_scene *trial_scene = d->residual.trial_scene;
    blitref_error *err = d->residual.err;
    blitref_cause *cause = NULL;
    cause_group groups[BLITREF_MAX_MISTAKES + BLITREF_COUNT(d->conventions.items)];
    size_t group = 0;
    for (size_t i = 0; i < d->best.hypothesis.count; i++) {
        const cause_group g = {&d->best.effects[i], NULL,
                               alternatives_of(d, &d->best.hypothesis.mistakes[i])};
        BLITREF_RANK(groups, group, BLITREF_MAX_MISTAKES, g, effect->squared, >);
    }
    for (const blitref_found_convention *c = d->conventions.items;
         c < d->conventions.items + d->conventions.count; c++)
        groups[group++] = (cause_group){&c->effect, c, &c->rivals};
    BLITREF_TRY(blitref_trial_scene_set(trial_scene, d->residual.t, NULL, 0, err));
    for (size_t i = 0; i < group; i++)
        BLITREF_TRY(add_of_group(d, groups, i, 0));
    for (size_t i = 0; i < group; i++)
        for (size_t member = 1; member < groups[i].mistakes->count + (groups[i].convention != NULL); member++)
            BLITREF_TRY(add_of_group(d, groups, i, member));
    bool unexplained = false;
    for (size_t i = 0; i < d->regions.count; i++) {
        const blitref_wrong_region *region = &d->regions.items[i];
        const double share = fmin((double)region->extent.squared_error / d->bare_error, 1);
        BLITREF_TRY(new_cause(d, group++, share, region->extent.box, &cause));
        BLITREF_TRY(blitref_describe_region(trial_scene, region, d->region_leads[i], cause, err));
        unexplained |= region->kind == BLITREF_CAUSE_UNEXPLAINED;
    }
    d->causes->cut_short &= unexplained;
    return BLITREF_OK;
}

/* Under `exact`, a frame can fail with nothing outside its bounds. */
static blitref_status add_inexact(diagnosis *d) {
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
    blitref_residual_assume(residual, NULL, 0);
    BLITREF_TRY(residual->status);
    if (blitref_residual_passes(residual))
        return residual->checker->exact ? add_inexact(d) : BLITREF_OK;
    d->bare_error = (double)residual->tally.squared;
    /* Under a loss, wider bounds excuse whole blocks, so there mistakes have the first turn. */
    if (!blitref_residual_is_lossy(residual))
        blitref_assume_conventions(residual, &d->best.hypothesis);
    if (!blitref_residual_passes(residual))
        find_mistakes(d);
    settle_conventions(d);
    blitref_find_wrong_regions(residual, &d->regions);
    find_leads(d);
    BLITREF_TRY(residual->status);
    return add_causes(d);
}

blitref_status blitref_diagnose(blitref_checker *checker, const blitref_observed *frame, double t,
                                blitref_causes *causes, blitref_error *err) {
    *causes = (blitref_causes){.accepted = checker->trial_scene.accepted};
    diagnosis *d = calloc(1, sizeof *d);
    if (!d)
        return blitref_fail_memory(err);
    d->causes = causes;
    if (blitref_residual_open(&d->residual, checker, frame, t, err) == BLITREF_OK)
        d->residual.status = run(d);
    if (d->sparse)
        (void)blitref_residual_close(&d->sparse->residual); /* its failures have been passed on */
    const blitref_status status = blitref_residual_close(&d->residual);
    free(d->sparse);
    free(d);
    if (status == BLITREF_OK)
        drop_causes_of_withheld(checker->scene, causes);
    else
        blitref_causes_free(causes);
    return status;
}
