/* Holding a frame against a draft. Nearly every pixel of a correct frame is what the fast renderer draws, or
 * a level from that where a GPU rounds; only the rest have their bounds worked out. */
#ifndef BLITREF_VERIFY_SCAN_H
#define BLITREF_VERIFY_SCAN_H

#include "verify/experiment/stack.h"
#include "verify/scope.h"

#include <math.h>

typedef struct blitref_point {
    int32_t x, y;
} blitref_point;

enum { BLITREF_MAX_EXAMPLES = 16 };

typedef struct blitref_tally {
    int64_t wrong;
    int64_t cost;    /* the sum of blitref_miss_cost */
    int64_t squared; /* the sum of the misses' squares */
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

/* What a thread scans with. */
typedef struct blitref_bench {
    blitref_stack band, patch;
    uint8_t *drawn, *seen, *rounded;
    uint32_t *doubtful;
    blitref_arithmetic likelier;
    uint32_t futile_bands; /* since a truncated drawing last cleared too few pixels to pay */
    blitref_tally tally;
} blitref_bench;

typedef struct blitref_scanner {
    blitref_engine engine;
    const blitref_scene *scene;
    blitref_bench *benches; /* one for each thread, filled on first use */
    blitref_image lossy[3]; /* canvases for a lossy frame, likewise */
} blitref_scanner;

/* The engine is resolved. Release the scanner after a failure too. */
blitref_status blitref_scanner_create(blitref_scanner *scanner, const blitref_scene *scene,
                                      blitref_engine engine, blitref_error *err);
void blitref_scanner_free(blitref_scanner *scanner);

/* A range that a pixel's bounds are known to hold. Zeroed, it is empty. */
typedef struct blitref_known_range {
    blitref_color below_white, high;
} blitref_known_range;

typedef struct blitref_scan {
    const blitref_draft *draft;
    const blitref_observed *frame;
    const blitref_scope *scope;
    bool exact;
    blitref_box box;
    /* Above 0, these end the scan once the tally has reached them. */
    int64_t cost_limit, wrong_limit;
    uint8_t *misses; /* NULL, or a byte for each pixel of the frame: the box receives how far each is wrong */
    /* NULL, or one for each pixel of a draft that is shown as drawn: scans of many frames against that draft
     * keep there the bounds that they work out. */
    blitref_known_range *known;
} blitref_scan;

blitref_status blitref_scan_run(blitref_scanner *scanner, const blitref_scan *scan, blitref_tally *tally,
                                blitref_error *err);

/* The squared distance of the box from the draft as drawn, under the arithmetic that comes nearer. It tells
 * apart drafts whose bounds all hold the frame. Of a large box only some rows count. */
blitref_status blitref_scan_distance(blitref_scanner *scanner, const blitref_scan *scan, int64_t *distance,
                                     blitref_error *err);

/* The same for a frame with a loss: only what the loss cannot account for counts, which is far less noisy. */
blitref_status blitref_scan_residue(blitref_scanner *scanner, const blitref_scan *scan, int64_t *distance,
                                    blitref_error *err);

/* Draws that box of `target`, which has the canvas's size and four bytes a pixel. */
blitref_status blitref_scanner_draw(blitref_scanner *scanner, const blitref_draft *draft, blitref_box box,
                                    const blitref_image *target, blitref_error *err);

/* Levels that a pixel may be off beyond its bounds. */
static inline int32_t blitref_scan_slack(const blitref_scan *scan, int32_t x, int32_t y) {
    const uint8_t *map = scan->frame->noise_map;
    return scan->scope->tolerance + scan->frame->noise +
           (map ? map[(ptrdiff_t)y * scan->scope->width + x] : 0);
}

/* The pixels whose verdict can change when those of `box` do. */
blitref_box blitref_scan_reach(const blitref_scan *scan, blitref_box box);

#endif
