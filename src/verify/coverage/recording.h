/* What a recording could not have shown. */
#ifndef BLITREF_VERIFY_COVERAGE_RECORDING_H
#define BLITREF_VERIFY_COVERAGE_RECORDING_H

#include "verify/align/timing.h"

/* ticks.c: fills in the ticks that the result covers, those that it does not, and the changes of picture in
 * each. `meant` is the span that should be covered, or with a count of 0 the whole timeline. */
void blitref_note_covered_ticks(blitref_tick_cache *ticks, const blitref_timed_frames *track,
                                const blitref_timing_reading *reading, blitref_frames meant,
                                blitref_recording *result);

/* recording_spots.c: a recording is blind to what a still is blind to at every time that it covers. `model`
 * is NULL for a lossless one. */
blitref_status blitref_find_recording_blind_spots(blitref_tick_cache *ticks, const blitref_loss_model *model,
                                                  double noise, blitref_recording *result);

#endif
