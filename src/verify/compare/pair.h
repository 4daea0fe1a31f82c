/* One picture file against another. */
#ifndef BLITREF_VERIFY_COMPARE_PAIR_H
#define BLITREF_VERIFY_COMPARE_PAIR_H

#include "base/error.h"
#include "blitref/diff.h"

/* Fills the rest of `pair`, whose two paths are set. `index` is for the observer, who is not called for two
 * copies of one PNG unless `always_decode`. With two threads or more the files are decoded at once. */
blitref_status blitref_pair_compare(blitref_pair *pair, size_t index, const blitref_diff_options *options,
                                    bool always_decode, int32_t threads, blitref_error *err);

/* Marks a pair that could not be compared, and copies the line that says why. */
blitref_status blitref_pair_give_up(blitref_pair *pair, blitref_pair_state state, const char *problem,
                                    blitref_error *err);

/* The first that could not be compared, or else the one with the most error. */
const blitref_pair *blitref_worst_pair(const blitref_diff_result *result);

void blitref_pair_free(blitref_pair *pair);

#endif
