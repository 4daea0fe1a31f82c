/* The JSON form of `suite`. */
#ifndef BLITREF_REPORT_SUITE_H
#define BLITREF_REPORT_SUITE_H

#include "blitref/suite.h"
#include "formats/text/json_values.h"

json_t *blitref_suite_json(const blitref_suite_result *result);

#endif
