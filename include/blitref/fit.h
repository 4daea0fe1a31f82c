/* Which law a measured series follows between its keys. */
#ifndef BLITREF_FIT_H
#define BLITREF_FIT_H

#include "scene.h"

enum {
    BLITREF_MAX_SERIES = 1 << 18,       /* numbers in a series, and keys */
    BLITREF_MAX_FIT_VALUE = 1000000000, /* each of them, above or below 0 */
};

typedef struct blitref_series {
    double *values;
    size_t count;
} blitref_series;

typedef struct blitref_fit_key {
    double t, value;
} blitref_fit_key;

typedef struct blitref_fit_keys {
    blitref_fit_key *items; /* in ascending time */
    size_t count;
} blitref_fit_keys;

typedef enum blitref_fit_law {
    BLITREF_FIT_NONE,
    BLITREF_FIT_LINEAR,
    BLITREF_FIT_HOLD,
    BLITREF_FIT_EASED,
} blitref_fit_law;

typedef struct blitref_fit_options {
    double tolerance; /* how far a sample may lie from its prediction */
    blitref_engine engine;
} blitref_fit_options;

/* One curve, at its best. */
typedef struct blitref_fit_candidate {
    blitref_fit_law law;
    const char *curve;    /* "linear", "hold", or an easing such as "smoothstep" */
    const char *rounding; /* "down", "nearest", or "none" for a series that is not whole numbers */
    double phase;         /* every sample is taken this long after a tick */
    int64_t explained;
    int64_t skipped;  /* ticks between the first sample and the last that no sample shows */
    int64_t repeated; /* samples that show the tick of the one before */
    double evidence;  /* bits by which it describes the series better than chance, after paying for its
                       * phase, its start, each skip and each sample that it leaves unexplained */
} blitref_fit_candidate;

typedef struct blitref_fit_sample {
    double measured;
    double t, predicted; /* NaN if the sample is not explained */
} blitref_fit_sample;

typedef struct blitref_fit_segment {
    blitref_fit_key from, to;
    int64_t samples;
    double predicted_step; /* for each tick, on a straight line */
    double modal_step;     /* the most common difference between its adjacent samples... */
    int64_t modal_count;   /* ...and how often; 0 with fewer than two samples */
} blitref_fit_segment;

typedef struct blitref_fit {
    blitref_verdict verdict; /* differs: no law; undetermined: too few samples to tell laws apart */
    blitref_fit_law law;
    blitref_fit_candidate *candidates; /* best first; the fields below describe the first */
    size_t candidate_count;
    blitref_fit_sample *samples;
    size_t sample_count;
    blitref_fit_segment *segments;
    size_t segment_count;
    blitref_fit_keys keys;
    bool keys_proposed;
    int64_t hold_values; /* how many different values `hold` could give */
} blitref_fit;

/* With `keys` NULL it proposes the fewest that it finds to explain the series, at one sample a tick. */
BLITREF_API blitref_status blitref_fit_series(const blitref_series *series, const blitref_fit_keys *keys,
                                              const blitref_fit_options *options, blitref_fit *fit,
                                              blitref_error *err);
BLITREF_API void blitref_fit_free(blitref_fit *fit);

#endif
