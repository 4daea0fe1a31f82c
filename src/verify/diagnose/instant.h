/* Finding the time of a still that has a known mistake in it. */
#ifndef BLITREF_VERIFY_DIAGNOSE_INSTANT_H
#define BLITREF_VERIFY_DIAGNOSE_INSTANT_H

#include "blitref/verify.h"

/* blitref_find_time, with `mistake` put in unless it is NULL. */
blitref_status blitref_find_time_under(blitref_checker *checker, const blitref_observed *frame,
                                       const blitref_mistake *mistake, blitref_instant *moment,
                                       blitref_error *err);

#endif
