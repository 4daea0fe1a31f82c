/* Trying causes on a recording: its kept frames are aligned and checked again, with the causes put in. A
 * mistake drags the frames' times with it, so nothing of the first path is relied on. */
#ifndef BLITREF_VERIFY_DIAGNOSE_RECORDING_TRIAL_H
#define BLITREF_VERIFY_DIAGNOSE_RECORDING_TRIAL_H

#include "verify/align/timing.h"
#include "verify/diagnose/recording/kept_frames.h"

/* What the first pass has left. Failures stick in the cache. */
typedef struct blitref_first_pass {
    blitref_tick_cache *ticks;
    const blitref_timed_frames *track;
    const blitref_timing_reading *reading;
    bool whole_scale; /* the screen was found at one */
    blitref_frame_list kept;
} blitref_first_pass;

typedef struct blitref_recording_trial {
    bool passes;                /* no frame is wrong; otherwise the rest may not be set */
    blitref_timed_frames track; /* of the kept frames */
    blitref_timing_reading reading;
    double error, strain; /* the sums of the frames' */
} blitref_recording_trial;

/* Release it with free(track.frames). */
blitref_recording_trial blitref_try_on_recording(const blitref_first_pass *pass, const blitref_cause *causes,
                                                 size_t count);

/* For a mistake that a port makes for a while only: whether each kept frame that is wrong passes with the
 * causes, at about its time. The trial has no track. */
blitref_recording_trial blitref_try_on_wrong_frames(const blitref_first_pass *pass,
                                                    const blitref_cause *causes, size_t count);

/* A quick measure of how well a cause accounts for some frames and their times: lower is better. It may stop
 * at `limit`. With no cause it fills `plain`, one for each frame, which later calls are measured against. */
double blitref_rate_cause(const blitref_first_pass *pass, const blitref_frame_list *frames,
                          const blitref_cause *cause, double *plain, double limit);

#endif
