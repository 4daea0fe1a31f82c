/* Seeded scenes that reach every route, blend and edge case of the renderer. */
#ifndef BLITREF_TESTS_RANDOM_SCENE_H
#define BLITREF_TESTS_RANDOM_SCENE_H

#include "support/random.h"

#include <blitref.h>

enum { TEST_SCENE_TICKS = 12, TEST_CHECKSUM_SCENES = 4000 };
#define TEST_CHECKSUM UINT64_C(0x90c57a282cab5e5c)

/* The same scene for a seed on every platform. It uses the renderer core alone, and aborts on failure. */
blitref_scene *test_random_scene(uint64_t seed);

/* Folds one frame of each scene from `first_seed` up to `end_seed` into a number. */
uint64_t test_scene_checksum(uint64_t first_seed, uint64_t end_seed, blitref_cpu cpu);

/* Folds a drawn list into an FNV-1a sum. */
#define TEST_FIRST_SUM UINT64_C(0xcbf29ce484222325)
uint64_t test_fold_list(uint64_t sum, const blitref_draw_list *list, blitref_cpu cpu);

/* The parts that random lists share. */
void test_require(blitref_status status, const blitref_error *err);
blitref_color test_random_color(test_rng *rng);
blitref_state test_random_state(test_rng *rng);
/* Whole pixels, halves and quarters, where the ties are, or anything. */
double test_random_place(test_rng *rng, int32_t size);

#endif
