/* Verifying a recording. One pass follows it along the timeline (follow.c). What is left of it then, a few
 * bytes a frame and some samples, is read for its clock (timing.c) and, where something is wrong, tried
 * against other laws of motion (laws.c) and against the causes of a still (stills.c). */
#ifndef BLITREF_VERIFY_RECORDING_INQUIRY_H
#define BLITREF_VERIFY_RECORDING_INQUIRY_H

#include "verify/curves.h"
#include "verify/recording/samples.h"

#include <math.h>

/* Sees each frame once it has been tracked. */
typedef struct blitref_frame_watcher {
    blitref_status (*see)(void *context, const blitref_tracker *tracker, bool same, blitref_error *err);
    void *context;
} blitref_frame_watcher;

typedef struct blitref_inquiry {
    const blitref_scene *scene;
    blitref_recording_options options;
    blitref_frame_watcher watcher;
    blitref_recording *result;
    blitref_tracker tracker;
    blitref_samples samples;
    uint8_t *ignore;
    double quantizer; /* the mean over the frames */
} blitref_inquiry;

/* recording.c. `watcher` may be NULL. */
blitref_status blitref_inquire(const blitref_scene *scene, blitref_source *source,
                               const blitref_recording_options *options, const blitref_frame_watcher *watcher,
                               blitref_recording *recording, blitref_error *err);

/* Takes over `sentence`; NULL is a failure to allocate it. */
blitref_status blitref_inquiry_blame(blitref_inquiry *inquiry, blitref_cause cause, blitref_frame_span span,
                                     blitref_error *err);

/* follow.c: fills in the result's frames, source and traits. */
blitref_status blitref_follow(blitref_inquiry *inquiry, blitref_source *source, blitref_error *err);

/* Ticks from the first frame to this one, at the scene's rate. */
static inline double blitref_elapsed(const blitref_inquiry *inquiry, int64_t frame) {
    const blitref_recorded_frame *frames = inquiry->result->frames;
    return round((frames[frame].seconds - frames[0].seconds) * inquiry->tracker.desc.rate * 1e6) / 1e6;
}

/* The tick of the first frame, as this one has it. */
static inline double blitref_offset_at(const blitref_inquiry *inquiry, int64_t frame) {
    return inquiry->result->frames[frame].t - blitref_elapsed(inquiry, frame);
}

/* timing.c */
typedef struct blitref_clock_reading {
    int64_t first_change; /* -1: the picture never changes */
    double unit;          /* ticks from one frame to the next, as a rule, but at least one */
    double usual_offset;  /* the median over the frames that change */
    int64_t slips;        /* frames that the clock did not lead to */
    bool uneven;          /* it slips often or far: worth trying other laws */
    bool wrong_speed, lacks_states;
    bool straight; /* it keeps closely to that wrong speed, so no other law need be tried */
    /* The worst stall, leap or wrong hold that is too long to be the capture's; empty if there is none. */
    blitref_frame_span fault;
    double fault_ticks; /* how far the clock gains there; negative if it loses */
    bool fault_in_hold;
} blitref_clock_reading;

/* Also marks the frames that are outside, and fills in the result's timing. */
blitref_status blitref_measure_clock(blitref_inquiry *inquiry, blitref_clock_reading *reading,
                                     blitref_error *err);

/* Slips that are too small for drops: their sum, that of their sizes, and the ticks that they came in. */
typedef struct blitref_creep {
    double sum, sizes, ticks;
} blitref_creep;

/* speed.c. `turn` is the ticks from one frame to the next, as a rule. */
void blitref_measure_speed(blitref_inquiry *inquiry, const blitref_creep *creep, double turn,
                           blitref_clock_reading *reading);

/* clock_causes.c */
blitref_status blitref_blame_clock(blitref_inquiry *inquiry, const blitref_clock_reading *reading,
                                   blitref_error *err);

/* Fills in the ticks that the result covers, and those that it does not. */
void blitref_note_coverage(blitref_inquiry *inquiry, const blitref_clock_reading *reading);
/* For drops and repeats that a cause has shown to be its own doing. */
void blitref_forget_slips(blitref_recording *recording);

/* laws.c and law_causes.c */
typedef struct blitref_law_found {
    bool found;
    bool complete; /* it leaves nothing wrong in the samples */
    blitref_edit edit;
    blitref_edit rival;         /* of a shift: that of another element the other way, if it does as well */
    const blitref_curve *curve; /* NULL for a shift of the clock */
    double offset;
    double explained;
} blitref_law_found;

blitref_status blitref_find_law(blitref_inquiry *inquiry, const blitref_clock_reading *reading,
                                blitref_law_found *law, blitref_error *err);
blitref_status blitref_blame_law(blitref_inquiry *inquiry, const blitref_law_found *law, blitref_error *err);

/* stills.c */
typedef struct blitref_stills_found {
    blitref_causes causes;
    bool complete; /* they account for every frame that was kept whole */
    double offset; /* of the one clock by which they do; NaN: by each frame's own time */
    bool tried;
} blitref_stills_found;

/* `offset` is that of a law that was found, or NaN. */
blitref_status blitref_find_stills(blitref_inquiry *inquiry, const blitref_clock_reading *reading,
                                   double offset, blitref_stills_found *found, blitref_error *err);
/* Moves the causes into the result, each with its span. */
blitref_status blitref_blame_stills(blitref_inquiry *inquiry, blitref_stills_found *found,
                                    blitref_error *err);

/* What a check of the recording could not have seen. */
blitref_status blitref_find_recording_blind_spots(blitref_inquiry *inquiry, blitref_error *err);

#endif
