/* Seeded numbers that are the same on every platform. */
#ifndef BLITREF_TESTS_RANDOM_H
#define BLITREF_TESTS_RANDOM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Start it as (test_rng){seed}. Draw one number a statement: C leaves the order within one open. */
typedef struct test_rng {
    uint64_t state;
} test_rng;

uint64_t test_next(test_rng *rng);

/* From `low` to `high`, both included. */
int32_t test_between(test_rng *rng, int32_t low, int32_t high);
double test_real(test_rng *rng, double low, double high);
bool test_one_in(test_rng *rng, int32_t n);

/* Favours 0, 1, 127, 128, 254 and 255. */
uint8_t test_byte(test_rng *rng);
void test_fill(test_rng *rng, uint8_t *bytes, size_t count);

#endif
