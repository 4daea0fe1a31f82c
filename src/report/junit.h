/* A suite's result as JUnit XML, which CI servers show. */
#ifndef BLITREF_REPORT_JUNIT_H
#define BLITREF_REPORT_JUNIT_H

#include "blitref/suite.h"

#include <jansson.h>

/* Writes the document `result` as a test suite called `name`. A document holds no times, since it is the same
 * on every run, so those alone are read from `timed`. */
blitref_status blitref_suite_save_junit(const char *path, const char *name, const json_t *result,
                                        const blitref_case_result *timed, blitref_error *err);

#endif
