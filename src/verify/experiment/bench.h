/* One thread's part of a scan: a band is drawn and sifted, and the pixels left in doubt get their bounds. */
#ifndef BLITREF_VERIFY_EXPERIMENT_BENCH_H
#define BLITREF_VERIFY_EXPERIMENT_BENCH_H

#include "verify/experiment/stack.h"
#include "verify/experiment/tally.h"

enum {
    BLITREF_BAND_PIXELS = 2 * BLITREF_MAX_SIDE, /* a band and its frame stay in the second cache */
};

/* It starts zeroed. */
typedef struct blitref_bench {
    blitref_stack band, patch;
    uint8_t *drawn, *seen, *rounded;
    uint32_t *doubtful;
    blitref_arithmetic likelier;
    uint32_t futile_bands; /* since a truncated drawing last cleared too few pixels to pay */
    blitref_tally tally;
} blitref_bench;

/* Allocates what it lacks. */
blitref_status blitref_bench_furnish(blitref_bench *bench, const blitref_scene *scene, blitref_error *err);
void blitref_bench_free(blitref_bench *bench);

/* A band of the frame, with four bytes a pixel. */
blitref_image blitref_bench_view(blitref_bench *bench, const blitref_image *frame, blitref_box band);

/* Adds that band of `frame` to the bench's tally. */
blitref_status blitref_bench_scan(blitref_bench *bench, blitref_cpu cpu, const blitref_scan *scan,
                                  const blitref_image *frame, blitref_box band, blitref_error *err);

#endif
