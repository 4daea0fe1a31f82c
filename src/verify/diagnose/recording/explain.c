#include "verify/diagnose/recording/explain.h"

#include "base/array.h"
#include "base/box.h"
#include "verify/diagnose/groups.h"
#include "verify/diagnose/recording/law_search.h"
#include "verify/diagnose/recording/strain.h"
#include "verify/diagnose/sentence.h"
#include "verify/median.h"
#include "verify/thresholds.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_DIAGNOSES = 6, MOST_GROUPS = 12, RIVALS_TRIED = 5, MOST_RIVALS = 16, OFFSETS_SAMPLED = 255 };

/* Causes from one proposal that are put in together. They are borrowed. */
typedef struct combination {
    blitref_cause *causes[MOST_GROUPS];
    size_t count;
    blitref_causes *proposal;
    blitref_recording_trial trial;
} combination;

typedef struct explainer {
    const blitref_first_pass *pass;
    blitref_causes proposals[MOST_DIAGNOSES + 2 + BLITREF_STRAIN_PROPOSALS];
    size_t proposal_count, diagnoses;
    int64_t plain_slips; /* these three: of the kept frames, with no cause */
    double plain_error, plain_strain;
    bool closer;   /* no frame is decisively wrong, so a cause has only their strain to show for itself */
    bool in_doubt; /* one has taken much of that away, but is not to be stated */
    bool wrong_frames_only; /* no cause holds throughout, so those that hold for a while are tried */
    combination best;
    blitref_cause *convincing[MOST_RIVALS]; /* each alone, from any proposal */
    size_t convincing_count;
} explainer;

static bool unsteady(const blitref_timing_reading *reading) {
    return blitref_mistimed(reading) || reading->wavers;
}

static bool is_noisy(const explainer *e) {
    return blitref_is_noisy(&e->pass->kept.items[0]->observation.measured);
}

static bool settled(const explainer *e) {
    return e->best.trial.passes && !unsteady(&e->best.trial.reading);
}

static bool eases_the_strain(const explainer *e, const blitref_recording_trial *trial) {
    return trial->strain <= BLITREF_STRAIN_LEFT_IN_DOUBT * e->plain_strain;
}

/* Where every frame is a right picture, a cause has only the slips to show for itself: it must take away the
 * fault, and most of them with it, unless the fault is one of them or it brings the frames onto whole ticks.
 */
static bool convinces(const explainer *e, const blitref_recording_trial *trial) {
    const blitref_timing_reading *first = e->pass->reading;
    if (trial->passes && e->closer)
        return !unsteady(&trial->reading) && trial->error < BLITREF_SLIGHTLY_BETTER * e->plain_error &&
               eases_the_strain(e, trial);
    if (!trial->passes || first->wrong_frames)
        return trial->passes;
    const bool one_slip = first->fault.kind > BLITREF_SLIP_DRIFT && first->fault.kind != BLITREF_SLIP_BACK &&
                          !first->wrong_speed && !first->lacks_states;
    const bool on_ticks = trial->error < BLITREF_CLEARLY_BETTER * e->plain_error;
    return !unsteady(&trial->reading) && (one_slip || on_ticks ? trial->reading.slips <= e->plain_slips
                                                               : 2 * trial->reading.slips < e->plain_slips);
}

/* Of equals, a cause with no fitted number comes first. With two elements, one being late looks like the
 * other being early. A recording most often starts at tick 0 and least often before it, and an element is
 * more often late. */
static int32_t oddness(const combination *c) {
    const double offset = c->trial.track.count ? c->trial.track.frames[c->trial.reading.judged.first].t : 0;
    const blitref_cause *cause = c->causes[0];
    if (cause->kind != BLITREF_CAUSE_CLOCK)
        return cause->mistake->form->unknown != BLITREF_UNKNOWN_NONE;
    return 1 + (offset == 0 ? 0 : offset > 0 ? 2 : 4) + (cause->amounts[0] > 0);
}

