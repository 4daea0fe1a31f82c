/* The one pass over a recording: each frame is framed, tracked and checked, and a little of it is kept. */
#ifndef BLITREF_VERIFY_ALIGN_FOLLOW_H
#define BLITREF_VERIFY_ALIGN_FOLLOW_H

#include "verify/align/tracker.h"
#include "verify/diagnose/recording/kept_frames.h"
#include "verify/framing/native.h"

/* A frame that has just been tracked. */
typedef struct blitref_watched_frame {
    const blitref_image *screen; /* RGBA, of the scene's size */
    double t;                    /* at which it was checked */
    bool lossless, wrong;
    bool same; /* as the frame before */
} blitref_watched_frame;

typedef struct blitref_frame_watcher {
    blitref_status (*see)(void *context, const blitref_watched_frame *frame, blitref_error *err);
    void *context;
} blitref_frame_watcher;

typedef struct blitref_followed {
    blitref_source_info source;
    blitref_capture_traits traits;
    int64_t first_index;
    blitref_sized_scene sized;
    blitref_checker *checker;
    blitref_loss_model model;
    blitref_tick_cache ticks;
    blitref_timed_frames track;
    blitref_kept_frames kept;
    bool exact; /* every frame that passed has the reference's bytes */
    /* Means over the frames that are not lossless, or 0: the noise, and the allowance of a flat block. */
    double noise, allowance;
} blitref_followed;

/* `watcher` may be NULL. Free the result after a failure too; it borrows the scene and `err`. */
blitref_status blitref_follow(const blitref_scene *scene, blitref_source *source,
                              const blitref_recording_options *options, const blitref_frame_watcher *watcher,
                              blitref_followed **result, blitref_error *err);
void blitref_followed_free(blitref_followed *followed);

#endif
