/* Mistakes are added one at a time, the one that gains most first. Where they overlap, a wrong one can gain
 * more than the right one, so each is sought again once the others are known, and if something is still left
 * the search starts over from the runners-up, and last from a pair. */
#include "verify/diagnosis/theory.h"

#include "verify/diagnosis/fitting.h"

enum { MOST_SEARCHES = 16, PAIR_SEARCHES = 6, MOST_STARTS = BLITREF_MAX_THEORIES - 2 };

typedef struct builder {
    blitref_inquiry *inquiry;
    blitref_candidates candidates;
    size_t searches;
} builder;

void blitref_theory_assume(blitref_inquiry *inquiry, const blitref_theory *theory, size_t left_out) {
    const blitref_mistake *mistakes[BLITREF_MAX_MISTAKES] = {0};
    size_t count = 0;
    for (size_t i = 0; i < theory->count; i++)
        if (i != left_out)
            mistakes[count++] = &theory->mistakes[i];
    blitref_inquiry_assume(inquiry, mistakes, count);
}

void blitref_theory_drop(blitref_theory *theory, size_t index) {
    theory->count--;
    for (size_t i = index; i < theory->count; i++)
        theory->mistakes[i] = theory->mistakes[i + 1];
}

static bool complete(const builder *b, const blitref_theory *theory) {
    return theory->cost == 0 || theory->wrong <= b->inquiry->scan.scope->outliers;
}

/* Most of the error is left, so what is wrong is more likely unknown than overlooked. */
static bool hopeless(const builder *b, const blitref_theory *theory) {
    return theory->cost > b->inquiry->first_tally.cost * 3 / 4;
}

static bool spent(const builder *b) {
    return b->searches >= MOST_SEARCHES || b->inquiry->status != BLITREF_OK;
}

static bool promising(const blitref_candidate *candidate) {
    return candidate->trial.gain >= candidate->trial.before / 12;
}

static void measure(builder *b, blitref_theory *theory) {
    blitref_theory_assume(b->inquiry, theory, theory->count);
    theory->cost = b->inquiry->tally.cost;
    theory->wrong = b->inquiry->tally.wrong;
}

/* The theory is assumed, before and after. */
static bool add(builder *b, blitref_theory *theory) {
    if (theory->count == BLITREF_MAX_MISTAKES || spent(b))
        return false;
    b->searches++;
    blitref_search(b->inquiry, NULL, false, &b->candidates);
    for (size_t i = 0; i < b->candidates.count; i++)
        if (promising(&b->candidates.items[i])) {
            theory->mistakes[theory->count++] = b->candidates.items[i].mistake;
            measure(b, theory);
            return true;
        }
    return false;
}

/* Likewise. Seeks each of the first `count` mistakes again. */
static bool revise(builder *b, blitref_theory *theory, size_t count, bool thorough) {
    const int64_t cost = theory->cost;
    for (size_t i = count; i-- > 0 && theory->cost > 0 && !spent(b);) {
        b->searches++;
        blitref_theory_assume(b->inquiry, theory, i);
        blitref_search(b->inquiry, &theory->mistakes[i], thorough, &b->candidates);
        theory->cost = b->inquiry->tally.cost - (b->candidates.count ? b->candidates.items[0].trial.gain : 0);
        if (b->candidates.count > 0)
            theory->mistakes[i] = b->candidates.items[0].mistake;
        else
            blitref_theory_drop(theory, i);
    }
    measure(b, theory);
    return theory->cost < cost - cost / 16;
}

static void grow(builder *b, blitref_theory *theory, bool first_was_thorough) {
    measure(b, theory);
    while (!complete(b, theory) && !spent(b) && !(theory->count > 1 && hopeless(b, theory))) {
        if (add(b, theory)) {
            if (!complete(b, theory) && !hopeless(b, theory))
                revise(b, theory, theory->count - 1, false);
        } else if ((first_was_thorough && (theory->count == 1 || hopeless(b, theory))) ||
                   !revise(b, theory, theory->count, true)) {
            break;
        }
    }
}

