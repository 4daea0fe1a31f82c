/* Verifying a recording, for a caller that wants to see its frames too. */
#ifndef BLITREF_VERIFY_RESULT_RECORDING_H
#define BLITREF_VERIFY_RESULT_RECORDING_H

#include "verify/align/follow.h"

/* `watcher` may be NULL. */
blitref_status blitref_watch_recording(const blitref_scene *scene, blitref_source *source,
                                       const blitref_recording_options *options,
                                       const blitref_frame_watcher *watcher, blitref_recording *recording,
                                       blitref_error *err);

#endif
