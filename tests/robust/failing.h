/* Runs a job once for each allocation that it makes, with that allocation failing. The linker sends the
 * library's allocations here. Leaks and stray accesses are the sanitizers' to find. */
#ifndef BLITREF_TESTS_FAILING_H
#define BLITREF_TESTS_FAILING_H

#include <blitref.h>
#include <jansson.h>

/* Its answer is what it writes into the folder "out", and what it gives to test_answer. */
typedef blitref_status (*test_job)(const char *input, blitref_error *err);

/* Takes `value`. NULL is the error for a lack of memory. */
blitref_status test_answer(json_t *value, blitref_error *err);

/* Each run must give an error, or the whole answer. Whatever file it leaves must be whole. */
void test_fail_each_allocation(test_job job, const char *input, long stride);

#endif
