#include "verify/result/timing_causes.h"

#include "base/array.h"
#include "verify/result/framing_causes.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

blitref_status blitref_add_recording_cause(blitref_recording *result, blitref_cause cause,
                                           blitref_frame_span span, blitref_error *err) {
    size_t capacity = result->causes.count, at = 0;
    if (BLITREF_RESERVE(result->spans, capacity, result->causes.count + 1, err) != BLITREF_OK) {
        free(cause.sentence);
        return BLITREF_ERR_MEMORY;
    }
    BLITREF_TRY(blitref_add_cause(&result->causes, cause, &at, err));
    for (size_t i = result->causes.count - 1; i > at; i--)
        result->spans[i] = result->spans[i - 1];
    result->spans[at] = span;
    return BLITREF_OK;
}

static char *describe_slip(const blitref_timed_frames *track, blitref_slip slip, double last_tick) {
    const blitref_recorded_frame *from = &track->frames[slip.span.first],
                                 *to = &track->frames[slip.span.last];
    const double seconds = to->seconds - from->seconds;
    switch (to->t < from->t ? BLITREF_SLIP_BACK : slip.kind) {
    case BLITREF_SLIP_HOLD:
        return blitref_format("The hold from tick %.6g lasts %.2f s; the scene declares %.2f s.", from->t,
                              seconds, (to->t - from->t) / track->rate);
    case BLITREF_SLIP_STOP:
        return blitref_format(
            "The clock stops at tick %.6g while the scene goes on, and what follows is never shown.", to->t);
    case BLITREF_SLIP_BACK:
        return blitref_format("The clock goes back from tick %.6g to tick %.6g.", fmin(from->t, last_tick),
                              to->t);
    case BLITREF_SLIP_FREEZE:
        return blitref_format("The picture of tick %.6g stands for %.2f s too long, while the scene moves.",
                              from->t, -slip.ticks / track->rate);
    default:
        return blitref_format(
            "The clock takes %.2f s to go from tick %.6g to tick %.6g; the scene declares %.2f s.", seconds,
            from->t, to->t, (to->t - from->t) / track->rate);
    }
}

static blitref_frame_span moving_span(const blitref_timed_frames *track) {
    blitref_frame_span span = {0, track->count - 1};
    while (span.first < span.last && !track->frames[span.first].changed &&
           !track->frames[span.first].repeated)
        span.first++;
    while (span.first < span.last && !track->frames[span.last].changed && !track->frames[span.last].repeated)
        span.last--;
    return span;
}

blitref_status blitref_add_timing_causes(const blitref_timed_frames *track,
                                         const blitref_timing_reading *reading,
                                         const blitref_tick_cache *ticks, blitref_recording *result,
                                         blitref_error *err) {
    const blitref_timing *timing = &reading->timing;
    const blitref_box whole = blitref_image_box(&ticks->player.frame);
    const blitref_frame_span moving = moving_span(track);
    blitref_cause cause = {BLITREF_CAUSE_CLOCK, .amount_count = 1, .explained = 1, .box = whole};
    if (reading->wrong_speed) {
        cause.amounts[0] = round((timing->speed - 1) * blitref_elapsed(track, moving.last));
        cause.sentence =
            blitref_format("The clock runs at %.3g times the declared speed: %.3g ticks a second, not %g.",
                           timing->speed, timing->rate, track->rate);
        cause.hint =
            result->source.rate_assumed
                ? "If the capture's rate is not the one assumed, give --rate. Otherwise advance the clock "
                  "by elapsed time."
                : "Advance the clock by elapsed time, not by a tick for each frame.";
        BLITREF_TRY(blitref_add_recording_cause(result, cause, moving, err));
    } else if (reading->fault.kind != BLITREF_SLIP_NONE) {
        cause.amounts[0] = reading->fault.ticks;
        cause.sentence = describe_slip(track, reading->fault, (double)ticks->length - 1);
        cause.hint = "Check the keys' times, and what stops or sets the clock there.";
        BLITREF_TRY(blitref_add_recording_cause(result, cause, reading->fault.span, err));
    }
    if (!reading->lacks_states)
        return BLITREF_OK;
    const char *holds = timing->wrong_holds || reading->wrong_speed || !timing->holds ? ""
                        : timing->holds == 1                                          ? " The hold is right."
                                             : " The holds are right.";
    cause = (blitref_cause){BLITREF_CAUSE_STEPS, .explained = 1, .box = whole,
                            .hint = "Evaluate the keys afresh on every frame."};
    cause.sentence =
        2 * timing->states_shown < timing->states_declared
            ? blitref_format("The ramps lack states: %" PRId64 " are shown where the scene declares %" PRId64
                             ".%s",
                             timing->states_shown, timing->states_declared, holds)
            : blitref_format("The ramps lack states: %" PRId64
                             " can be told apart, where a right port under the same loss would show %" PRId64
                             ".%s",
                             reading->distinct_states, reading->expected_states, holds);
    return blitref_add_recording_cause(result, cause, moving, err);
}
