/* Choosing the time of a still together with its causes. */
#ifndef BLITREF_VERIFY_DIAGNOSE_MOMENT_H
#define BLITREF_VERIFY_DIAGNOSE_MOMENT_H

#include "blitref/verify.h"

typedef struct blitref_examiner {
    blitref_checker *checker;
    const blitref_observed *frame;
    /* Fills in the check and the causes for the result's moment. It may renew the frame. */
    blitref_status (*examine)(void *context, blitref_verification *result);
    void *context;
} blitref_examiner;

/* Sets the result's moment, check and causes. */
blitref_status blitref_choose_moment(const blitref_examiner *e, blitref_verification *result,
                                     blitref_error *err);

#endif
