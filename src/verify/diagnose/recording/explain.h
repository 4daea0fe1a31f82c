/* The causes of a recording. Single frames, and a search for mistakes of time, only propose them. A cause is
 * stated if, with it put in, every kept frame passes, or failing that every wrong one; and so is each rival
 * that is listed with it. */
#ifndef BLITREF_VERIFY_DIAGNOSE_RECORDING_EXPLAIN_H
#define BLITREF_VERIFY_DIAGNOSE_RECORDING_EXPLAIN_H

#include "verify/diagnose/recording/trial.h"

typedef struct blitref_recording_explanation {
    /* Causes that were proved; or, if the trial does not pass, the regions of one frame that are unexplained.
     */
    blitref_causes causes;
    blitref_recording_trial trial; /* with the first of each group; no track if they hold for a while only */
    bool in_doubt; /* there is no cause to state, but one that the frames are clearly nearer to */
} blitref_recording_explanation;

/* Release the causes and the trial after a failure too. */
blitref_status blitref_explain_recording(const blitref_first_pass *pass, const blitref_kept_frame *worst,
                                         blitref_recording_explanation *explanation);

#endif
