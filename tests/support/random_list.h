/* Seeded draw lists with all that a scene of plain sprites lacks: meshes, samplers, clips, sRGB, shaders. */
#ifndef BLITREF_TESTS_RANDOM_LIST_H
#define BLITREF_TESTS_RANDOM_LIST_H

#include <blitref.h>

enum { TEST_LIST_QUADS = 4, TEST_LIST_VERTICES = 12, TEST_LIST_SIDE = 80, TEST_CHECKSUM_LISTS = 1500 };
#define TEST_LIST_CHECKSUM UINT64_C(0x607106c44015cffd)

/* It points into itself, and so stays where it was filled. */
typedef struct test_list {
    blitref_draw_list list;
    blitref_quad quads[TEST_LIST_QUADS];
    blitref_texture *textures[TEST_LIST_QUADS];
    blitref_vertex vertices[TEST_LIST_QUADS][TEST_LIST_VERTICES];
} test_list;

/* The same for a seed on every platform. With `portable`, only what OpenGL ES 3.2 can be asked to draw. */
void test_list_fill(test_list *made, uint64_t seed, bool portable);
void test_list_free(test_list *made);

/* Folds the pixels of the first TEST_CHECKSUM_LISTS into a number. */
uint64_t test_list_checksum(blitref_cpu cpu);

#endif
