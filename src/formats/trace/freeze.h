/* One frame of a trace as an ordinary scene, with sprites and keys, which can be listed and saved. */
#ifndef BLITREF_FORMATS_TRACE_FREEZE_H
#define BLITREF_FORMATS_TRACE_FREEZE_H

#include "base/error.h"
#include "blitref/scene.h"

/* If the scene cannot give the frame's bytes, it has an unknown caveat that says why. */
blitref_status blitref_trace_freeze(const blitref_scene *trace, int64_t frame, blitref_scene **scene,
                                    blitref_error *err);

#endif
