/* Verifying a recording, for a caller that wants to see its frames too. */
#ifndef BLITREF_VERIFY_RESULT_RECORDING_H
#define BLITREF_VERIFY_RESULT_RECORDING_H

#include "verify/align/follow.h"

/* The tick that a frame should show: its `t`, or that of the one clock if the recording is `steady`. */
double blitref_recording_due(const blitref_recording *recording, int64_t frame);

/* `watcher` may be NULL. */
blitref_status blitref_watch_recording(const blitref_scene *scene, blitref_source *source,
                                       const blitref_recording_options *options,
                                       const blitref_frame_watcher *watcher, blitref_recording *recording,
                                       blitref_error *err);

#endif