/* Negative if the first is clearly the better account, positive if the second is. */
static int32_t compare(const explainer *e, const combination *a, const combination *b) {
    const blitref_timing_reading *first = &a->trial.reading, *second = &b->trial.reading;
    const double least = fmin(a->trial.error, b->trial.error);
    if (is_noisy(e) && least < BLITREF_CLEARLY_BETTER * fmax(a->trial.error, b->trial.error))
        return a->trial.error > least ? 1 : -1;
    if (llabs(first->slips - second->slips) > 1)
        return first->slips > second->slips ? 1 : -1;
    if (a->count != b->count)
        return a->count > b->count ? 1 : -1;
    const double margin = 0.02 * least;
    return (a->trial.error > b->trial.error + margin) - (b->trial.error > a->trial.error + margin);
}

/* An allowance has room for a small edit that is false, so under a loss a cause must also bring the frames
 * nearer, and take most of the strain off wrong ones. Right pictures at the wrong times are as near as they
 * can be. */
static bool comes_nearer(const explainer *e, const combination *c) {
    const bool wrong_frames = e->pass->reading->wrong_frames;
    if (!is_noisy(e) || (!wrong_frames && c->causes[0]->mistake->form->time))
        return true;
    return c->trial.error < e->plain_error && (!wrong_frames || eases_the_strain(e, &c->trial));
}

static bool try_combination(const explainer *e, combination *c) {
    blitref_cause causes[MOST_GROUPS];
    for (size_t i = 0; i < c->count; i++)
        causes[i] = *c->causes[i];
    /* Under a loss, a fitted number fits the few frames in which any mistake shows most. */
    bool fitted = false;
    for (size_t i = 0; i < c->count; i++)
        fitted |= causes[i].mistake->form->unknown != BLITREF_UNKNOWN_NONE || causes[i].mistake->form->time;
    c->trial = (blitref_recording_trial){0};
    if (e->wrong_frames_only && fitted && is_noisy(e))
        return false;
    c->trial = (e->wrong_frames_only ? blitref_try_on_wrong_frames
                                     : blitref_try_on_recording)(e->pass, causes, c->count);
    blitref_tick_cache_assume(e->pass->ticks, NULL, 0);
    return e->wrong_frames_only ? c->trial.passes : convinces(e, &c->trial) && comes_nearer(e, c);
}

static void consider(explainer *e, combination c) {
    if (try_combination(e, &c)) {
        if (c.count == 1 && e->convincing_count < MOST_RIVALS)
            e->convincing[e->convincing_count++] = c.causes[0];
        const int32_t order = e->best.trial.passes ? compare(e, &c, &e->best) : -1;
        if (order < 0 || (order == 0 && oddness(&c) < oddness(&e->best))) {
            const combination replaced = e->best;
            e->best = c;
            c = replaced;
        }
    }
    free(c.trial.track.frames);
}

/* That a whole frame is early or late says only that its time was guessed wrong. */
static bool is_usable(const blitref_cause *cause) {
    return cause->mistake && (cause->kind != BLITREF_CAUSE_CLOCK || cause->element);
}

/* Each cause alone, since the others may only make up for a wrong time; then the first of each group
 * together. */
static void consider_proposal(explainer *e, blitref_causes *proposal) {
    combination all = {.proposal = proposal};
    size_t tried = 0;
    for (blitref_cause *cause = proposal->items; cause && cause < proposal->items + proposal->count;
         cause++) {
        bool first = is_usable(cause) && all.count < MOST_GROUPS;
        for (size_t i = 0; i < all.count; i++)
            first &= all.causes[i]->group != cause->group;
        if (first)
            all.causes[all.count++] = cause;
        if (is_usable(cause) && (first || tried++ < RIVALS_TRIED))
            consider(e, (combination){{cause}, 1, proposal});
    }
    if (all.count > 1 && !settled(e))
        consider(e, all);
}

static blitref_status propose_laws(explainer *e) {
    blitref_causes *proposal = &e->proposals[e->proposal_count++];
    BLITREF_TRY(blitref_propose_laws(e->pass, proposal));
    consider_proposal(e, proposal);
    return e->pass->ticks->status;
}

