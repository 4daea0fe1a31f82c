/* What a video encoder may have done to a frame. Its noise is large in single pixels and small in the mean
 * of a block, so a lossy frame is judged in blocks of 8x8. */
#ifndef BLITREF_VERIFY_RECORDING_LOSS_H
#define BLITREF_VERIFY_RECORDING_LOSS_H

#include "blitref/verify.h"
#include "formats/source/reader.h"
#include "verify/recording/track/distance.h"

typedef struct blitref_video_loss {
    const blitref_image *frame;
    double quantizer; /* the encoder's step in levels; 0: nothing was lost but by YUV */
    int32_t matrix;   /* as in blitref_source_info */
    int32_t tolerance;
    const uint8_t *ignore; /* as in blitref_verify_options */
} blitref_video_loss;

/* Where subsampled colour bleeds out of the RGB cube, clipping changes the brightness too. This gives each
 * pixel of a converted frame the brightness that the stream holds, which is what shows where an edge is. */
void blitref_restore_luma(const blitref_stored_frame *frame, const blitref_source_info *source);

/* As blitref_vote, with one vote for each pixel's brightness. */
blitref_votes blitref_vote_by_luma(const blitref_image *frame, const blitref_image *first,
                                   const blitref_image *second, int32_t matrix, int clearly);

/* Levels by which the mean brightness of a flat block may be off. */
double blitref_loss_allowance(const blitref_video_loss *loss);

/* Blocks in which the loss does not account for the frame's difference from `expected`. */
int64_t blitref_loss_wrong_blocks(const blitref_video_loss *loss, const blitref_image *expected);

/* The frame as the checker takes it. It borrows `loss`. */
blitref_observed blitref_loss_observed(blitref_video_loss *loss);

#endif
