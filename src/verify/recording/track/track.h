/* Follows a recording along the timeline: finds the time that each frame shows, and checks it there. */
#ifndef BLITREF_VERIFY_RECORDING_TRACK_H
#define BLITREF_VERIFY_RECORDING_TRACK_H

#include "blitref/recording.h"
#include "verify/recording/track/loss.h"
#include "verify/recording/track/view.h"

/* A time to try: the port's clock, and what it draws then. */
typedef struct blitref_guess {
    double clock, t;
    int64_t cost; /* 0: the frame has the reference's bytes */
} blitref_guess;

/* The last times that were weighed against a frame. */
typedef struct blitref_weighings {
    double times[16];
    blitref_misfit misfits[16];
    size_t count; /* of all, also those that have made room */
} blitref_weighings;

typedef struct blitref_tracker {
    blitref_scene_desc desc;
    blitref_checker *checker; /* borrowed */
    bool lossy, exact;
    blitref_video_loss loss;
    blitref_view whole, probe;
    blitref_image frame, frame_probe; /* the one being tracked */
    blitref_image scratch;
    uint8_t noise;               /* levels by which that may be off where nothing is wrong */
    blitref_misfit *row_misfits; /* the frame against `whole`... */
    blitref_box stale_rows;      /* ...but for these */
    blitref_weighings weighings;
    double failed_at;     /* the last time at which this frame failed its check, or NaN */
    blitref_guess passed; /* likewise for a pass */
    bool started;
    blitref_recorded_frame last, in_step; /* the last frame, and the last that was no repeat */
    double shown;                         /* the last frame's time as it was drawn: a port may round down */
    int64_t cost;                         /* of the last frame */
    double stride;                        /* ticks that the last change took for each that was due */
    int64_t lost;                         /* wrong frames in a row */
    int64_t strays;                       /* lossy frames in a row that are past the usual allowance */
    int64_t credit;                       /* probes that searches of the whole timeline may still draw */
} blitref_tracker;

/* Close it after a failure too. */
blitref_status blitref_tracker_open(blitref_tracker *tracker, const blitref_scene *scene,
                                    const blitref_engine *engine, blitref_error *err);
void blitref_tracker_close(blitref_tracker *tracker);

/* Makes `image`, which is like `frame`, the next to be tracked, and leaves in it the pixels of the last. */
void blitref_tracker_exchange(blitref_tracker *tracker, blitref_image *image);

/* Tracks the next frame, whose `seconds` are set. It is `same` if the tracker has had no new image.
 * `hint` is where it is thought to be, or NaN; the first frame needs one. */
blitref_status blitref_track(blitref_tracker *tracker, bool same, double hint, blitref_recorded_frame *frame,
                             blitref_error *err);

/* Levels by which a picture must be nearer to a frame than another for that to be no noise. */
static inline int blitref_clear_lead(const blitref_tracker *tracker) {
    return tracker->lossy ? (int)(0.7 * blitref_loss_allowance(&tracker->loss)) : 3;
}

#endif
