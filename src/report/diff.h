/* The JSON form of `diff`. */
#ifndef BLITREF_REPORT_DIFF_H
#define BLITREF_REPORT_DIFF_H

#include "blitref/diff.h"
#include "formats/text/json_values.h"

json_t *blitref_pair_json(const blitref_pair *pair);

/* For two files, their pair; for two folders, the totals and `pairs`. */
json_t *blitref_diff_json(const blitref_diff_result *result);

#endif