/* Under a loss many edits of most of the screen pass for each other, and one frame is too noisy to choose. */
static bool may_be_a_tone_curve(const explainer *e) {
    return e->best.count == 1 && is_noisy(e) && !e->best.causes[0]->mistake->form->time &&
           2 * blitref_box_area(e->best.causes[0]->box) >
               blitref_box_area(blitref_image_box(&e->pass->ticks->player.frame));
}

static blitref_status propose_known_tone_curves(explainer *e) {
    static const blitref_cause_kind kinds[] = {BLITREF_CAUSE_LIMITED_RANGE, BLITREF_CAUSE_GAMMA};
    blitref_tick_cache *ticks = e->pass->ticks;
    blitref_causes *proposal = &e->proposals[e->proposal_count++];
    size_t capacity = 0;
    for (size_t i = 0; i < BLITREF_COUNT(kinds); i++)
        for (const blitref_form *form = blitref_cause_row_of(kinds[i])->forms;
             form->sentence && form->unknown == BLITREF_UNKNOWN_NONE; form++) {
            const blitref_mistake mistake =
                blitref_mistake_make(kinds[i], form, (blitref_subject){BLITREF_REACH_ALL});
            BLITREF_TRY(BLITREF_RESERVE(proposal->items, capacity, proposal->count + 1, ticks->err));
            blitref_cause *cause = &proposal->items[proposal->count++];
            *cause = (blitref_cause){.box = e->best.causes[0]->box};
            BLITREF_TRY(blitref_describe_mistake(&ticks->checker->trial_scene, &mistake, cause, ticks->err));
        }
    consider_proposal(e, proposal);
    return ticks->status;
}

/* The median offset of the frames that are right and pin the clock, or of all that do. */
static double usual_offset(const blitref_timed_frames *track) {
    double offsets[OFFSETS_SAMPLED];
    size_t count = 0;
    for (int32_t wrong_too = 0; wrong_too < 2 && count == 0; wrong_too++)
        for (int64_t i = 0; i < track->count && count < OFFSETS_SAMPLED; i++)
            if (track->frames[i].changed && (wrong_too || !track->frames[i].wrong))
                offsets[count++] = blitref_offset_at(track, i);
    return count ? blitref_median(offsets, count) : track->frames[0].t;
}

/* One frame cannot tell an alpha that is fixed from one that is a share of the declared alpha. */
static blitref_status add_faded(blitref_tick_cache *ticks, double t, blitref_causes *proposal) {
    const blitref_cause *first = proposal->count ? proposal->items : NULL;
    if (!first || first->kind != BLITREF_CAUSE_ALPHA || !first->element || !first->mistake->form->pose)
        return BLITREF_OK;
    blitref_checker *checker = ticks->checker;
    BLITREF_TRY(blitref_checker_set(checker, t, NULL, 0, false, ticks->err));
    const uint8_t declared = checker->trial_scene.trial_elements[first->element].pose.color.a;
    blitref_mistake mistake = *first->mistake;
    while (mistake.form->sentence && mistake.form->unknown != BLITREF_UNKNOWN_SHARE)
        mistake.form++;
    if (declared == 0 || !mistake.form->sentence)
        return BLITREF_OK;
    mistake.amounts[0] = round(1000 * mistake.amounts[0] / declared) / 1000;
    const blitref_cause cause = {.group = first->group, .explained = first->explained, .box = first->box};
    size_t capacity = proposal->count;
    BLITREF_TRY(BLITREF_RESERVE(proposal->items, capacity, proposal->count + 1, ticks->err));
    proposal->items[proposal->count] = cause;
    return blitref_describe_mistake(&checker->trial_scene, &mistake, &proposal->items[proposal->count++],
                                    ticks->err);
}

