/* Where, and in which frames, a recording of the port is not the original's frame of the same time. */
#ifndef BLITREF_VERIFY_CHECK_RECORDED_REGIONS_H
#define BLITREF_VERIFY_CHECK_RECORDED_REGIONS_H

#include "verify/align/recorded_pair.h"

/* Regions are made of a thumbnail's blocks. It starts zeroed, and is released with free(misses). */
typedef struct blitref_recorded_regions {
    uint8_t *misses; /* for each frame and block: 0, or how far it is off in quarters of its allowance */
    blitref_region items[BLITREF_MAX_REGIONS]; /* the worst first; the last takes in any further ones */
    size_t count;
    blitref_region suspect;  /* the worst piece that an encoder may be blamed for */
    int64_t doubtful_frames; /* wrong in no region, and by no more than an encoder may be blamed for */
    bool exact;              /* every frame has the original's bytes */
    bool hidden_loss;        /* the pair was taken for lossless and is not; nothing else is set */
} blitref_recorded_regions;

/* For a pair that has been aligned. It also sets `wrong` in the frames of its track. */
blitref_status blitref_check_recorded_pair(blitref_recorded_pair *pair, blitref_recorded_regions *regions);

/* How far a frame's blocks in that box are off, summed; 0 if none is. */
int64_t blitref_region_miss(const blitref_recorded_pair *pair, const blitref_recorded_regions *regions,
                            blitref_box box, int64_t frame);

/* Marks the wrong frames that show a moment between two of the original's, and gives their number. */
int64_t blitref_mark_frames_between(blitref_recorded_pair *pair);

/* The blocks that a box touches. */
static inline blitref_box blitref_blocks_of(blitref_box box) {
    return blitref_box_between(box.x / BLITREF_BLOCK, box.y / BLITREF_BLOCK,
                               (box.x + box.width - 1) / BLITREF_BLOCK + 1,
                               (box.y + box.height - 1) / BLITREF_BLOCK + 1);
}

#endif
