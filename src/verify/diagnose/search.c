#include "verify/diagnose/search.h"

#include "base/array.h"
#include "verify/diagnose/fitting.h"
#include "verify/diagnose/subjects.h"

enum {
    USUAL_SUBJECTS = 12,
    WIDE_SUBJECTS = 6,
    TRIED_SUBJECTS = 2,
    MOST_LEADS = 16,
    MOST_REFITS = 4,
    GENERALISED = 3,
    FREE_FRAMES = 6
};

/* A mistake that has been scored on samples alone. */
typedef struct lead {
    blitref_mistake mistake;
    blitref_score score;
    const blitref_ranked_subject *ranked;
} lead;

typedef struct search {
    blitref_residual *residual;
    blitref_candidates *found;
    blitref_ranked_subjects subjects;
    blitref_samples samples;
    const blitref_ranked_subject *sampled; /* whose they are */
    lead leads[MOST_LEADS];                /* the most promising first */
    size_t lead_count;
    float best_estimate; /* of the leads that a trial bore out */
    int64_t tried_pixels;
} search;

static int64_t best_gain(const search *s) {
    return s->found->count > 0 ? s->found->items[0].trial.gain : 0;
}

static void sample(search *s, const blitref_ranked_subject *ranked) {
    if (s->sampled != ranked)
        blitref_samples_draw(&s->samples, s->residual, ranked->box);
    s->sampled = ranked;
}

/* Samples can miss the few pixels that pin an amount down. What a trial leaves wrong shows them. */
static void refit(search *s, const blitref_ranked_subject *ranked, blitref_candidate *candidate) {
    for (size_t round = 0; round < MOST_REFITS && candidate->trial.tally.wrong > 0; round++) {
        sample(s, ranked);
        s->sampled = round + 1 < MOST_REFITS ? ranked : NULL;
        for (size_t i = 0; i < candidate->trial.tally.example_count; i++)
            blitref_samples_add(&s->samples, s->residual, candidate->trial.tally.examples[i], 0);
        blitref_candidate next = *candidate;
        blitref_fit_amounts(s->residual, &s->samples, &next.mistake,
                            round == 1 ? BLITREF_EFFORT_USUAL : BLITREF_EFFORT_REFINE);
        next.trial.gain = 0;
        if (!blitref_mistake_equal(&next.mistake, &candidate->mistake))
            next.trial = blitref_residual_try(s->residual, &next.mistake, candidate->trial.gain + 1);
        if (next.trial.gain > 0)
            *candidate = next;
        else if (round > 0)
            break;
    }
    s->sampled = NULL;
    /* A last step or two left undone would be made up for by a second mistake. */
    const blitref_trial_result *trial = &candidate->trial;
    if (trial->tally.wrong > 0 && trial->tally.cost <= trial->before / 8 &&
        !s->residual->scan.frame->loss.nearest)
        blitref_polish_amounts(s->residual, &candidate->mistake, &candidate->trial);
}

/* A trial stops as soon as it cannot come near the best, the sooner the more the best has explained. */
static int64_t least_gain(const search *s) {
    const int64_t best = best_gain(s);
    const int64_t left = s->residual->tally.cost - best;
    const int64_t within = best / 16 + 4 * left;
    return 1 + (within < best * 2 / 3 ? best - within : best / 3);
}

/* Samples of a saved capture say little where it has lost fine colour. So a plain mistake of an element that
 * holds much of the error gets its trial whatever they say. */
static bool beyond_samples(const search *s, const blitref_ranked_subject *ranked,
                           const blitref_mistake *mistake) {
    return s->residual->scan.frame->loss.nearest_within && mistake->subject.reach == BLITREF_REACH_ELEMENT &&
           ranked->share > 0.25 && ranked < s->subjects.elements + TRIED_SUBJECTS &&
           mistake->form->unknown == BLITREF_UNKNOWN_NONE;
}

/* Trials have covered the frame several times over, so runners-up are no longer worth one. */
static bool thrifty(const search *s) {
    return s->tried_pixels > FREE_FRAMES * s->residual->scan.scope->pixels;
}

static bool worth_a_trial(const search *s, const lead *l) {
    const bool all_clear = best_gain(s) == s->residual->tally.cost;
    /* Forms of one cause of the whole frame are dear to try, and would not be told apart. */
    const blitref_mistake *best = &s->found->items[0].mistake;
    if (all_clear && l->mistake.form->frame && best->form->frame && l->mistake.kind == best->kind)
        return false;
    if (l->score.cost == 0 || beyond_samples(s, l->ranked, &l->mistake))
        return true;
    /* In a saved capture a sample's cost is noisy and unlike a scan's: a lead is held only against other
     * leads. */
    if (s->residual->scan.frame->loss.nearest_within)
        return l->score.gain >= s->best_estimate / 4;
    /* Where a whole box is wrong, a trial runs to its end, and many mistakes gain a crumb. */
    const double crumb = l->ranked->share * (double)s->residual->tally.cost / 24;
    const double least = thrifty(s) ? (double)best_gain(s) : 0.75 * (double)least_gain(s);
    return l->score.gain >= fmax(least, crumb) && (!all_clear || s->residual->scan.frame->loss.nearest);
}