/* A mistake can drag a frame's time, so a frame is diagnosed at its own and by two steady clocks. */
static blitref_status diagnose_frame(explainer *e, blitref_kept_frame *frame) {
    const blitref_timed_frames *track = e->pass->track;
    blitref_tick_cache *ticks = e->pass->ticks;
    const double elapsed = blitref_elapsed(track, frame->index);
    int64_t start = e->pass->reading->judged.first;
    while (start < frame->index && track->frames[start].foreign && !track->frames[frame->index].foreign)
        start++;
    const double times[] = {track->frames[frame->index].t, usual_offset(track) + elapsed,
                            elapsed - blitref_elapsed(track, start)};
    const size_t most = e->pass->reading->wrong_frames ? MOST_DIAGNOSES : MOST_DIAGNOSES / 3;
    const blitref_observed observed = blitref_observed_of(&frame->observation);
    for (size_t i = 0; i < BLITREF_COUNT(times) && e->diagnoses < most; i++) {
        /* Under a loss a wrong law may pass for a wrong pose, so one frame always has its say. */
        if (settled(e) && (e->diagnoses > 0 || !is_noisy(e) || !e->pass->reading->wrong_frames))
            break;
        const double t = fmax(i ? (double)blitref_tick_at(times[i]) : times[i], 0);
        bool known = i == 0 && !track->frames[frame->index].wrong;
        for (size_t earlier = 0; earlier < i; earlier++)
            known |= blitref_picture_at(ticks, times[earlier]) == blitref_picture_at(ticks, t);
        if (known)
            continue;
        e->diagnoses++;
        blitref_causes *proposal = &e->proposals[e->proposal_count++];
        BLITREF_TRY(ticks->status);
        BLITREF_TRY(blitref_diagnose(ticks->checker, &observed, t, proposal, ticks->err));
        BLITREF_TRY(add_faded(ticks, t, proposal));
        consider_proposal(e, proposal);
    }
    return ticks->status;
}

/* The worst frame, the last, which is often at rest, and one from the middle. Where none is wrong, that from
 * the middle is the furthest out of step. */
static blitref_status diagnose_frames(explainer *e, const blitref_kept_frame *worst) {
    blitref_kept_frame *frames[BLITREF_MAX_SCREENS + 1], *chosen[3] = {0};
    size_t count = 0;
    for (size_t i = 0; i < e->pass->kept.count; i++) {
        blitref_kept_frame *frame = e->pass->kept.items[i];
        const blitref_recorded_frame *found = &e->pass->track->frames[frame->index];
        if (frame->observation.screen.pixels && !found->outside &&
            ((found->wrong && found->decisive) || !e->pass->reading->wrong_frames)) {
            frames[count++] = frame;
            chosen[0] = frame == worst ? frame : chosen[0];
        }
    }
    if (count && !e->pass->reading->wrong_frames)
        chosen[0] = frames[(count - 1) / 2];
    chosen[1] = count ? frames[count - 1] : NULL;
    chosen[2] = count ? frames[(count - 1) / 2] : NULL;
    for (size_t i = 0; i < BLITREF_COUNT(chosen); i++)
        if (chosen[i] && (i == 0 || chosen[i] != chosen[0]) && (i < 2 || chosen[i] != chosen[1]))
            BLITREF_TRY(diagnose_frame(e, chosen[i]));
    return BLITREF_OK;
}

/* Between bars, a scaled screen's place is known only to a pixel, and scalers differ by a part of one. */
static bool may_be_the_framing(const explainer *e, const blitref_cause *cause) {
    return cause->kind == BLITREF_CAUSE_HALF_PIXEL && !e->pass->whole_scale;
}

/* A mistake can lie within the allowance everywhere, and yet be no noise. One that takes away next to all of
 * the strain is stated. One that takes only most of it, or needs a fitted number to, may only resemble the
 * true one. */
static blitref_status look_closer(explainer *e) {
    blitref_causes *proposals = &e->proposals[e->proposal_count];
    e->proposal_count += BLITREF_STRAIN_PROPOSALS;
    BLITREF_TRY(blitref_propose_by_strain(e->pass, proposals));
    e->closer = true;
    for (size_t i = 0; i < BLITREF_STRAIN_PROPOSALS; i++)
        consider_proposal(e, &proposals[i]);
    combination *best = &e->best;
    e->in_doubt = best->trial.passes &&
                  (best->count > 1 || best->causes[0]->mistake->form->unknown != BLITREF_UNKNOWN_NONE ||
                   may_be_the_framing(e, best->causes[0]) ||
                   best->trial.strain > BLITREF_STRAIN_LEFT * e->plain_strain);
    if (e->in_doubt) {
        free(best->trial.track.frames);
        *best = (combination){0};
    }
    return e->pass->ticks->status;
}

