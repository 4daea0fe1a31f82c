/* How much a source moves: exactly if it is lossless, else above a threshold measured from the stream. */
#ifndef BLITREF_MOTION_H
#define BLITREF_MOTION_H

#include "source.h"

/* Bytes of earlier pictures, at one for each 8x8 samples, among which a noisy frame is looked for. A picture
 * that comes back after they have filled counts as a new state. */
enum { BLITREF_MOTION_MEMORY = 1 << 23 };

typedef struct blitref_motion_options {
    blitref_box region; /* all zeros: the whole frame */
    blitref_progress progress;
} blitref_motion_options;

typedef struct blitref_motion_frame {
    double seconds;
    float change;   /* from the frame before: 0 or 1 if exact, else in levels, as `threshold` */
    uint32_t state; /* its picture, numbered from 0 in order of first appearance */
} blitref_motion_frame;

/* Adjacent frames, counted from the first that was measured. */
typedef struct blitref_frozen_run {
    int64_t first, count;
    double start, seconds; /* it lasts until the next frame is shown */
} blitref_frozen_run;

typedef struct blitref_motion {
    blitref_source_info source;
    int64_t first_index; /* of the first frame, in the source */
    int64_t frames;
    double seconds;
    double moving_percent;         /* of adjacent pairs; 0 for one frame */
    double longest_frozen_seconds; /* of the longest run in `frozen`, or 0 */
    int64_t distinct_states;
    double threshold;         /* levels by which the encoder may move a held picture; 0: exact */
    double refresh_threshold; /* the same at a key frame, where the encoder starts afresh */
    blitref_motion_frame *each;
    blitref_frozen_run *frozen; /* identical frames, or one that stays for longer than its turn; in order */
    size_t frozen_count;
} blitref_motion;

/* Reads the source to its end. */
BLITREF_API blitref_status blitref_measure_motion(blitref_source *source,
                                                  const blitref_motion_options *options,
                                                  blitref_motion *motion, blitref_error *err);
BLITREF_API void blitref_motion_free(blitref_motion *motion);

#endif
