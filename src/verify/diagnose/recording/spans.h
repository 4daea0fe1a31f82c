/* What an explanation says about each frame of a recording. */
#ifndef BLITREF_VERIFY_DIAGNOSE_RECORDING_SPANS_H
#define BLITREF_VERIFY_DIAGNOSE_RECORDING_SPANS_H

#include "verify/diagnose/recording/explain.h"

/* For an explanation whose trial passes. Gives the frames the trial's times, and reads their timing again,
 * with the causes put in. A frame is then wrong if it is so at that time without them, and each cause's span
 * runs from the first wrong frame that it changes to the last. */
blitref_status blitref_adopt_explanation(const blitref_first_pass *pass,
                                         const blitref_recording_explanation *explanation,
                                         blitref_timing_reading *reading, blitref_frame_span *spans);

/* From the first frame that is wrong to the last. */
blitref_frame_span blitref_wrong_span(const blitref_timed_frames *track);

#endif