static void follow_leads(search *s) {
    for (const lead *l = s->leads; l < s->leads + s->lead_count; l++) {
        if (!worth_a_trial(s, l) || (blitref_residual_spent(s->residual) && l > s->leads))
            continue;
        blitref_candidate candidate = {l->mistake,
                                       blitref_residual_try(s->residual, &l->mistake, least_gain(s))};
        s->tried_pixels += blitref_box_area(candidate.trial.touched);
        const blitref_unknown unknown = l->mistake.form->unknown;
        if (candidate.trial.gain > best_gain(s) * 3 / 4 && unknown != BLITREF_UNKNOWN_NONE &&
            unknown != BLITREF_UNKNOWN_PALETTE)
            refit(s, l->ranked, &candidate);
        blitref_candidates_keep(s->found, s->residual->trial_scene, &candidate);
        if (candidate.trial.gain > 0)
            s->best_estimate = fmaxf(s->best_estimate, l->score.gain);
    }
    s->lead_count = 0;
}

static bool assumed(const blitref_trial_scene *trial_scene, const blitref_mistake *mistake) {
    for (size_t i = 0; i < trial_scene->mistake_count; i++)
        if (trial_scene->mistakes[i]->kind == mistake->kind &&
            blitref_subject_equal(trial_scene->mistakes[i]->subject, mistake->subject))
            return true;
    return false;
}

static void sound_out(search *s, const blitref_ranked_subject *ranked, blitref_mistake mistake,
                      blitref_effort effort) {
    if (assumed(s->residual->trial_scene, &mistake) || blitref_residual_spent(s->residual))
        return;
    sample(s, ranked);
    const blitref_score score = blitref_fit_amounts(s->residual, &s->samples, &mistake, effort);
    if ((score.gain <= 0 && !beyond_samples(s, ranked, &mistake)) || blitref_amounts_are_idle(&mistake))
        return;
    if (s->lead_count == MOST_LEADS)
        follow_leads(s);
    const lead found = {mistake, score, ranked};
    BLITREF_RANK(s->leads, s->lead_count, MOST_LEADS, found, score.gain, >);
}

enum { PLAIN_FORMS = 1, FITTED_FORMS = 2, RARE_FORMS = 4, FITTED_FOR_CLASSES = 8 };

static uint32_t tier_of(const blitref_form *form, blitref_subject subject) {
    if (form->flags & BLITREF_LAST_RESORT)
        return 0;
    /* A colour of the whole frame is quick to fit, and spares the trials of all that mimics it. */
    if (form->flags & BLITREF_RARE && !(form->frame && form->unknown == BLITREF_UNKNOWN_COLOR))
        return RARE_FORMS;
    if (form->unknown < BLITREF_UNKNOWN_LEVEL && form->unknown != BLITREF_UNKNOWN_SPRITE)
        return PLAIN_FORMS;
    /* Other amounts of a class are first found for one of its members, which is cheaper. */
    return subject.reach == BLITREF_REACH_ELEMENT || form->time || form->frame ||
                   form->unknown == BLITREF_UNKNOWN_ADVANCE
               ? FITTED_FORMS
               : FITTED_FOR_CLASSES;
}

static void question(search *s, const blitref_ranked_subject *ranked, uint32_t tiers, blitref_effort effort) {
    for (blitref_cause_kind kind = 0; kind < BLITREF_CAUSE_KINDS; kind++)
        for (const blitref_form *form = blitref_cause_row_of(kind)->forms; form->sentence; form++)
            if (tier_of(form, ranked->subject) & tiers &&
                blitref_form_applies(s->residual->trial_scene, form, ranked->subject))
                sound_out(s, ranked, blitref_mistake_make(kind, form, ranked->subject), effort);
}

/* An element that has moved may hold only half of the pixels that it makes wrong. */
static bool could_tie(const search *s, const blitref_ranked_subject *ranked) {
    return ranked->share * (double)s->residual->tally.cost * 3 >= (double)best_gain(s);
}

/* What was fitted to one element may hold for its group or its class. */
static void generalise(search *s) {
    const blitref_trial_scene *trial_scene = s->residual->trial_scene;
    for (size_t i = 0, taken = 0; i < s->found->count && taken < GENERALISED; i++) {
        blitref_mistake mistake = s->found->items[i].mistake;
        const blitref_subject own = mistake.subject;
        if (own.reach != BLITREF_REACH_ELEMENT || mistake.form->unknown < BLITREF_UNKNOWN_LEVEL)
            continue;
        taken++;
        for (size_t k = 0; k < s->subjects.class_count + s->subjects.element_count; k++) {
            const size_t classes = s->subjects.class_count;
            const blitref_ranked_subject *wider =
                k < classes ? &s->subjects.classes[k] : &s->subjects.elements[k - classes];
            mistake.subject = wider->subject;
            if (!blitref_subject_equal(own, wider->subject) &&
                blitref_subject_holds(trial_scene, wider->subject, own.id) &&
                blitref_form_applies(trial_scene, mistake.form, wider->subject))
                sound_out(s, wider, mistake, BLITREF_EFFORT_REFINE);
        }
    }
    follow_leads(s);
}

