/* Which tick each sample shows. */
#ifndef BLITREF_VERIFY_FIT_ALIGN_H
#define BLITREF_VERIFY_FIT_ALIGN_H

#include "verify/fit/model.h"

/* Allocates and fills the series' `chance_bits`, for the caller to free. */
blitref_status blitref_price_chance(blitref_measured *series, blitref_error *err);

/* Gives each sample a tick, or none, so that the series is told in the fewest bits. Fills in `samples` (may
 * be NULL), and the counts and the evidence of `candidate`, before the price of the curve and the phase. */
blitref_status blitref_align_series(const blitref_model *model, blitref_fit_sample *samples,
                                    blitref_fit_candidate *candidate, blitref_error *err);

#endif
