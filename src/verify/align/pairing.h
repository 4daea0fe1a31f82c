/* Which frame of one recording each frame of another shows. It works on a few bytes for each frame. */
#ifndef BLITREF_VERIFY_ALIGN_PAIRING_H
#define BLITREF_VERIFY_ALIGN_PAIRING_H

#include "blitref/recording.h"
#include "verify/motion/blocks.h"

enum { BLITREF_SKETCH = 12 };

typedef struct blitref_frame_sketch {
    double seconds;
    uint64_t hash;
    float sums[BLITREF_SKETCH]; /* of the blocks' means under fixed random signs, which keep distances */
} blitref_frame_sketch;

/* It starts zeroed, and is released with free(frames). */
typedef struct blitref_sketches {
    blitref_source_info source;
    int64_t first_index;
    blitref_frame_sketch *frames;
    size_t count, capacity;
} blitref_sketches;

/* Reads the source to its end. */
blitref_status blitref_sketch_source(blitref_source *source, const blitref_progress *progress,
                                     blitref_sketches *sketches, blitref_error *err);

/* The partner of a frame that falls between two adjacent frames of the reference, which dropped it. */
#define BLITREF_NO_PARTNER INT64_MIN

/* For each frame of `capture`, in order, a frame of `reference`: below 0 or past the last for one outside. */
blitref_status blitref_pair_frames(const blitref_sketches *reference, const blitref_sketches *capture,
                                   int64_t *partners, blitref_error *err);

#endif
