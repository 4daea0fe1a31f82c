/* Timing contestants that take turns, in CPU time. */
#ifndef BLITREF_BENCH_TURNS_H
#define BLITREF_BENCH_TURNS_H

#include <stddef.h>

typedef struct bench_turn {
    void (*run)(const void *context);
    const void *context;
    double seconds; /* of one run, in its best round */
} bench_turn;

void bench_take_turns(bench_turn *turns, size_t count);

#endif
