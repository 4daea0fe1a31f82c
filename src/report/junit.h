/* A suite's result as JUnit XML, which CI servers show. */
#ifndef BLITREF_REPORT_JUNIT_H
#define BLITREF_REPORT_JUNIT_H

#include "blitref/suite.h"

/* Writes JUnit XML for a test suite called `name`. */
blitref_status blitref_suite_save_junit(const char *path, const char *name,
                                        const blitref_suite_result *result, blitref_error *err);

#endif
