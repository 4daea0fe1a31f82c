/* What a path says about the port's clock, and about the recorder. */
#ifndef BLITREF_VERIFY_ALIGN_TIMING_H
#define BLITREF_VERIFY_ALIGN_TIMING_H

#include "verify/align/tracker.h"

/* A slip that no recorder accounts for. */
typedef enum blitref_slip_kind {
    BLITREF_SLIP_NONE,
    BLITREF_SLIP_DRIFT,   /* many small ones that go the same way */
    BLITREF_SLIP_FREEZE,  /* it stands too long, though it catches up */
    BLITREF_SLIP_HOLD,    /* a declared hold has another length */
    BLITREF_SLIP_LASTING, /* a stall or a leap that is never made up */
    BLITREF_SLIP_STOP,    /* it stands to the end, while the scene goes on */
    BLITREF_SLIP_BACK,
} blitref_slip_kind;

typedef struct blitref_slip {
    blitref_slip_kind kind;
    blitref_frame_span span;
    double ticks; /* how far the clock gains there; negative if it loses */
} blitref_slip;

typedef struct blitref_timing_reading {
    blitref_timing timing;
    blitref_frame_span judged; /* the frames that are not outside */
    int64_t wrong_frames;
    double unit; /* ticks from one frame to the next, as a rule, but at least one */
    int64_t distinct_states, expected_states; /* that can be told apart: here, and in a right port */
    blitref_slip fault;                       /* the worst */
    int64_t slip_count;                       /* changes of picture that the clock did not lead to */
    int64_t slips;                            /* frames by which changes of picture come early or late */
    bool strained;                            /* no frame is decisively wrong, but many come near it */
    bool moves;                               /* no one tick fits all of its frames */
    bool wrong_speed, lacks_states;
    bool misses_the_end; /* its last frame repeats, where the scene's last picture was due */
    bool straight;       /* it keeps so closely to a wrong speed that no other account is needed */
    bool wavers;         /* it stands for a while, or slips again and again, as under a wrong law of motion */
} blitref_timing_reading;

static inline bool blitref_mistimed(const blitref_timing_reading *reading) {
    return reading->wrong_speed || reading->lacks_states || reading->fault.kind != BLITREF_SLIP_NONE;
}

/* Whether a cause should be sought: a frame is wrong, or the clock is, in a way that one speed does not
 * account for. */
static inline bool blitref_needs_explaining(const blitref_timing_reading *reading) {
    return reading->wrong_frames || ((blitref_mistimed(reading) || reading->wavers) && !reading->straight);
}

/* Also marks the frames: outside, changed, repeated and dropped. The cache has the mistakes that the track
 * was made with. */
blitref_status blitref_read_timing(blitref_tick_cache *ticks, const blitref_timed_frames *track,
                                   blitref_timing_reading *reading);

#endif
