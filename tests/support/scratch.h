/* A working folder of its own for a test program, and the files in it. */
#ifndef BLITREF_TESTS_SCRATCH_H
#define BLITREF_TESTS_SCRATCH_H

#include "base/array.h"

/* A cmocka group's setup and teardown. */
int test_scratch_enter(void **state);
int test_scratch_leave(void **state);

/* Removes a file or a folder, if it is there. */
void test_remove(const char *path);

void test_write(const char *path, const char *text);

/* The caller frees its data. */
blitref_buffer test_read(const char *path);

#endif
