/* What is wrong with the clock, as causes with their spans. */
#include "base/array.h"
#include "verify/recording/judge/blame.h"

#include <inttypes.h>

static char *describe_fault(const blitref_review *review, const blitref_clock_reading *reading) {
    const blitref_recorded_frame *from = &review->result->frames[reading->fault.first];
    const blitref_recorded_frame *to = &review->result->frames[reading->fault.last];
    const double shown = to->seconds - from->seconds;
    if (reading->fault_in_hold)
        return blitref_format("The hold from tick %.6g lasts %.2f s; the scene declares %.2f s.", from->t,
                              shown, (to->t - from->t) / review->tracker.desc.rate);
    return blitref_format("The clock takes %.2f s to go from tick %.6g to tick %.6g.", shown, from->t, to->t);
}

blitref_status blitref_blame_clock(blitref_review *review, const blitref_clock_reading *reading,
                                   blitref_error *err) {
    blitref_recording *result = review->result;
    blitref_timing *timing = &result->timing;
    blitref_frame_span moving = {reading->first_change, result->frame_count - 1};
    while (moving.last > 0 && !result->frames[moving.last].changed && !result->frames[moving.last].repeated)
        moving.last--;
    blitref_cause cause = {BLITREF_CAUSE_CLOCK, .amount_count = 1, .explained = 1};
    if (reading->wrong_speed) {
        cause.amounts[0] = (timing->speed - 1) * blitref_elapsed(review, moving.last);
        cause.sentence =
            blitref_format("The clock runs at %.3g times the declared speed: %.4g ticks a second, not %g.",
                           timing->speed, timing->rate, review->tracker.desc.rate);
        cause.hint = result->source.rate_assumed
                         ? "If the capture's rate is not the one assumed, give --rate. Otherwise advance the "
                           "clock by elapsed time."
                         : "Advance the clock by elapsed time, not by a tick for each frame.";
        BLITREF_TRY(blitref_review_blame(review, cause, moving, err));
    } else if (reading->fault_ticks != 0) {
        cause.amounts[0] = reading->fault_ticks;
        cause.sentence = describe_fault(review, reading);
        cause.hint = "Check the keys' times, and what stops or sets the clock there. A capture's own hiccups "
                     "are shorter.";
        BLITREF_TRY(blitref_review_blame(review, cause, reading->fault, err));
    }
    if (!reading->lacks_states)
        return BLITREF_OK;
    const char *holds = timing->wrong_holds || reading->wrong_speed || !timing->holds ? ""
                        : timing->holds == 1                                          ? " The hold is right."
                                             : " The holds are right.";
    cause = (blitref_cause){BLITREF_CAUSE_STEPS, .explained = 1,
                            .hint = "Evaluate the keys afresh on every frame."};
    cause.sentence =
        blitref_format("The ramps lack states: %" PRId64 " are shown where the scene declares %" PRId64 ".%s",
                       timing->states_shown, timing->states_declared, holds);
    return blitref_review_blame(review, cause, moving, err);
}
