/* One case of a suite. */
#ifndef BLITREF_VERIFY_SUITE_CASE_H
#define BLITREF_VERIFY_SUITE_CASE_H

#include "base/error.h"
#include "blitref/suite.h"

/* "passed", "expected", "undetermined", "failed", "unexpected pass", "wrong cause", "missing" or "error". */
const char *blitref_case_outcome_name(blitref_case_outcome outcome);

typedef struct blitref_case_run {
    size_t index;               /* in the suite */
    const blitref_scene *scene; /* of a `verify` case */
    blitref_case_observer observer;
    blitref_engine engine;
    bool observer_failed;
} blitref_case_run;

/* case.c: sets the verdict and the findings of a result whose `given` is set. */
blitref_status blitref_case_measure(blitref_case_run *run, blitref_case_result *result, blitref_error *err);
void blitref_case_result_free(blitref_case_result *result);

/* Makes the new string `text` the result's note. NULL is out of memory. */
blitref_status blitref_case_note(blitref_case_result *result, char *text, blitref_error *err);

/* expectation.c: refuses a cause that there is none of. */
blitref_status blitref_case_check(const blitref_case *item, blitref_error *err);

/* Sets the outcome of a case that was measured. */
blitref_status blitref_case_judge(blitref_case_result *result, blitref_error *err);

#endif
