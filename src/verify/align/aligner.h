/* The one aligner: which tick of a reference each frame of a capture shows.
 *
 * It is Viterbi's algorithm with a beam. A path is a clock that runs with the capture's timestamps, and pays
 * for each slip; each frame adds what its picture costs at the path's tick. The cheapest path at the end is
 * the answer, so a frame that fits several ticks, as in a loop or a fade that goes in and out, is settled by
 * the frames around it. Frames are taken one at a time, and memory grows only with the slips. */
#ifndef BLITREF_VERIFY_ALIGN_ALIGNER_H
#define BLITREF_VERIFY_ALIGN_ALIGNER_H

#include "base/error.h"

enum { BLITREF_MAX_RUNS = 256 };

/* Ticks that show one picture. */
typedef struct blitref_run {
    int64_t first, last;
} blitref_run;

/* What one frame says. */
typedef struct blitref_evidence {
    double elapsed; /* ticks since the first frame, by the timestamps */
    /* From 0 where the frame fits best to 1 where it cannot be. Before tick 0 the reference stands at 0. */
    double (*cost)(void *context, int64_t tick);
    void *context;
    /* Where a path may slip to. The first frame needs at least one. */
    const blitref_run *runs;
    size_t run_count;
    bool forward_only; /* a path may stand still, but not go back */
} blitref_evidence;

/* From frame `first` on, until the next segment, the clock is `offset` plus the elapsed ticks. */
typedef struct blitref_clock_segment {
    int64_t first;
    double offset;
} blitref_clock_segment;

typedef struct blitref_path {
    blitref_clock_segment *segments; /* release with free() */
    size_t count;
} blitref_path;

typedef struct blitref_aligner blitref_aligner;

blitref_status blitref_aligner_create(blitref_aligner **aligner, blitref_error *err);
void blitref_aligner_free(blitref_aligner *aligner);

/* Frames are numbered in the order of these calls. */
blitref_status blitref_aligner_add(blitref_aligner *aligner, const blitref_evidence *evidence,
                                   blitref_error *err);

/* The clock of the path that is cheapest so far, and its price. Both are 0 before the first frame. */
double blitref_aligner_offset(const blitref_aligner *aligner);
double blitref_aligner_price(const blitref_aligner *aligner);

blitref_status blitref_aligner_path(const blitref_aligner *aligner, blitref_path *path, blitref_error *err);

/* Timestamps are not exact, and a hair before a tick is that tick. */
int64_t blitref_tick_at(double clock);

#endif
