/* Testing against the Direct3D contract (blitref/direct3d.h).
 * docs/direct3d.md describes the files. Every text here is JSON of at most BLITREF_MAX_JSON_BYTES. */
#ifndef BLITREF_CONTRACT_H
#define BLITREF_CONTRACT_H

#include "assume.h"
#include "direct3d.h"

enum { BLITREF_MAX_VECTOR_DRAWS = 8 };

/* What the draws of a vector leave in their one pixel. */
typedef struct blitref_pixel_result {
    int32_t rgb;           /* 0xRRGGBB; -1: none */
    int32_t depth_written; /* by the first draw: 1, 0, or -1 for not stated */
} blitref_pixel_result;

/* A vector that has an expected value and did not pass. */
typedef struct blitref_vector_miss {
    char *id;
    char *rule;          /* that the vector names; may be NULL */
    const char *unknown; /* the assumption that blitref would need to draw it; may be NULL */
    blitref_pixel_result expected, found;
    int32_t tolerance;
} blitref_vector_miss;

/* How results for the vectors that have no expected value compare with one reading. */
typedef struct blitref_reading_tally {
    const char *assumption, *reading;
    int64_t agree, disagree;
} blitref_reading_tally;

typedef struct blitref_vector_report {
    blitref_verdict verdict; /* undetermined if none failed, but some were not answered or none passed */
    int64_t passed, failed;
    int64_t unanswered; /* an expected value, but no result */
    int64_t unknown;    /* no expected value: never graded */
    int64_t assumed;    /* of those graded, drawn by an assumed reading or by a driver's contract */
    int64_t no_depth;   /* passed on colour alone: the result leaves out the depth that is expected */
    blitref_vector_miss *misses;
    size_t miss_count;
    blitref_reading_tally tallies[32];
    size_t tally_count;
} blitref_vector_report;

/* A file's content, and the name that errors give it. */
typedef struct blitref_document {
    const char *name;
    const char *text;
    size_t size;
} blitref_document;

typedef struct blitref_vector_options {
    const blitref_document *vectors; /* NULL: the set that blitref_vectors_create makes */
    const blitref_document *results; /* of another implementation; NULL: blitref's own pipeline is graded */
    blitref_readings assume;         /* these two are for blitref's own pipeline */
    blitref_d3d_contract contract;
} blitref_vector_options;

BLITREF_API blitref_status blitref_vectors_check(const blitref_vector_options *options,
                                                 blitref_vector_report *report, blitref_error *err);
BLITREF_API void blitref_vector_report_free(blitref_vector_report *report);

/* Reads a contract that `blitref contract import` wrote, for blitref_load_options. */
BLITREF_API blitref_status blitref_contract_load(const char *path, blitref_d3d_contract *contract,
                                                 blitref_error *err);

#endif
