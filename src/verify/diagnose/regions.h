/* What is still wrong once every edit has had its turn, as regions. There is nothing to put in for a picture
 * that the scene does not have, so `replaced` and `extra` are told from the shape and content of a region. */
#ifndef BLITREF_VERIFY_DIAGNOSE_REGIONS_H
#define BLITREF_VERIFY_DIAGNOSE_REGIONS_H

#include "verify/diagnose/blame.h"

enum { BLITREF_MAX_WRONG_REGIONS = 3 };

typedef struct blitref_wrong_region {
    blitref_region extent;
    blitref_blame blame;
    blitref_cause_kind kind; /* `replaced`, `extra` or `unexplained` */
    bool resampled;          /* it is replaced by a likeness of itself */
} blitref_wrong_region;

typedef struct blitref_wrong_regions {
    blitref_wrong_region items[BLITREF_MAX_WRONG_REGIONS]; /* the worst first; the last takes in the rest */
    size_t count;
} blitref_wrong_regions;

/* None if the frame passes under what is assumed. */
void blitref_find_wrong_regions(blitref_residual *residual, blitref_wrong_regions *regions);

#endif
