/* Comparing picture files: two of them, or two folders of them. */
#ifndef BLITREF_DIFF_H
#define BLITREF_DIFF_H

#include "capture.h"
#include "compare.h"

typedef enum blitref_pair_state {
    BLITREF_PAIR_COMPARED,
    BLITREF_PAIR_SIZES,      /* the two sizes differ, so no pixel was compared */
    BLITREF_PAIR_MISSING,    /* only one folder has it */
    BLITREF_PAIR_UNREADABLE, /* `problem` says why */
    BLITREF_PAIR_MOVING,     /* two recordings in folders: `problem` sums them up, `difference` is their worst
                                frame's */
} blitref_pair_state;

/* One picture against another. */
typedef struct blitref_pair {
    char *name;                /* inside the folders; NULL for two files */
    char *reference, *capture; /* the paths; NULL for one that is missing */
    blitref_pair_state state;
    char *problem;                 /* one line, in any state but the first; else NULL */
    bool same_bytes;               /* the two files are copies */
    int32_t width, height;         /* of the reference */
    blitref_capture_traits traits; /* what was undone in the capture */
    blitref_difference difference; /* its verdict is set in every state */
} blitref_pair;

/* Sees the pictures of pair `index` as they were compared. Several threads may call it at once. */
typedef struct blitref_pair_observer {
    blitref_status (*see)(void *context, size_t index, const blitref_pair *pair,
                          const blitref_image *reference, const blitref_image *capture, blitref_error *err);
    void *context;
} blitref_pair_observer;

typedef struct blitref_diff_options {
    blitref_compare_options compare;
    /* Take the second picture as a saved capture of the first, and undo its upscale, its bars and JPEG's
     * loss. Setting a field of `capture` does the same. */
    bool undo;
    blitref_capture_options capture;
    /* NULL, or where heat maps go: a PNG for two files; for two folders a folder, which gets one for each
     * pair that differs. It may not replace an input. */
    const char *heat_map;
    blitref_pair_observer observer;
    blitref_engine engine;
    blitref_progress progress;
    bool force; /* in a folder of heat maps, replace files that are none */
} blitref_diff_options;

typedef struct blitref_diff_result {
    blitref_verdict verdict; /* differs if any pair does; else undetermined if any is */
    bool folders;
    blitref_pair *pairs; /* by name */
    size_t count;
    size_t passed, failed, undetermined;
    /* Over all the pairs that were compared. */
    int64_t compared_pixels, differing_pixels;
    int32_t max_error;
    double rmse;
} blitref_diff_result;

/* Compares two files, or the pictures and videos in and under two folders. These are paired by name; one with
 * no partner of its exact name takes the one that differs only in letter case or extension. Two folders with
 * no picture are an error. A bad file is an error for two files, and an unreadable pair among folders. */
BLITREF_API blitref_status blitref_diff(const char *reference, const char *capture,
                                        const blitref_diff_options *options, blitref_diff_result *result,
                                        blitref_error *err);
BLITREF_API void blitref_diff_result_free(blitref_diff_result *result);

#endif
