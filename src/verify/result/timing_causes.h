/* What a recording's timing has against the port, in words. */
#ifndef BLITREF_VERIFY_RESULT_TIMING_CAUSES_H
#define BLITREF_VERIFY_RESULT_TIMING_CAUSES_H

#include "verify/align/timing.h"

/* Adds a cause and its span to the result; see blitref_add_cause. */
blitref_status blitref_add_recording_cause(blitref_recording *result, blitref_cause cause,
                                           blitref_frame_span span, blitref_error *err);

blitref_status blitref_add_timing_causes(const blitref_timed_frames *track,
                                         const blitref_timing_reading *reading,
                                         const blitref_tick_cache *ticks, blitref_recording *result,
                                         blitref_error *err);

#endif
