/* What is still wrong with a frame under some mistakes, and two ways to test one more: on a few samples,
 * which costs the same for any area, and by a trial of every pixel that it touches. */
#ifndef BLITREF_VERIFY_DIAGNOSE_RESIDUAL_H
#define BLITREF_VERIFY_DIAGNOSE_RESIDUAL_H

#include "verify/check/checker.h"

enum { BLITREF_POOL_SIZE = 1024, BLITREF_MAX_SAMPLES = 160 };

/* Copies of some mistakes, to know them again. */
typedef struct blitref_memo {
    blitref_mistake mistakes[BLITREF_MAX_MISTAKES + 1];
    size_t count;
} blitref_memo;

typedef struct blitref_residual {
    blitref_checker *checker;
    blitref_trial_scene *trial_scene;
    blitref_scan scan;
    double t;
    blitref_tally tally;
    const uint8_t *misses; /* how far each pixel is wrong: one of the two below */
    uint8_t *first_misses; /* under no mistake */
    uint8_t *later_misses;
    blitref_tally first_tally, later_tally;
    blitref_memo later;    /* what the later ones were found under */
    blitref_memo clearing; /* the last that a trial showed to leave nothing wrong */
    bool has_first;
    blitref_point pool[BLITREF_POOL_SIZE]; /* wrong pixels, evenly drawn and shuffled */
    size_t pool_count;
    blitref_box residue_box; /* the last box whose residue under the assumed mistakes was asked for */
    int64_t residue;
    int64_t work_limit;
    blitref_scope sparse;  /* with a mask: the few pixels that this residual looks at */
    blitref_status status; /* a failure sticks, and later trials find nothing */
    blitref_error *err;
} blitref_residual;

/* Close it after a failure too. */
blitref_status blitref_residual_open(blitref_residual *residual, blitref_checker *checker,
                                     const blitref_observed *frame, double t, blitref_error *err);
blitref_status blitref_residual_close(blitref_residual *residual);

/* A residual of one pixel in BLITREF_SPARSE_STEP of another's, whose trial scene it shares. Close it first.
 */
blitref_status blitref_residual_open_sparse(blitref_residual *residual, const blitref_residual *whole);

/* Puts these mistakes in the trial scene, and finds what is then wrong. They are borrowed until the next
 * call. */
void blitref_residual_assume(blitref_residual *residual, const blitref_mistake *const *mistakes,
                             size_t count);

static inline bool blitref_residual_passes(const blitref_residual *residual) {
    return residual->tally.wrong <= residual->scan.scope->outliers;
}

static inline bool blitref_residual_is_lossy(const blitref_residual *residual) {
    const blitref_observed *frame = residual->scan.frame;
    return frame->loss.nearest || frame->noise > 0 || frame->noise_map;
}

/* Lets searches do that much more work, from now on. Few pixels need less. */
static inline void blitref_residual_allow(blitref_residual *residual, int64_t work) {
    residual->work_limit = residual->trial_scene->work + (residual->sparse.seen ? work / 2 : work);
}

static inline bool blitref_residual_spent(const blitref_residual *residual) {
    return residual->trial_scene->work >= residual->work_limit || residual->status != BLITREF_OK;
}

/* Goes to another time, from the next blitref_residual_assume on. */
void blitref_residual_move(blitref_residual *residual, double t);

typedef struct blitref_trial_result {
    blitref_box touched;
    size_t changed;      /* elements */
    int64_t before;      /* the cost of the touched box without the mistake */
    int64_t gain;        /* how much less it is with it; 0 if that is under the least that was asked for */
    blitref_tally tally; /* of the touched box with it */
} blitref_trial_result;

blitref_trial_result blitref_residual_try(blitref_residual *residual, const blitref_mistake *mistake,
                                          int64_t least_gain);

/* blitref_scan_distance over `box`, with `mistake` put in unless it is NULL. */
int64_t blitref_residual_distance(blitref_residual *residual, const blitref_mistake *mistake,
                                  blitref_box box);

/* The same, but without what the loss of a saved capture accounts for. */
int64_t blitref_residual_residue(blitref_residual *residual, const blitref_mistake *mistake, blitref_box box);

/* With the mistake put in, the drawing of the box is at most half as far from the frame. Wide bounds alone do
 * not do that. */
bool blitref_mistake_is_nearer(blitref_residual *residual, const blitref_mistake *mistake, blitref_box box);

/* Whether it could fit a lossy frame by chance: it widens the bounds, or has an amount to tune. */
bool blitref_mistake_can_overfit(const blitref_mistake *mistake);

/* samples.c */
typedef struct blitref_sample_pixel {
    blitref_point at;
    blitref_color seen;
    int32_t slack;
    float weight;        /* how many pixels it stands for */
    int32_t cost_before; /* under the assumed mistakes alone */
    float off_middle_before;
} blitref_sample_pixel;

blitref_sample_pixel blitref_sample_take(const blitref_residual *residual, blitref_point at, float weight);

/* Wrong pixels in a box, wrong ones outside it and right ones in it, mixed so that any first few are fair. */
typedef struct blitref_samples {
    blitref_sample_pixel items[BLITREF_MAX_SAMPLES];
    size_t count;
    int64_t cost_before;
} blitref_samples;

void blitref_samples_draw(blitref_samples *samples, blitref_residual *residual, blitref_box box);

/* Puts it first, if there is room. */
void blitref_samples_add(blitref_samples *samples, blitref_residual *residual, blitref_point at,
                         float weight);

/* Makes what the trial scene now holds the state before. */
void blitref_samples_retake(blitref_samples *samples, const blitref_residual *residual);

typedef struct blitref_score {
    int64_t cost;
    float misfit; /* the cost, and a little for lying off the middle of the bounds; infinite if given up */
    float gain;   /* an estimate for the whole frame */
} blitref_score;

/* Scores a mistake on the first `count` samples, and gives up once the misfit has passed `limit`. */
blitref_score blitref_samples_score(const blitref_samples *samples, size_t count, blitref_residual *residual,
                                    const blitref_mistake *mistake, float limit);

/* Points that look random and are the same on every run. `serial` counts from 0. */
blitref_point blitref_scatter(blitref_box box, uint32_t serial);

#endif
