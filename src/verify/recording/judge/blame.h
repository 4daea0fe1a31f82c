/* What was found, as the result's causes with their spans. */
#ifndef BLITREF_VERIFY_RECORDING_BLAME_H
#define BLITREF_VERIFY_RECORDING_BLAME_H

#include "verify/recording/judge/laws.h"
#include "verify/recording/judge/stills.h"

blitref_status blitref_blame_clock(blitref_review *review, const blitref_clock_reading *reading,
                                   blitref_error *err);

blitref_status blitref_blame_law(blitref_review *review, const blitref_law_found *law, blitref_error *err);

/* Moves the causes into the result, each with its span. */
blitref_status blitref_blame_stills(blitref_review *review, blitref_stills_found *found, blitref_error *err);

#endif