static void take(blitref_causes *causes, blitref_cause *cause, size_t group) {
    causes->items[causes->count] = *cause;
    causes->items[causes->count++].group = (int32_t)group;
    *cause = (blitref_cause){.group = cause->group};
}

static bool says_the_same(const blitref_cause *a, const blitref_cause *b) {
    return a->kind == b->kind && blitref_subject_equal(a->mistake->subject, b->mistake->subject);
}

/* The causes that might stand in for one of the best: any that convinced alone, or those of its own group. */
static size_t list_stand_ins(const explainer *e, size_t group, blitref_cause *stand_ins[MOST_RIVALS]) {
    const blitref_causes *proposal = e->best.proposal;
    size_t count = 0;
    for (; e->best.count == 1 && !e->wrong_frames_only && count < e->convincing_count; count++)
        stand_ins[count] = e->convincing[count];
    for (size_t i = 0, known = count; !known && i < proposal->count && count <= RIVALS_TRIED; i++)
        if (proposal->items[i].group == e->best.causes[group]->group && is_usable(&proposal->items[i]))
            stand_ins[count++] = &proposal->items[i];
    return count;
}

/* The best causes, and then each rival that does as well in their place. */
static blitref_status take_best(explainer *e, blitref_causes *causes) {
    const combination *best = &e->best;
    blitref_cause *rivals[MOST_GROUPS * MOST_RIVALS] = {0}, *stand_ins[MOST_RIVALS];
    size_t groups[BLITREF_COUNT(rivals)] = {0}, count = 0;
    for (size_t group = 0; group < best->count; group++)
        for (size_t i = 0, listed = list_stand_ins(e, group, stand_ins); i < listed; i++) {
            bool known = says_the_same(stand_ins[i], best->causes[group]);
            for (size_t earlier = 0; earlier < count; earlier++)
                known |= says_the_same(stand_ins[i], rivals[earlier]);
            if (known)
                continue;
            combination other = *best;
            other.causes[group] = rivals[count] = stand_ins[i];
            groups[count] = group;
            if (try_combination(e, &other) && compare(e, &other, best) == 0)
                count++;
            free(other.trial.track.frames);
        }
    causes->items = calloc(best->count + count + 1, sizeof *causes->items);
    if (!causes->items)
        return blitref_fail_memory(e->pass->ticks->err);
    for (size_t group = 0; group < best->count; group++)
        take(causes, best->causes[group], group);
    for (size_t i = 0; i < count; i++)
        take(causes, rivals[i], groups[i]);
    for (size_t i = 0; i < causes->count && best->count == 1; i++)
        causes->items[i].explained = 1;
    return e->pass->ticks->status;
}

/* What one frame seemed to show did not hold in the others, so it is only a lead. */
static blitref_status demote(blitref_cause *cause, blitref_error *err) {
    char *sentence = blitref_format(
        "No known cause accounts for every frame. A lead, which fits one of them: %s", cause->sentence);
    if (!sentence)
        return blitref_fail_memory(err);
    free(cause->sentence);
    free(cause->mistake);
    *cause = (blitref_cause){BLITREF_CAUSE_UNEXPLAINED,
                             .elements = cause->elements,
                             .element_count = cause->element_count,
                             .group = cause->group,
                             .explained = cause->explained,
                             .box = cause->box,
                             .sentence = sentence,
                             .hint = "Verify one of those frames as a still.",
                             .lead = blitref_cause_name(cause->kind)};
    return BLITREF_OK;
}

/* An engine has its conventions in every frame. */
static bool is_mistake(const blitref_cause *cause) {
    return cause->mistake && !blitref_cause_is_convention(cause->kind);
}

