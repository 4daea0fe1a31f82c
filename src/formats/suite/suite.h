/* Building a suite that owns its cases and their strings. */
#ifndef BLITREF_FORMATS_SUITE_SUITE_H
#define BLITREF_FORMATS_SUITE_SUITE_H

#include "base/error.h"
#include "blitref/suite.h"

blitref_status blitref_suite_start(blitref_suite *suite, blitref_error *err);
blitref_status blitref_suite_check_count(size_t cases, blitref_error *err);
blitref_status blitref_suite_add(blitref_suite *suite, const blitref_case *item, blitref_error *err);
blitref_status blitref_suite_add_stray(blitref_suite *suite, const char *path, blitref_error *err);

/* Makes the new string `text` the suite's, even on failure, and points `field` at it. NULL is out of memory.
 */
blitref_status blitref_suite_keep(blitref_suite *suite, char *text, const char **field, blitref_error *err);

#endif
