/* Follows a recording along a timeline. Each frame is checked at the time that fits it best, and tells the
 * aligner which ticks it could show. So whether a frame is a right picture does not depend on the path, and
 * whether it comes at the right time is read off the path afterwards. */
#ifndef BLITREF_VERIFY_ALIGN_TRACKER_H
#define BLITREF_VERIFY_ALIGN_TRACKER_H

#include "blitref/recording.h"
#include "verify/align/nearest.h"

typedef enum blitref_tracking {
    BLITREF_TRACK_NEW,     /* each frame's loss is measured first */
    BLITREF_TRACK_AGAIN,   /* the frames have their allowance */
    BLITREF_TRACK_ROUGHLY, /* the same, by the thumbnails of whole ticks alone */
} blitref_tracking;

/* Frames in order, with the times that were found. */
typedef struct blitref_timed_frames {
    blitref_recorded_frame *frames; /* release with free() */
    int64_t count;
    double rate; /* the timeline's */
} blitref_timed_frames;

/* Ticks from the first frame to this one, by the timestamps. */
double blitref_elapsed(const blitref_timed_frames *track, int64_t frame);

/* The tick of the first frame, as this one has it. */
static inline double blitref_offset_at(const blitref_timed_frames *track, int64_t frame) {
    return track->frames[frame].t - blitref_elapsed(track, frame);
}

typedef struct blitref_tracker {
    blitref_tracking mode;
    blitref_picture_search search;
    blitref_aligner *aligner;
    blitref_timed_frames track;
    size_t capacity;
    int64_t aligned_from; /* earlier frames are black, or show something else */
    bool begun;           /* a frame has come that is neither */
    bool exact;           /* every frame that passed had the reference's bytes */
    double noise;         /* of the latest frames that passed */
    int64_t wrong_in_a_row, draws_allowed;

    /* Of the last frame. */
    int64_t nearest;
    double shown, stride; /* the time at which it was checked; that step, for each tick that was due */
    bool on_time;         /* it fits where the clock led */
    blitref_run runs[BLITREF_MAX_RUNS];
    size_t run_count;
} blitref_tracker;

/* Free the tracker after a failure too. Failures go to the cache's `err`. */
blitref_status blitref_tracker_create(blitref_tracker *tracker, blitref_tick_cache *ticks,
                                      blitref_tracking mode);
void blitref_tracker_free(blitref_tracker *tracker);

/* `same` says that the observation is that of the last call, unchanged. */
blitref_status blitref_tracker_add(blitref_tracker *tracker, blitref_observation *frame, double seconds,
                                   bool same);

/* Gives each frame the time that the best path has for it, and hands the frames over. */
blitref_status blitref_tracker_finish(blitref_tracker *tracker, blitref_timed_frames *track);

#endif
