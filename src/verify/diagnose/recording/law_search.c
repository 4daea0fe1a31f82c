#include "verify/diagnose/recording/law_search.h"

#include "base/array.h"
#include "base/box.h"
#include "verify/curves.h"
#include "verify/diagnose/sentence.h"

#include <math.h>
#include <stdlib.h>

enum {
    SAMPLES = 24,
    SHIFT_SAMPLES = 4,
    SUBJECTS = 8,
    FARTHEST_SHIFT = 60,
    SCREENED_CURVES = 5, /* the first of blitref_curves; the others are tried on the best subject alone */
    PROPOSALS = 5,
};

/* In the cache's units: a few seconds. */
static const int64_t most_work = 6000000000;

/* An index of blitref_curves, or a shift of the clock, for an element or with 0 for all. */
typedef struct law {
    uint32_t element;
    bool shifts;
    int32_t amount;
    double rating;
} law;

typedef struct subject {
    uint32_t element;
    double overlap;
} subject;

typedef struct search {
    const blitref_first_pass *pass;
    blitref_frame_list samples, wrong;
    double plain[SAMPLES], plain_rating;
    subject subjects[SUBJECTS];
    size_t subject_count, mover_count;
    law best[PROPOSALS];
    size_t count;
    int64_t work_limit;
} search;

static bool is_spent(const search *s) {
    return s->pass->ticks->work > s->work_limit;
}

static blitref_cause_kind kind_of(law l) {
    return l.shifts                                           ? BLITREF_CAUSE_CLOCK
           : blitref_curves[l.amount].law == BLITREF_FIT_HOLD ? BLITREF_CAUSE_HOLD
                                                              : BLITREF_CAUSE_EASING;
}

static blitref_mistake mistake_of(law l) {
    const blitref_cause_kind kind = kind_of(l);
    blitref_mistake mistake = blitref_mistake_make(
        kind, blitref_cause_row_of(kind)->forms,
        (blitref_subject){l.element ? BLITREF_REACH_ELEMENT : BLITREF_REACH_ALL, l.element});
    mistake.amounts[0] = kind == BLITREF_CAUSE_HOLD ? mistake.amounts[0] : l.amount;
    return mistake;
}

/* Of several amounts for one subject and cause only the best stays, since they would pass for each other. */
static void rate(search *s, law l) {
    if (is_spent(s))
        return;
    blitref_mistake mistake = mistake_of(l);
    size_t place = 0;
    while (place < s->count && (s->best[place].element != l.element || kind_of(s->best[place]) != kind_of(l)))
        place++;
    const double limit = place < s->count        ? s->best[place].rating
                         : s->count == PROPOSALS ? s->best[PROPOSALS - 1].rating
                                                 : s->plain_rating;
    l.rating = blitref_rate_cause(s->pass, &s->samples, &(blitref_cause){mistake.kind, .mistake = &mistake},
                                  s->plain, limit);
    if (l.rating >= limit)
        return;
    for (s->count -= place < s->count; place < s->count; place++)
        s->best[place] = s->best[place + 1];
    BLITREF_RANK(s->best, s->count, PROPOSALS, l, rating, <);
}

/* An even spread of the frames in which something happens, or with `wrong` of those that are. */
static void choose_frames(const blitref_first_pass *pass, bool wrong, size_t most, blitref_frame_list *list) {
    size_t count = 0;
    for (size_t i = 0; i < pass->kept.count; i++) {
        const blitref_recorded_frame *frame = &pass->track->frames[pass->kept.items[i]->index];
        if (!frame->outside && (frame->wrong || (!wrong && (frame->changed || frame->repeated))))
            list->items[count++] = pass->kept.items[i];
    }
    list->count = count < most ? count : most;
    for (size_t i = 0; i < list->count; i++)
        list->items[i] = list->items[(2 * i + 1) * count / (2 * list->count)];
}

static double time_of(const search *s, const blitref_kept_frame *frame) {
    return s->pass->track->frames[frame->index].t;
}

/* The elements that move, those first whose outline is most like that of what is wrong. Of equals the later
 * comes first: a child before the group that only holds it. */
static blitref_status find_subjects(search *s) {
    blitref_tick_cache *ticks = s->pass->ticks;
    const blitref_trial_scene *scene = &ticks->checker->trial_scene;
    const uint32_t count = blitref_scene_element_count(ticks->checker->scene);
    double *overlaps = calloc(count + 1, sizeof *overlaps);
    if (!overlaps)
        return blitref_fail_memory(ticks->err);
    blitref_tick_cache_assume(ticks, NULL, 0);
    for (size_t i = 0; i < s->wrong.count && ticks->status == BLITREF_OK; i++) {
        const double t = time_of(s, s->wrong.items[i]);
        const blitref_box wrong =
            blitref_misfit_box(&s->wrong.items[i]->observation.measured, blitref_time_thumbnail(ticks, t));
        if (ticks->status == BLITREF_OK)
            ticks->status = blitref_checker_set(ticks->checker, t, NULL, 0, false, ticks->err);
        for (uint32_t id = 1; id <= count && ticks->status == BLITREF_OK; id++) {
            const blitref_box own = blitref_trial_scene_outline(scene, id);
            overlaps[id] += (double)blitref_box_area(blitref_box_intersect(own, wrong)) /
                            (double)(blitref_box_area(blitref_box_union(own, wrong)) + 1);
        }
    }
    for (uint32_t id = 1; id <= count; id++) {
        const subject one = {id, overlaps[id]};
        s->mover_count += blitref_scene_element(ticks->checker->scene, id)->key_count > 1;
        if (blitref_trial_scene_moves(scene, id))
            BLITREF_RANK(s->subjects, s->subject_count, SUBJECTS, one, overlap, >=);
    }
    free(overlaps);
    return ticks->status;
}