static blitref_status take_unexplained(blitref_causes *proposal, blitref_causes *causes, blitref_error *err) {
    causes->items = calloc(proposal->count + 1, sizeof *causes->items);
    if (!causes->items)
        return blitref_fail_memory(err);
    /* What looks like another picture may be only a part of a mistake that was not found. */
    bool unsolved = false;
    for (size_t i = 0; i < proposal->count; i++)
        unsolved |= proposal->items[i].kind == BLITREF_CAUSE_UNEXPLAINED || is_mistake(&proposal->items[i]);
    for (blitref_cause *cause = proposal->items; cause && cause < proposal->items + proposal->count;
         cause++) {
        if (blitref_cause_is_rival(proposal->items, (size_t)(cause - proposal->items)))
            continue;
        const bool is_picture = cause->kind == BLITREF_CAUSE_EXTRA || cause->kind == BLITREF_CAUSE_REPLACED;
        if (is_mistake(cause) || (unsolved && is_picture))
            BLITREF_TRY(demote(cause, err));
        take(causes, cause, causes->count);
    }
    return BLITREF_OK;
}

/* A lone fade that is drawn too faint seems to run slow, and then backwards. One slip is the clock's own. */
static bool may_be_drawn_wrong(const blitref_timing_reading *first) {
    return first->wrong_speed ||
           (first->fault.kind != BLITREF_SLIP_NONE && first->slip_count > BLITREF_STRAY_FRAMES);
}

/* A mistake of time seldom shows in the last frame, where the scene is at rest. Gives the first proposal that
 * comes from a frame. */
static blitref_status search(explainer *e, const blitref_kept_frame *worst,
                             blitref_causes **first_diagnosis) {
    const blitref_timing_reading *first = e->pass->reading;
    if (!first->wrong_frames) {
        const blitref_recording_trial plain = blitref_try_on_recording(e->pass, NULL, 0);
        e->plain_slips = plain.reading.slips;
        free(plain.track.frames);
    }
    const bool laws_first = !e->pass->track->frames[first->judged.last].wrong;
    if (laws_first)
        BLITREF_TRY(propose_laws(e));
    *first_diagnosis = &e->proposals[e->proposal_count];
    if (first->wrong_frames || may_be_drawn_wrong(first))
        BLITREF_TRY(diagnose_frames(e, worst));
    if (!laws_first && !settled(e))
        BLITREF_TRY(propose_laws(e));
    if (may_be_a_tone_curve(e))
        BLITREF_TRY(propose_known_tone_curves(e));
    e->wrong_frames_only = !e->best.trial.passes && first->wrong_frames;
    for (size_t i = 0; e->wrong_frames_only && i < e->diagnoses && !e->best.trial.passes; i++)
        consider_proposal(e, *first_diagnosis + i);
    e->wrong_frames_only &= e->best.trial.passes;
    return BLITREF_OK;
}

static blitref_status run(explainer *e, const blitref_kept_frame *worst, blitref_causes *causes) {
    const blitref_timing_reading *first = e->pass->reading;
    for (size_t i = 0; i < e->pass->kept.count; i++) {
        const blitref_recorded_frame *frame = &e->pass->track->frames[e->pass->kept.items[i]->index];
        e->plain_error += frame->outside ? 0 : frame->error;
        e->plain_strain += frame->outside ? 0 : frame->strain;
    }
    blitref_causes *first_diagnosis = NULL;
    if (blitref_needs_explaining(first))
        BLITREF_TRY(search(e, worst, &first_diagnosis));
    if (first->strained && !e->best.trial.passes)
        BLITREF_TRY(look_closer(e));
    if (e->best.trial.passes)
        return take_best(e, causes);
    return first->wrong_frames && e->diagnoses
               ? take_unexplained(first_diagnosis, causes, e->pass->ticks->err)
               : BLITREF_OK;
}

blitref_status blitref_explain_recording(const blitref_first_pass *pass, const blitref_kept_frame *worst,
                                         blitref_recording_explanation *explanation) {
    explainer e = {pass};
    *explanation = (blitref_recording_explanation){0};
    const blitref_status status = run(&e, worst, &explanation->causes);
    explanation->trial = e.best.trial;
    explanation->in_doubt = e.in_doubt;
    for (size_t i = 0; i < e.proposal_count; i++)
        blitref_causes_free(&e.proposals[i]);
    return status;
}