/* The best leaves next to nothing wrong in the box that it touches. */
static bool settled(const search *s) {
    return s->found->count > 0 && s->found->items[0].trial.tally.cost <= s->found->items[0].trial.before / 16;
}

/* The best deserves rare alternatives. Some time between two ticks fits nearly any change of a field that
 * moves. */
static bool far_fetched(const search *s) {
    if (s->found->count == 0)
        return false;
    const blitref_mistake *best = &s->found->items[0].mistake;
    return best->form->flags & BLITREF_UNLIKELY ||
           (best->kind == BLITREF_CAUSE_CLOCK && best->subject.reach == BLITREF_REACH_ELEMENT &&
            !blitref_amounts_are_round(best));
}

/* An alpha test may have wiped it out. */
static bool class_is_missing(const search *s) {
    const blitref_mistake *best = &s->found->items[0].mistake;
    return s->found->count > 0 && best->kind == BLITREF_CAUSE_MISSING &&
           best->subject.reach != BLITREF_REACH_ELEMENT;
}

static void search_usual(search *s) {
    const blitref_ranked_subjects *subjects = &s->subjects;
    for (size_t i = 0; i < subjects->class_count; i++)
        question(s, &subjects->classes[i], i == 0 ? PLAIN_FORMS | FITTED_FORMS : PLAIN_FORMS,
                 BLITREF_EFFORT_USUAL);
    for (size_t i = 0; i < subjects->element_count && i < USUAL_SUBJECTS; i++)
        question(s, &subjects->elements[i], PLAIN_FORMS, BLITREF_EFFORT_USUAL);
    follow_leads(s);
    for (size_t i = 0; i < subjects->element_count && i < USUAL_SUBJECTS; i++) {
        if (subjects->elements[i].share > 0 && could_tie(s, &subjects->elements[i]))
            question(s, &subjects->elements[i], FITTED_FORMS, BLITREF_EFFORT_USUAL);
        follow_leads(s);
    }
    generalise(s);
}

static void search_classes(search *s) {
    for (size_t i = 0; i < s->subjects.class_count; i++)
        question(s, &s->subjects.classes[i], RARE_FORMS | FITTED_FORMS | FITTED_FOR_CLASSES,
                 BLITREF_EFFORT_WIDE);
    follow_leads(s);
}

static void search_thoroughly(search *s) {
    const blitref_ranked_subjects *subjects = &s->subjects;
    for (size_t i = 0; i < subjects->element_count; i++) {
        const blitref_ranked_subject *ranked = &subjects->elements[i];
        const bool all_clear = best_gain(s) == s->residual->tally.cost;
        const bool wide = i < WIDE_SUBJECTS && !all_clear;
        /* One that has grown holds still fewer. */
        const bool may_have_grown = wide && ranked->share > 1.0 / 16;
        if (!could_tie(s, ranked) && !may_have_grown && (all_clear || ranked->share > 0))
            continue;
        const bool fresh = i >= USUAL_SUBJECTS || ranked->share == 0;
        question(s, ranked, RARE_FORMS | (fresh ? PLAIN_FORMS : 0) | (wide || fresh ? FITTED_FORMS : 0),
                 wide ? BLITREF_EFFORT_WIDE : BLITREF_EFFORT_USUAL);
        follow_leads(s);
    }
    generalise(s);
}

void blitref_search(blitref_residual *residual, const blitref_mistake *known, blitref_depth depth,
                    blitref_candidates *candidates) {
    candidates->count = 0;
    candidates->thorough = false;
    if (residual->pool_count == 0 || residual->status != BLITREF_OK)
        return;
    search s = {residual, candidates};
    blitref_find_subjects(residual, &s.subjects);
    if (known)
        blitref_candidates_keep(candidates, residual->trial_scene,
                                &(blitref_candidate){*known, blitref_residual_try(residual, known, 1)});
    search_usual(&s);
    const bool more = depth != BLITREF_DEPTH_USUAL && best_gain(&s) < residual->tally.cost;
    /* One element may be only a part of what a class explains. */
    if (more || class_is_missing(&s))
        search_classes(&s);
    candidates->thorough = far_fetched(&s) || (more && (depth == BLITREF_DEPTH_THOROUGH || !settled(&s)));
    if (candidates->thorough)
        search_thoroughly(&s);
}
