/* Mistakes are added one at a time, the one that gains most first. Where they overlap, a wrong one can gain
 * more than the right one, so each is sought again once the others are known, and if something is still left
 * the search starts over from the runners-up, and last from a pair. */
#include "verify/diagnose/hypothesis.h"

#include "verify/diagnose/edits.h"
#include "verify/diagnose/find_conventions.h"
#include "verify/diagnose/fitting.h"
#include "verify/diagnose/work.h"

enum { MOST_SEARCHES = 16, PAIR_SEARCHES = 6, MOST_STARTS = (BLITREF_MAX_HYPOTHESES - 3) / 2 };

typedef struct builder {
    blitref_residual *residual;
    blitref_candidates candidates;
    size_t searches;
    bool quick; /* only the usual forms are tried, and only for a second mistake */
} builder;

void blitref_hypothesis_assume(blitref_residual *residual, const blitref_hypothesis *hypothesis,
                               size_t left_out) {
    const blitref_mistake *mistakes[BLITREF_MAX_MISTAKES] = {0};
    size_t count = 0;
    for (size_t i = 0; i < hypothesis->count; i++)
        if (i != left_out)
            mistakes[count++] = &hypothesis->mistakes[i];
    blitref_residual_assume(residual, mistakes, count);
}

void blitref_hypothesis_drop(blitref_hypothesis *hypothesis, size_t index) {
    hypothesis->count--;
    for (size_t i = index; i < hypothesis->count; i++)
        hypothesis->mistakes[i] = hypothesis->mistakes[i + 1];
}

static bool complete(const builder *b, const blitref_hypothesis *hypothesis) {
    return hypothesis->cost == 0 || hypothesis->wrong <= b->residual->scan.scope->outliers;
}

/* Most of the error is left, so what is wrong is more likely unknown than overlooked. */
static bool hopeless(const builder *b, const blitref_hypothesis *hypothesis) {
    return hypothesis->cost > b->residual->first_tally.cost * 3 / 4;
}

static bool spent(const builder *b) {
    return b->searches >= MOST_SEARCHES || blitref_residual_spent(b->residual);
}

static bool promising(const blitref_candidate *candidate) {
    return candidate->trial.gain >= candidate->trial.before / 12;
}

static void measure(builder *b, blitref_hypothesis *hypothesis) {
    blitref_hypothesis_assume(b->residual, hypothesis, hypothesis->count);
    hypothesis->cost = b->residual->tally.cost;
    hypothesis->wrong = b->residual->tally.wrong;
}

/* Two moves of one subject are one. */
static void append(blitref_hypothesis *hypothesis, const blitref_mistake *mistake) {
    for (blitref_mistake *old = hypothesis->mistakes; old < hypothesis->mistakes + hypothesis->count; old++)
        if (old->form->quad == blitref_edit_offset && mistake->form->quad == blitref_edit_offset &&
            blitref_subject_equal(old->subject, mistake->subject)) {
            const double x = old->amounts[0] + mistake->amounts[0], y = old->amounts[1] + mistake->amounts[1];
            *old = blitref_mistake_make(BLITREF_CAUSE_OFFSET,
                                        blitref_cause_row_of(BLITREF_CAUSE_OFFSET)->forms, old->subject);
            old->amounts[0] = x;
            old->amounts[1] = y;
            return;
        }
    hypothesis->mistakes[hypothesis->count++] = *mistake;
}

/* The hypothesis is assumed, before and after. */
static bool add(builder *b, blitref_hypothesis *hypothesis) {
    if (hypothesis->count == (b->quick ? 2 : BLITREF_MAX_MISTAKES) || spent(b))
        return false;
    b->searches++;
    blitref_search(b->residual, NULL, b->quick ? BLITREF_DEPTH_USUAL : BLITREF_DEPTH_AS_NEEDED,
                   &b->candidates);
    for (size_t i = 0; i < b->candidates.count; i++)
        if (promising(&b->candidates.items[i])) {
            append(hypothesis, &b->candidates.items[i].mistake);
            measure(b, hypothesis);
            return true;
        }
    return false;
}

/* Likewise. Seeks each of the first `count` mistakes again. */
static bool revise(builder *b, blitref_hypothesis *hypothesis, size_t count, bool thorough) {
    const int64_t cost = hypothesis->cost;
    for (size_t i = count; i-- > 0 && hypothesis->cost > 0 && !spent(b);) {
        b->searches++;
        blitref_hypothesis_assume(b->residual, hypothesis, i);
        blitref_search(b->residual, &hypothesis->mistakes[i],
                       thorough ? BLITREF_DEPTH_THOROUGH : BLITREF_DEPTH_USUAL, &b->candidates);
        hypothesis->cost =
            b->residual->tally.cost - (b->candidates.count ? b->candidates.items[0].trial.gain : 0);
        if (b->candidates.count > 0)
            hypothesis->mistakes[i] = b->candidates.items[0].mistake;
        else
            blitref_hypothesis_drop(hypothesis, i);
    }
    measure(b, hypothesis);
    return hypothesis->cost < cost - cost / 16;
}