/* The path has followed either the element or all the rest. */
static int64_t shifted_misfit(const search *s, law l, int64_t limit) {
    blitref_tick_cache *ticks = s->pass->ticks;
    blitref_mistake mistake = mistake_of(l);
    const blitref_cause cause = {mistake.kind, .mistake = &mistake};
    blitref_tick_cache_assume(ticks, &cause, 1);
    int64_t total = 0;
    for (size_t i = 0; i < s->wrong.count && total < limit; i++) {
        int64_t least = limit - total;
        for (int32_t followed = 0; followed < 2; followed++) {
            const uint8_t *drawn =
                blitref_time_thumbnail(ticks, time_of(s, s->wrong.items[i]) - followed * l.amount);
            const int64_t own =
                blitref_misfit_of(&s->wrong.items[i]->observation.measured, drawn, least).beyond;
            least = own < least ? own : least;
        }
        total += least;
    }
    return total;
}

/* Where every frame is a right picture, an element that is late shows as a hold that is too long. */
static void try_shifts(search *s, uint32_t element) {
    const int32_t slip = (int32_t)lround(s->pass->reading->fault.ticks);
    for (int32_t sign = -1; sign <= 1 && slip != 0 && abs(slip) <= FARTHEST_SHIFT; sign += 2)
        rate(s, (law){element, true, sign * abs(slip)});
    law best = {element, true};
    int64_t least = s->wrong.count ? shifted_misfit(s, best, INT64_MAX) : 0;
    for (int32_t step = 1; step <= 2 * FARTHEST_SHIFT && least > 0 && !is_spent(s); step++) {
        const law l = {element, true, step % 2 ? -(step + 1) / 2 : step / 2};
        const int64_t misfit = shifted_misfit(s, l, least);
        best = misfit < least ? l : best;
        least = misfit < least ? misfit : least;
    }
    if (best.amount != 0)
        rate(s, best);
}

/* Otherwise the straight line is what the scene declares already. */
static bool declares_curves(const search *s, uint32_t element) {
    const blitref_scene *scene = s->pass->ticks->checker->scene;
    bool curved = false;
    for (uint32_t id = element ? element : 1; id <= (element ? element : blitref_scene_element_count(scene));
         id++)
        for (size_t key = 0; key < blitref_scene_element(scene, id)->key_count; key++)
            curved |= blitref_scene_element(scene, id)->keys[key].easing.curve != 0;
    return curved;
}

static void try_curves(search *s, uint32_t element, int32_t first, int32_t end) {
    for (int32_t curve = first == 0 && !declares_curves(s, element) ? 1 : first; curve < end; curve++)
        rate(s, (law){element, false, curve});
}

static void run(search *s) {
    const blitref_scene *scene = s->pass->ticks->checker->scene;
    s->plain_rating = blitref_rate_cause(s->pass, &s->samples, NULL, s->plain, INFINITY);
    /* A part of the work is kept for the rarer curves. */
    s->work_limit = s->pass->ticks->work + most_work / 4 * 3;
    for (size_t i = 0; i < s->subject_count; i++) {
        if (blitref_scene_element(scene, s->subjects[i].element)->key_count > 1)
            try_curves(s, s->subjects[i].element, 0, SCREENED_CURVES);
        if (s->mover_count > 1)
            try_shifts(s, s->subjects[i].element);
        if (s->mover_count > 1 && i == 0)
            try_curves(s, 0, 0, SCREENED_CURVES);
    }
    s->work_limit = s->pass->ticks->work + most_work / 4;
    const law leaders[] = {s->best[0], s->best[1]};
    for (size_t i = 0; i < BLITREF_COUNT(leaders) && i < s->count; i++)
        if (!leaders[i].shifts)
            try_curves(s, leaders[i].element, SCREENED_CURVES, BLITREF_CURVES);
}

blitref_status blitref_propose_laws(const blitref_first_pass *pass, blitref_causes *causes) {
    blitref_tick_cache *ticks = pass->ticks;
    search s = {pass};
    choose_frames(pass, false, SAMPLES, &s.samples);
    choose_frames(pass, true, SHIFT_SAMPLES, &s.wrong);
    BLITREF_TRY(find_subjects(&s));
    if (s.mover_count > 0)
        run(&s);
    blitref_tick_cache_assume(ticks, NULL, 0);
    BLITREF_TRY(ticks->status);
    BLITREF_TRY(blitref_checker_set(ticks->checker, 0, NULL, 0, false, ticks->err));
    causes->items = calloc(PROPOSALS, sizeof *causes->items);
    if (!causes->items)
        return blitref_fail_memory(ticks->err);
    for (size_t i = 0; i < s.count; i++) {
        const blitref_mistake mistake = mistake_of(s.best[i]);
        blitref_cause *cause = &causes->items[causes->count++];
        *cause = (blitref_cause){.explained = 1, .box = blitref_image_box(&ticks->player.frame)};
        BLITREF_TRY(blitref_describe_mistake(&ticks->checker->trial_scene, &mistake, cause, ticks->err));
    }
    return BLITREF_OK;
}
