/* Trying one edit on the probes of the kept frames: a hold, an easing, or one element's clock shifted. */
#ifndef BLITREF_VERIFY_RECORDING_LAB_H
#define BLITREF_VERIFY_RECORDING_LAB_H

#include "verify/curves.h"
#include "verify/recording/review.h"

enum { BLITREF_SPARE_OFFSETS = 4 }; /* tried beyond those that the tracker gave */

typedef struct blitref_law_trial {
    blitref_edit edit;
    const blitref_curve *curve;
    double offsets[BLITREF_MAX_KEPT], times[BLITREF_MAX_KEPT];
    double cost; /* of the pixels, and of each slip of the clock */
    int32_t slips;
} blitref_law_trial;

typedef struct blitref_lab {
    blitref_review *review;
    const blitref_kept *const *samples;
    size_t count;
    double usual_offset;
    bool whole_ticks; /* the port draws only those */
    double slip_price;
    double bound; /* a trial that costs more is given up */
    blitref_law_trial tracked, best;
    blitref_edit rival; /* another shift that does as well as the best */
} blitref_lab;

/* The reading to beat: no edit, and each sample at the time that the tracker gave it. A slip is priced at a
 * part of what it costs a sample to be a tick off. */
blitref_status blitref_lab_start(blitref_lab *l, blitref_error *err);

/* The time that a sample shows if the first frame is at `offset`. */
double blitref_lab_time(const blitref_lab *l, size_t sample, double offset);

blitref_status blitref_lab_weigh(const blitref_lab *l, size_t sample, double t, const blitref_edit *edit,
                                 double *cost, blitref_error *err);

/* Gives each sample an offset near the tracker's, plus `moved`, with as few slips as their pixels allow.
 * The trial becomes the best if it costs less than the bound. */
blitref_status blitref_lab_try(blitref_lab *l, blitref_edit edit, const blitref_curve *curve, double moved,
                               blitref_error *err);

#endif