/* The second of two mistakes may have been fitted to make up for a step of the first's amount, so that
 * neither gains by moving alone. The hypothesis is assumed, before and after. */
static void step_together(builder *b, blitref_hypothesis *hypothesis) {
    if (complete(b, hypothesis) || hypothesis->count != 2 ||
        hypothesis->cost > b->residual->first_tally.cost / 16)
        return;
    for (size_t down = 0; down < 2 && !complete(b, hypothesis); down++) {
        blitref_hypothesis moved = {{hypothesis->mistakes[1], hypothesis->mistakes[0]}, 2, INT64_MAX};
        if (!blitref_step_amount(&moved.mistakes[1], 0, down) || spent(b))
            continue;
        revise(b, &moved, 1, false);
        if (complete(b, &moved))
            *hypothesis = moved;
    }
    measure(b, hypothesis);
}

static void grow(builder *b, blitref_hypothesis *hypothesis, bool first_was_thorough) {
    measure(b, hypothesis);
    while (!complete(b, hypothesis) && !spent(b) && !(hypothesis->count > 1 && hopeless(b, hypothesis))) {
        if (add(b, hypothesis)) {
            if (!complete(b, hypothesis) && !hopeless(b, hypothesis))
                revise(b, hypothesis, hypothesis->count - 1, false);
            step_together(b, hypothesis);
        } else if (b->quick || (first_was_thorough && (hypothesis->count == 1 || hopeless(b, hypothesis))) ||
                   !revise(b, hypothesis, hypothesis->count, true)) {
            break;
        }
    }
}

static bool same_start(const blitref_candidate *a, const blitref_candidate *b) {
    /* A mistake of all may show in other elements only once those have a second one. */
    if (a->mistake.form == b->mistake.form && b->mistake.subject.reach == BLITREF_REACH_ALL &&
        a->mistake.form->pose && a->mistake.form->unknown == BLITREF_UNKNOWN_NONE)
        return false;
    return a->trial.gain == b->trial.gain || (a->mistake.kind == b->mistake.kind &&
                                              blitref_subject_equal(a->mistake.subject, b->mistake.subject));
}

/* It mends far less than the best, or the same part of the frame as the last. */
static bool is_long_shot(const blitref_candidate *start, const blitref_candidate *best,
                         const blitref_candidate *last) {
    return start->trial.gain < best->trial.gain / 2 ||
           (blitref_gains_tie(start, last) &&
            blitref_subject_equal(start->mistake.subject, last->mistake.subject));
}

/* Two mistakes of one subject may only make up for each other's amounts. */
static void prune(builder *b, blitref_hypothesis *hypothesis) {
    const blitref_mistake *mistakes = hypothesis->mistakes;
    for (size_t i = 0; hypothesis->count == 3 && hypothesis->cost == 0 && i < 3; i++) {
        if (!blitref_subject_equal(mistakes[(i + 1) % 3].subject, mistakes[(i + 2) % 3].subject))
            continue;
        blitref_hypothesis shorter = {{mistakes[i]}, 1};
        measure(b, &shorter);
        if (add(b, &shorter) && shorter.cost == 0)
            *hypothesis = shorter;
    }
}

static int32_t complexity(const blitref_hypothesis *hypothesis) {
    int32_t sum = 0;
    for (size_t i = 0; i < hypothesis->count; i++)
        sum += blitref_mistake_complexity(&hypothesis->mistakes[i]);
    return sum;
}

/* A found palette can mimic any mistakes of colour, and a found tint can make up for the amount of another.
 */
static bool has_found_colors(const blitref_hypothesis *hypothesis) {
    for (size_t i = 0; i < hypothesis->count; i++) {
        const blitref_unknown unknown = hypothesis->mistakes[i].form->unknown;
        if (unknown == BLITREF_UNKNOWN_PALETTE || (unknown == BLITREF_UNKNOWN_COLOR && hypothesis->count > 2))
            return true;
    }
    return false;
}

static void enter(blitref_hypotheses *hypotheses, const blitref_hypothesis *hypothesis) {
    blitref_hypothesis *place = &hypotheses->items[hypotheses->count++];
    for (; place > hypotheses->items &&
           (hypothesis->cost < place[-1].cost ||
            (hypothesis->cost == place[-1].cost && complexity(hypothesis) < complexity(place - 1)));
         place--)
        *place = place[-1];
    *place = *hypothesis;
}

