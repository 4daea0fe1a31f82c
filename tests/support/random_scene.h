/* Seeded scenes that reach every route, blend and edge case of the renderer. */
#ifndef BLITREF_TESTS_RANDOM_SCENE_H
#define BLITREF_TESTS_RANDOM_SCENE_H

#include <blitref.h>

enum { TEST_SCENE_TICKS = 12, TEST_CHECKSUM_SCENES = 4000 };
#define TEST_CHECKSUM UINT64_C(0x90c57a282cab5e5c)

/* The same scene for a seed on every platform. It uses the renderer core alone, and aborts on failure. */
blitref_scene *test_random_scene(uint64_t seed);

/* Folds one frame of each scene from `first_seed` up to `end_seed` into a number. */
uint64_t test_scene_checksum(uint64_t first_seed, uint64_t end_seed, blitref_cpu cpu);

#endif
