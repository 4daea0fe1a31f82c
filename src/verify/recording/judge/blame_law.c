/* A law that was found, as a cause with its span. */
#include "base/array.h"
#include "verify/recording/judge/blame.h"

static blitref_status shows_at(blitref_review *review, const void *context, int64_t frame, bool *shows,
                               blitref_error *err) {
    const blitref_law_found *law = context;
    const double t = law->offset + blitref_elapsed(review, frame);
    BLITREF_TRY(blitref_view_paint(&review->tracker.probe, t, NULL, err));
    BLITREF_TRY(blitref_view_paint(&review->tracker.probe, t, &law->edit, err));
    *shows = !blitref_box_empty(review->tracker.probe.redrawn);
    return BLITREF_OK;
}

static blitref_cause shift_cause(const blitref_review *review, const blitref_edit *edit, double explained) {
    const double ticks = fabs(edit->clock_shift);
    return (blitref_cause){
        BLITREF_CAUSE_CLOCK,
        edit->element,
        .amounts = {edit->clock_shift},
        .amount_count = 1,
        .explained = explained,
        .sentence = blitref_format("`%s` runs %g tick%s %s.",
                                   blitref_scene_element(review->scene, edit->element)->name, ticks,
                                   ticks == 1 ? "" : "s", edit->clock_shift > 0 ? "early" : "late"),
        .hint = "Start its clock together with the others'."};
}

blitref_status blitref_blame_law(blitref_review *review, const blitref_law_found *law, blitref_error *err) {
    blitref_frame_span span;
    BLITREF_TRY(blitref_review_span(review, (blitref_frame_test){shows_at, law}, &span, err));
    const blitref_element_desc *element = blitref_scene_element(review->scene, law->edit.element);
    const char *name = element ? element->name : "Every element", *quote = element ? "`" : "";
    blitref_cause cause = {.element = law->edit.element, .explained = law->explained};
    if (!law->curve) {
        BLITREF_TRY(blitref_review_blame(review, shift_cause(review, &law->edit, law->explained), span, err));
        if (law->rival.clock_shift * law->edit.clock_shift >= 0)
            return BLITREF_OK;
        BLITREF_TRY(
            blitref_review_blame(review, shift_cause(review, &law->rival, law->explained), span, err));
        blitref_cause *added = &review->result->causes.items[review->result->causes.count - 1];
        added->group = added[-1].group;
        return BLITREF_OK;
    }
    if (law->curve->law == BLITREF_FIT_HOLD) {
        cause.kind = BLITREF_CAUSE_HOLD;
        cause.sentence =
            blitref_format("%s%s%s stays at each key until the next; the scene declares a straight line.",
                           quote, name, quote);
        cause.hint = "Interpolate between the two keys around the time.";
    } else {
        cause.kind = BLITREF_CAUSE_EASING;
        cause.sentence =
            blitref_format("%s%s%s is eased between its keys (%s); the scene declares a straight line.",
                           quote, name, quote, law->curve->name);
        cause.hint = "Set the transition to linear.";
    }
    return blitref_review_blame(review, cause, span, err);
}
