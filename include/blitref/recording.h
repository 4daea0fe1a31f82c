/* Recordings: is each frame what the scene declares, and is it shown at the right time? */
#ifndef BLITREF_RECORDING_H
#define BLITREF_RECORDING_H

#include "diff.h"
#include "source.h"
#include "verify.h"

enum { BLITREF_MAX_RECORDED_TICKS = 1 << 21 }; /* the length of a scene that a recording is placed in */

typedef struct blitref_recording_options {
    bool exact; /* as in blitref_verify_options */
    blitref_compare_options compare;
    blitref_capture_options capture;
    blitref_engine engine;
    blitref_progress progress;
    blitref_frames ticks; /* the span that the recording is meant to show; a count of 0: the whole timeline */
} blitref_recording_options;

typedef struct blitref_recorded_frame {
    double seconds;
    double t;    /* the port's clock, in the scene's ticks */
    float error; /* mean levels by which the means of small blocks differ from the picture that fits best */
    uint16_t dropped; /* frames that are missing just before it */
    uint8_t earlier,
        later;         /* ticks by which `t` could be off each way, for all that its pixels say; up to 255 */
    bool wrong : 1;    /* it fails the check at `t` */
    bool decisive : 1; /* it is wrong by more than an encoder could be blamed for */
    bool glaring : 1;  /* and by so much that this one frame is enough */
    bool foreign : 1;  /* it is wrong, and does not even look like the scene */
    bool blank : 1;    /* it is all of one colour */
    bool changed : 1;  /* it shows another moment than the frame before */
    bool repeated : 1; /* it does not, though the scene has moved on; with neither, it is in a hold */
    bool outside : 1;  /* it comes before the scene starts or after it ends, and is not judged */
    bool strained : 1; /* it lies further from the scene than a saving usually leaves a frame */
    uint16_t strain;   /* under a loss: how far it lies beyond half its allowance, in those of a flat block */
} blitref_recorded_frame;

typedef struct blitref_timing {
    double offset;         /* the scene's tick at the first frame; negative if the recording starts early */
    double rate;           /* ticks that the port runs in a second */
    double speed;          /* the same, as a share of the scene's rate */
    double possible_speed; /* one that would give many of the drops or repeats, but is not proven; else 0 */
    int64_t dropped, repeated;
    int64_t leading, trailing;             /* frames that are outside */
    int64_t states_shown, states_declared; /* changes of picture, at the recording's own frame times */
    int64_t holds;                         /* the scene's holds that it spans from end to end... */
    int64_t wrong_holds;                   /* ...and those that last too long or too short a time */
} blitref_timing;

/* Frames of a recording, counted from the first that was read; both are included. */
typedef struct blitref_frame_span {
    int64_t first, last;
} blitref_frame_span;

typedef struct blitref_recording {
    blitref_verdict verdict;
    bool exact;        /* every frame has the reference's bytes */
    bool steady;       /* it lacks states, so a frame is due by offset + rate * seconds, not at its `t` */
    const char *doubt; /* why it is undetermined, and what would settle it; else NULL */
    blitref_source_info source;
    blitref_capture_traits traits;
    double allowance; /* if it is lossy, levels by which the mean of 8x8 flat pixels may be off */
    blitref_timing timing;
    blitref_recorded_frame *frames;
    int64_t frame_count, first_index, wrong_frames;
    double first_tick, last_tick; /* what it covers */
    double unseen[2][2];          /* the first and last tick of each span that it does not: a blind spot */
    size_t unseen_count;
    int64_t changes_covered, changes_declared; /* of picture, in the span that is meant */
    /* Those of a still, and `aspect`, `clock` and `steps` of the whole, which have no `mistake`. */
    blitref_causes causes;
    blitref_frame_span *spans; /* one for each cause */
    blitref_blind_spots blind_spots;
    blitref_caveats caveats;
    blitref_reading_verdicts readings; /* only the command `verify` tries them */
    blitref_pair_terms pair;
    int64_t frames_between; /* that fall between two of an original recording's, and are checked in part */
} blitref_recording;

/* Reads the source to its end, once. Only a video with no colour tags that fails as BT.601 is read again, as
 * BT.709, and the result is the one that fits better. */
BLITREF_API blitref_status blitref_verify_recording(const blitref_scene *scene, blitref_source *source,
                                                    const blitref_recording_options *options,
                                                    blitref_recording *recording, blitref_error *err);
BLITREF_API void blitref_recording_free(blitref_recording *recording);

#endif
