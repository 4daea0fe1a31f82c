/* Running a check on every CPU path. */
#ifndef BLITREF_TESTS_PATHS_H
#define BLITREF_TESTS_PATHS_H

#include "support/check.h"

/* A test that is listed once for each path, and is skipped where the machine lacks it. */
#define PATH_TEST(name)                                       \
    static void name##_on(blitref_cpu cpu);                   \
    static void name(void **state) {                          \
        const blitref_cpu cpu = *(const blitref_cpu *)*state; \
        if (!blitref_cpu_available(cpu))                      \
            skip();                                           \
        name##_on(cpu);                                       \
    }                                                         \
    static void name##_on(blitref_cpu cpu)

#define ON_PATH(name, cpu)                                 \
    {                                                      \
#name " " #cpu, name, NULL, NULL, &(blitref_cpu) { \
            BLITREF_CPU_##cpu                              \
        }                                                  \
    }

#ifdef __aarch64__
#define ON_VECTOR_PATHS(name) ON_PATH(name, NEON)
#else
#define ON_VECTOR_PATHS(name) ON_PATH(name, SSE2), ON_PATH(name, AVX2), ON_PATH(name, AVX512)
#endif
#define ON_ALL_PATHS(name) ON_PATH(name, SCALAR), ON_VECTOR_PATHS(name)

#endif
