#include "verify/diagnose/recording/strain.h"

#include "verify/diagnose/sentence.h"
#include "verify/thresholds.h"

#include <math.h>
#include <stdlib.h>

/* The last, which is often at rest. */
static blitref_kept_frame *choose_frame(const blitref_first_pass *pass) {
    for (size_t i = pass->kept.count; i-- > 0;) {
        blitref_kept_frame *frame = pass->kept.items[i];
        if (frame->observation.screen.pixels && pass->track->frames[frame->index].strained)
            return frame;
    }
    return NULL;
}

/* A port that draws a little after each tick has right pictures, in which what moves seems out of place. */
static bool may_be_mistimed(const blitref_causes *causes) {
    for (size_t i = 0; i < causes->count; i++)
        if (causes->items[i].mistake && causes->items[i].mistake->form->time)
            return true;
    return false;
}

static blitref_status diagnose_at_half_allowance(blitref_tick_cache *ticks, blitref_observation *frame,
                                                 double t, blitref_causes *causes) {
    blitref_halve_allowance(&frame->measured);
    const blitref_observed observed = blitref_observed_of(frame);
    BLITREF_TRY(blitref_diagnose(ticks->checker, &observed, t, causes, ticks->err));
    if (may_be_mistimed(causes))
        blitref_causes_free(causes);
    return blitref_allow_noise(&frame->measured, frame->measured.noise, ticks->err);
}

typedef struct shift {
    blitref_mistake mistake;
    int64_t apart;
} shift;

/* Keeps in `best` the nearest drawing so far, of those that are shifted by a hair more or less on each axis.
 */
static void try_shift(blitref_tick_cache *ticks, const blitref_observation *frame, double t,
                      blitref_mistake mistake, shift *best) {
    const double hair = 1.0 / 32;
    for (uint32_t sides = 0; sides < 4; sides++) {
        shift s = {mistake};
        for (uint32_t axis = 0; axis < 2; axis++)
            s.mistake.amounts[axis] += sides >> axis & 1 ? hair : -hair;
        const blitref_cause cause = {mistake.kind, .mistake = &s.mistake};
        blitref_tick_cache_assume(ticks, &cause, 1);
        s.apart = blitref_misfit_of(&frame->measured, blitref_time_thumbnail(ticks, t), INT64_MAX).apart;
        blitref_tick_cache_assume(ticks, NULL, 0);
        *best = s.apart < best->apart ? s : *best;
    }
}

/* Half a pixel puts edges and texels on ties. Its bounds take in both sides of each, and its drawing may take
 * the side that the GPU did not, so a diagnosis cannot show that it comes nearer. A hair more or less can.
 * The scene as it is gets the same benefit. */
static blitref_status propose_half_pixel(blitref_tick_cache *ticks, const blitref_observation *frame,
                                         double t, blitref_causes *causes) {
    const blitref_form *forms = blitref_cause_row_of(BLITREF_CAUSE_HALF_PIXEL)->forms;
    const blitref_subject all = {BLITREF_REACH_ALL};
    shift none = {.apart = INT64_MAX}, half = none;
    try_shift(ticks, frame, t, (blitref_mistake){BLITREF_CAUSE_HALF_PIXEL, forms, all}, &none);
    for (const blitref_form *form = forms; form->sentence && !(form->flags & BLITREF_RARE); form++)
        try_shift(ticks, frame, t, blitref_mistake_make(BLITREF_CAUSE_HALF_PIXEL, form, all), &half);
    BLITREF_TRY(ticks->status);
    if (!half.mistake.form || (double)half.apart >= BLITREF_SHIFT_LEAVES * (double)none.apart)
        return BLITREF_OK;
    if (!(causes->items = calloc(1, sizeof *causes->items)))
        return blitref_fail_memory(ticks->err);
    blitref_cause *cause = &causes->items[causes->count++];
    *cause = (blitref_cause){.explained = 1, .box = blitref_image_box(&ticks->player.frame)};
    const blitref_mistake nominal = blitref_mistake_make(BLITREF_CAUSE_HALF_PIXEL, half.mistake.form, all);
    BLITREF_TRY(blitref_checker_set(ticks->checker, t, NULL, 0, false, ticks->err));
    BLITREF_TRY(blitref_describe_mistake(&ticks->checker->trial_scene, &nominal, cause, ticks->err));
    *cause->mistake = half.mistake;
    return BLITREF_OK;
}

blitref_status blitref_propose_by_strain(const blitref_first_pass *pass,
                                         blitref_causes proposals[BLITREF_STRAIN_PROPOSALS]) {
    blitref_kept_frame *frame = choose_frame(pass);
    if (!frame)
        return BLITREF_OK;
    const double t = fmax(pass->track->frames[frame->index].t, 0);
    BLITREF_TRY(propose_half_pixel(pass->ticks, &frame->observation, t, &proposals[0]));
    return diagnose_at_half_allowance(pass->ticks, &frame->observation, t, &proposals[1]);
}
