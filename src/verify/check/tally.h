/* What a scan is asked, and what it counts. */
#ifndef BLITREF_VERIFY_CHECK_TALLY_H
#define BLITREF_VERIFY_CHECK_TALLY_H

#include "verify/compare/scope.h"
#include "verify/diagnose/trial_scene.h"

#include <math.h>

typedef struct blitref_point {
    int32_t x, y;
} blitref_point;

enum { BLITREF_MAX_EXAMPLES = 16 };

typedef struct blitref_tally {
    int64_t wrong;
    int64_t cost;          /* the sum of blitref_miss_cost */
    int64_t squared;       /* the sum of the misses' squares */
    int64_t work;          /* see work.h; the same on every machine for a scan with a limit */
    int64_t work_on_wrong; /* the part of it that went to wrong pixels, which is the same for any scan */
    int32_t worst;
    blitref_box box;
    bool inexact;                                 /* some pixel lacks the reference's bytes */
    blitref_point examples[BLITREF_MAX_EXAMPLES]; /* of a scan with a limit: wrong pixels, far apart */
    size_t example_count;
} blitref_tally;

/* It grows slowly, so that putting one pixel right outweighs bringing several nearer. */
static inline int32_t blitref_miss_cost(int32_t levels) {
    return levels > 0 ? (int32_t)(32 + 16 * sqrtf((float)levels)) : 0;
}

/* A range that a pixel's bounds are known to hold. Zeroed, it is empty. */
typedef struct blitref_known_range {
    blitref_color below_white, high;
} blitref_known_range;

typedef struct blitref_scan {
    const blitref_trial_scene *trial_scene;
    const blitref_observed *frame;
    const blitref_scope *scope;
    bool exact;
    blitref_box box;
    /* Above 0, these end the scan once the tally has reached them. */
    int64_t cost_limit, wrong_limit;
    uint8_t *misses; /* NULL, or a byte for each pixel of the frame: the box receives how far each is wrong */
    /* NULL, or one for each pixel of a trial scene that is shown as drawn: scans of many frames against that
     * trial scene keep there the bounds that they work out. Their tallies do not tell `inexact`. */
    blitref_known_range *known;
    int64_t work_limit; /* above 0, it ends a scan that has one of the other limits too */
} blitref_scan;

/* Levels that a pixel may be off beyond its bounds. */
static inline int32_t blitref_scan_slack(const blitref_scan *scan, int32_t x, int32_t y) {
    const uint8_t *map = scan->frame->noise_map;
    return scan->scope->tolerance + scan->frame->noise +
           (map ? map[(ptrdiff_t)y * scan->scope->width + x] : 0);
}

/* `levels` is how far the pixel lies outside its bounds. */
void blitref_tally_record(blitref_tally *tally, const blitref_scan *scan, int32_t x, int32_t y,
                          int32_t levels);

/* Whether the scan may end. */
static inline bool blitref_tally_full(const blitref_tally *tally, const blitref_scan *scan) {
    return (scan->work_limit > 0 && tally->work >= scan->work_limit) ||
           (scan->cost_limit > 0 && tally->cost >= scan->cost_limit) ||
           (scan->wrong_limit > 0 && tally->wrong >= scan->wrong_limit);
}

/* Leaves the examples as they are. */
void blitref_tally_add(blitref_tally *sum, const blitref_tally *part);

#endif