static void start_from_each(builder *b, const blitref_candidates *first, size_t most,
                            blitref_hypotheses *hypotheses) {
    const blitref_candidate *last = NULL;
    b->searches = 0;
    for (size_t i = 0, starts = 0; i < first->count && starts < most && (starts == 0 || !spent(b)); i++) {
        const blitref_candidate *start = &first->items[i];
        if (!promising(start) ||
            (last && (same_start(last, start) || (b->quick && is_long_shot(start, first->items, last)))))
            continue;
        blitref_hypothesis hypothesis = {{start->mistake}, 1};
        grow(b, &hypothesis, first->thorough);
        prune(b, &hypothesis);
        enter(hypotheses, &hypothesis);
        if (complete(b, hypotheses->items) || hopeless(b, hypotheses->items))
            break;
        last = start;
        starts++;
    }
}

static void start_from_pair(builder *b, blitref_hypotheses *hypotheses) {
    blitref_hypothesis hypothesis = {.count = 2};
    blitref_residual_assume(b->residual, NULL, 0);
    if (blitref_residual_spent(b->residual) || !blitref_find_pair(b->residual, hypothesis.mistakes))
        return;
    b->searches = MOST_SEARCHES - PAIR_SEARCHES;
    measure(b, &hypothesis);
    if (hopeless(b, &hypothesis))
        return;
    revise(b, &hypothesis, hypothesis.count, false);
    grow(b, &hypothesis, false);
    enter(hypotheses, &hypothesis);
}

/* A fitted amount can gain a few pixels more by bending to an engine's conventions. */
static const blitref_candidate *plainest_of_best(const blitref_candidates *candidates) {
    const blitref_candidate *best = candidates->items, *plainest = NULL;
    for (const blitref_candidate *c = best; c < best + candidates->count && blitref_gains_tie(c, best); c++)
        if (!plainest || blitref_mistake_freedom(&c->mistake) < blitref_mistake_freedom(&plainest->mistake))
            plainest = c;
    return plainest;
}

/* It mends much, and not only by widening the bounds. No mistake is assumed. */
static bool is_progress(blitref_residual *residual, const blitref_candidate *candidate) {
    const blitref_box box = residual->tally.box;
    return candidate->trial.gain >= residual->tally.cost / 3 &&
           8 * blitref_residual_distance(residual, &candidate->mistake, box) <
               7 * blitref_residual_distance(residual, NULL, box);
}

void blitref_hypotheses_build(blitref_residual *residual, blitref_hypotheses *hypotheses,
                              blitref_candidates *first) {
    builder b = {residual};
    const blitref_hypothesis *best = hypotheses->items;
    *hypotheses = (blitref_hypotheses){.count = 1};
    measure(&b, hypotheses->items);
    first->count = 0;
    if (complete(&b, best))
        return;
    blitref_search(residual, NULL, BLITREF_DEPTH_AS_NEEDED, first);
    const blitref_candidate *plainest = plainest_of_best(first);
    if (plainest && plainest->trial.gain < best->cost && !blitref_residual_is_lossy(residual)) {
        /* What the best mistake leaves may be the engine's, and no second mistake. */
        const blitref_hypothesis lone = {{plainest->mistake}, 1};
        blitref_hypothesis_assume(residual, &lone, 1);
        const bool changed = blitref_assume_conventions(residual, &lone);
        measure(&b, hypotheses->items);
        if (changed)
            blitref_search(residual, lone.mistakes, BLITREF_DEPTH_USUAL, first);
    }
    const bool progress = first->count > 0 && is_progress(residual, first->items);
    if (progress)
        blitref_residual_allow(residual, BLITREF_WORK_AFTER_PROGRESS);
    /* The samples of a lossy frame are too noisy to choose among so many pairs. */
    const bool pairs = !residual->scan.frame->loss.nearest;
    /* Where nearly all is wrong and nothing helps much, single mistakes are the dearest to go on with. */
    const bool pair_first = pairs && !progress && best->wrong > residual->scan.scope->pixels / 2;
    if (pair_first)
        start_from_pair(&b, hypotheses);
    b.quick = true;
    if (!complete(&b, best))
        start_from_each(&b, first, MOST_STARTS, hypotheses);
    b.quick = false;
    /* The likeliest start goes on thoroughly, but leaves half of the work for a pair. */
    const int64_t limit = residual->work_limit;
    residual->work_limit -= (limit - residual->trial_scene->work) / 2;
    if (!complete(&b, best) && !blitref_residual_spent(residual))
        start_from_each(&b, first, 1, hypotheses);
    residual->work_limit = limit;
    if (pairs && !pair_first && (!complete(&b, best) || has_found_colors(best)))
        start_from_pair(&b, hypotheses);
    if (!complete(&b, best) && !blitref_residual_spent(residual))
        start_from_each(&b, first, MOST_STARTS, hypotheses);
}
