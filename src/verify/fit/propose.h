/* Keys for a series that has none. */
#ifndef BLITREF_VERIFY_FIT_PROPOSE_H
#define BLITREF_VERIFY_FIT_PROPOSE_H

#include "verify/fit/model.h"

/* The fewest keys from which some curve gives the series at one sample a tick. */
blitref_status blitref_propose_keys(const blitref_measured *series, blitref_fit_keys *keys,
                                    blitref_error *err);

#endif
