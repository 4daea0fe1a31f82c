/* Many `verify` and `diff` cases, run in parallel. docs/suite.md describes the file. */
#ifndef BLITREF_SUITE_H
#define BLITREF_SUITE_H

#include "diff.h"
#include "recording.h"

enum { BLITREF_MAX_CASES = 1 << 20 };

/* A capture against a scene (`verify`) or a reference (`diff`). Any string but the name may be NULL. */
typedef struct blitref_case {
    const char *name;
    const char *scene, *reference; /* one of the two */
    const char *capture;           /* NULL: there is none, which fails */
    const char *mask;              /* a picture; it takes the place of compare.mask */
    const char *problem;           /* why the case cannot be run, which fails */
    bool has_time;                 /* else the time is found; `load.at_rest` counts as a time */
    double time;
    bool exact, undo;
    double rate; /* as in blitref_source_options */
    blitref_compare_options compare;
    blitref_capture_options saved;
    blitref_load_options load;
    blitref_verdict expect;
    const char *cause, *element; /* what an expected failure's first cause must be */
    const char *reason;          /* why it is expected; it is only shown */
    blitref_frames ticks;        /* as in blitref_recording_options */
} blitref_case;

typedef struct blitref_suite {
    blitref_case *cases;
    size_t count;
    const char **strays; /* captures in a folder that no screen has the name of */
    size_t stray_count;
    struct blitref_suite_memory *memory; /* NULL in a suite that you fill yourself */
} blitref_suite;

/* Reads a suite file. Its paths start from its own folder. Each case starts as a copy of `defaults` (may be
 * NULL), whose strings are borrowed until the suite is freed. A suite with no case is an error. */
BLITREF_API blitref_status blitref_suite_load(const char *path, const blitref_case *defaults,
                                              blitref_suite *suite, blitref_error *err);
BLITREF_API void blitref_suite_free(blitref_suite *suite);

typedef enum blitref_case_outcome {
    BLITREF_CASE_PASSED,
    BLITREF_CASE_EXPECTED, /* it did not match, just as the case says; this passes */
    BLITREF_CASE_UNDETERMINED,
    /* The rest fail. */
    BLITREF_CASE_FAILED,
    BLITREF_CASE_UNEXPECTED_PASS,
    BLITREF_CASE_WRONG_CAUSE, /* it differs as expected, but for another reason */
    BLITREF_CASE_MISSING,     /* there is no capture */
    BLITREF_CASE_ERROR,       /* a file is bad; no expectation covers this or the last */
} blitref_case_outcome;

/* A cause or a blind spot, apart from its scene. */
typedef struct blitref_finding {
    blitref_cause_kind kind;
    char *element; /* NULL: a class of elements, or the whole frame */
    char *text;
} blitref_finding;

typedef struct blitref_findings {
    blitref_finding *items;
    size_t count;
} blitref_findings;

typedef struct blitref_case_result {
    const blitref_case *given; /* in the suite */
    blitref_case_outcome outcome;
    blitref_verdict verdict;
    char *note; /* one line, or NULL: the bad file, the doubt, or how the expectation was missed */
    blitref_findings causes, blind_spots;
    blitref_findings assumptions; /* only their `element` and `text` are set */
    bool moving;                  /* the capture is a recording */
    bool measured;                /* the next four are set */
    int64_t differing_pixels;
    int32_t max_error;
    double rmse;
    blitref_spread spread;
    bool has_time; /* a still was held against a scene, at `time` */
    double time;
    blitref_capture_traits traits; /* a width of 0: not known */
    double seconds;                /* that the case took */
    bool cut_off;                  /* these three as in blitref_recording; the note tells of them too */
    double unseen[2][2];
    size_t unseen_count;
} blitref_case_result;

/* What a case had in memory. Fields that its kind lacks are NULL. */
typedef struct blitref_case_view {
    const blitref_scene *scene;
    const blitref_picture *picture; /* a still, as it was saved */
    const blitref_verification *verification;
    const blitref_recording *recording;
    const blitref_image *reference, *capture; /* a pair of pictures, as they were compared */
    const blitref_compare_options *compare;   /* with the mask loaded */
} blitref_case_view;

/* Sees each case that could be measured; `index` is its place in the suite. Several threads may call it at
 * once, and a `diff` of two folders calls it for each pair. A failure ends the run. */
typedef struct blitref_case_observer {
    blitref_status (*see)(void *context, size_t index, const blitref_case_view *view, blitref_error *err);
    void *context;
} blitref_case_observer;

typedef struct blitref_suite_options {
    /* Run only cases `shard`, `shard` + `shards` and so on, counted from 1. Both 0: all. */
    int32_t shard, shards;
    const char *output; /* NULL, or a file that you will write: it is an error for a case to read it */
    blitref_case_observer observer;
    blitref_engine engine;
    blitref_progress progress;
} blitref_suite_options;

typedef struct blitref_suite_result {
    const blitref_suite *suite;
    blitref_verdict verdict;    /* differs if a case fails; else undetermined if one is */
    blitref_case_result *cases; /* those of the shard, in the suite's order */
    size_t count;
    size_t passed, failed, undetermined;
} blitref_suite_result;

/* A bad file fails its own case and no other. Cases of one scene share one reading of it. The suite is
 * borrowed until the result is freed. */
BLITREF_API blitref_status blitref_suite_run(const blitref_suite *suite, const blitref_suite_options *options,
                                             blitref_suite_result *result, blitref_error *err);
BLITREF_API void blitref_suite_result_free(blitref_suite_result *result);

#endif