static bool same_start(const blitref_candidate *a, const blitref_candidate *b) {
    return a->trial.gain == b->trial.gain || (a->mistake.kind == b->mistake.kind &&
                                              blitref_subject_equal(a->mistake.subject, b->mistake.subject));
}

/* Two mistakes of one subject may only make up for each other's amounts. */
static void prune(builder *b, blitref_theory *theory) {
    const blitref_mistake *mistakes = theory->mistakes;
    for (size_t i = 0; theory->count == 3 && theory->cost == 0 && i < 3; i++) {
        if (!blitref_subject_equal(mistakes[(i + 1) % 3].subject, mistakes[(i + 2) % 3].subject))
            continue;
        blitref_theory shorter = {{mistakes[i]}, 1};
        measure(b, &shorter);
        if (add(b, &shorter) && shorter.cost == 0)
            *theory = shorter;
    }
}

static int32_t strain(const blitref_theory *theory) {
    int32_t sum = 0;
    for (size_t i = 0; i < theory->count; i++)
        sum += blitref_mistake_strain(&theory->mistakes[i]);
    return sum;
}

/* A found palette can mimic any mistakes of colour, and a found tint can make up for the amount of another.
 */
static bool has_found_colors(const blitref_theory *theory) {
    for (size_t i = 0; i < theory->count; i++) {
        const blitref_unknown unknown = theory->mistakes[i].form->unknown;
        if (unknown == BLITREF_UNKNOWN_PALETTE || (unknown == BLITREF_UNKNOWN_COLOR && theory->count > 2))
            return true;
    }
    return false;
}

static void enter(blitref_theories *theories, const blitref_theory *theory) {
    blitref_theory *place = &theories->items[theories->count++];
    for (; place > theories->items && (theory->cost < place[-1].cost || (theory->cost == place[-1].cost &&
                                                                         strain(theory) < strain(place - 1)));
         place--)
        *place = place[-1];
    *place = *theory;
}

static void start_from_each(builder *b, const blitref_candidates *first, blitref_theories *theories) {
    const blitref_candidate *last = NULL;
    b->searches = 0;
    for (size_t i = 0, starts = 0; i < first->count && starts < MOST_STARTS && !spent(b); i++) {
        const blitref_candidate *start = &first->items[i];
        if (!promising(start) || (last && same_start(last, start)))
            continue;
        blitref_theory theory = {{start->mistake}, 1};
        grow(b, &theory, first->thorough);
        prune(b, &theory);
        enter(theories, &theory);
        if (complete(b, theories->items) || hopeless(b, theories->items))
            break;
        last = start;
        starts++;
    }
}

static void start_from_pair(builder *b, blitref_theories *theories) {
    blitref_theory theory = {.count = 2};
    blitref_inquiry_assume(b->inquiry, NULL, 0);
    if (b->inquiry->status != BLITREF_OK || !blitref_find_pair(b->inquiry, theory.mistakes))
        return;
    b->searches = MOST_SEARCHES - PAIR_SEARCHES;
    measure(b, &theory);
    if (hopeless(b, &theory))
        return;
    revise(b, &theory, theory.count, false);
    grow(b, &theory, false);
    enter(theories, &theory);
}

void blitref_theories_build(blitref_inquiry *inquiry, blitref_theories *theories, blitref_candidates *first) {
    builder b = {inquiry};
    const blitref_theory *best = theories->items;
    *theories = (blitref_theories){.count = 1};
    measure(&b, theories->items);
    first->count = 0;
    if (complete(&b, best))
        return;
    blitref_search(inquiry, NULL, false, first);
    /* The samples of a lossy frame are too noisy to choose among so many pairs. */
    const bool pairs = !inquiry->scan.frame->loss.nearest;
    /* Where nearly all is wrong and nothing helps much, single mistakes are the dearest to go on with. */
    const bool pair_first = pairs && best->wrong > inquiry->scan.scope->pixels / 2 &&
                            (first->count == 0 || first->items[0].trial.gain < best->cost / 2);
    if (pair_first)
        start_from_pair(&b, theories);
    if (!complete(&b, best))
        start_from_each(&b, first, theories);
    if (pairs && !pair_first && (!complete(&b, best) || has_found_colors(best)))
        start_from_pair(&b, theories);
}
