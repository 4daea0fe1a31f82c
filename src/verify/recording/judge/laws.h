/* Would the kept frames fit better, or with a steadier clock, had the port moved otherwise between the keys?
 */
#ifndef BLITREF_VERIFY_RECORDING_LAWS_H
#define BLITREF_VERIFY_RECORDING_LAWS_H

#include "verify/curves.h"
#include "verify/recording/review.h"

typedef struct blitref_law_found {
    bool found;
    bool complete; /* it leaves nothing wrong in the samples */
    blitref_edit edit;
    blitref_edit rival;         /* of a shift: that of another element the other way, if it does as well */
    const blitref_curve *curve; /* NULL for a shift of the clock */
    double offset;
    double explained;
} blitref_law_found;

blitref_status blitref_find_law(blitref_review *review, const blitref_clock_reading *reading,
                                blitref_law_found *law, blitref_error *err);

#endif
