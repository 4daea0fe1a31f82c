/* Mistakes of time that might account for a recording: a hold or an easing between the keys, or one element
 * that runs early or late. */
#ifndef BLITREF_VERIFY_DIAGNOSE_RECORDING_LAW_SEARCH_H
#define BLITREF_VERIFY_DIAGNOSE_RECORDING_LAW_SEARCH_H

#include "verify/diagnose/recording/trial.h"

/* The most promising few, the best first, as causes of one group. None has been proved. */
blitref_status blitref_propose_laws(const blitref_first_pass *pass, blitref_causes *causes);

#endif
