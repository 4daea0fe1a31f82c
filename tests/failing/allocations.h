/* The linker sends allocations here, to be counted, and for one of them to fail. */
#ifndef BLITREF_TESTS_FAILING_ALLOCATIONS_H
#define BLITREF_TESTS_FAILING_ALLOCATIONS_H

#include <stdbool.h>
#include <stddef.h>

enum { TEST_MAX_PATHS = 1 << 14, TEST_FRAMES = 24 };

/* Allocations are numbered from 1. */
typedef struct test_allocations {
    long count;
    long chosen;                 /* the one that fails; 0: none */
    int signal;                  /* if not 0, the chosen one raises this and succeeds */
    bool surveying;              /* fill the next two */
    long firsts[TEST_MAX_PATHS]; /* the first allocation that each chain of calls made */
    size_t path_count;
    void *stack[TEST_FRAMES]; /* of the chosen one */
    int depth;
} test_allocations;

/* Where the chosen one was made, as `addr2line -f -e PROGRAM` takes it. */
void test_print_stack(const test_allocations *allocations);

/* NULL: allocations are left alone. */
void test_watch_allocations(test_allocations *allocations);

__attribute__((visibility("default"))) bool test_allocation_fails(void);

#define TEST_WRAP(name, parameters, arguments)                           \
    void *__real_##name parameters;                                      \
    void *__wrap_##name parameters;                                      \
    void *__wrap_##name parameters {                                     \
        return test_allocation_fails() ? NULL : __real_##name arguments; \
    }

#endif
