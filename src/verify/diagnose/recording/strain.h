/* Causes for a lossy recording whose frames pass, but lie further from the scene than a saving leaves them.
 */
#ifndef BLITREF_VERIFY_DIAGNOSE_RECORDING_STRAIN_H
#define BLITREF_VERIFY_DIAGNOSE_RECORDING_STRAIN_H

#include "verify/diagnose/recording/trial.h"

enum { BLITREF_STRAIN_PROPOSALS = 2 };

/* Each proposal starts zeroed and may stay empty. Release them after a failure too. */
blitref_status blitref_propose_by_strain(const blitref_first_pass *pass,
                                         blitref_causes proposals[BLITREF_STRAIN_PROPOSALS]);

#endif
