/* Comparing two recordings. */
#ifndef BLITREF_VERIFY_COMPARE_RECORDINGS_H
#define BLITREF_VERIFY_COMPARE_RECORDINGS_H

#include "blitref/recording.h"

typedef struct blitref_frame_pair {
    int64_t reference, capture; /* the frames' indices */
    int64_t differing_pixels;
    int32_t max_error;
    float rmse;
    int32_t dropped; /* frames of the reference that are missing just before it */
    bool repeated;
} blitref_frame_pair;

typedef struct blitref_recording_difference {
    blitref_verdict verdict;
    const char *reason; /* for a verdict that the pixels alone do not give; else NULL */
    blitref_source_info reference, capture;
    blitref_frame_pair *pairs;
    int64_t pair_count, differing_frames;
    int64_t offset; /* the reference's frame at the capture's first; negative if the capture starts earlier */
    int64_t dropped, repeated;
    int64_t reference_only, capture_only; /* frames that have no partner in the other */
    int64_t differing_pixels;             /* these three are over all pairs */
    int32_t max_error;
    double rmse;
    int64_t worst;                       /* the pair with the most error... */
    blitref_difference worst_difference; /* ...in full */
} blitref_recording_difference;

/* Pairs each frame of the capture with the frame of the reference that it shows, and compares them; if the
 * capture has the higher rate or fewer gaps, the other way round. The paths are as blitref_source_open takes
 * them. Each is read a second time unless the pairs are all equal. `options->exact` and `->capture` are not
 * used. */
blitref_status blitref_diff_recordings(const char *reference, const char *capture,
                                       const blitref_source_options *source_options,
                                       const blitref_recording_options *options,
                                       blitref_recording_difference *difference, blitref_error *err);
void blitref_recording_difference_free(blitref_recording_difference *difference);

/* A second look at two folders that blitref_diff has paired `by_name`. If they are numbered frames that agree
 * better once they are aligned, `difference` is as above. Otherwise it has no pairs, and the first result
 * stands. */
blitref_status blitref_diff_shifted(const char *reference, const char *capture,
                                    const blitref_diff_result *by_name,
                                    const blitref_source_options *source_options,
                                    const blitref_recording_options *options,
                                    blitref_recording_difference *difference, blitref_error *err);

#endif
