#include "turns.h"

#include <math.h>
#include <stdint.h>
#include <time.h>

enum { ROUNDS = 9 };
static const double round_seconds = 0.004;

static double seconds_of(const bench_turn *turn, int64_t runs) {
    struct timespec start, end;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &start);
    for (int64_t i = 0; i < runs; i++)
        turn->run(turn->context);
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &end);
    return ((double)(end.tv_sec - start.tv_sec) + (double)(end.tv_nsec - start.tv_nsec) * 1e-9) /
           (double)runs;
}

void bench_take_turns(bench_turn *turns, size_t count) {
    for (size_t i = 0; i < count; i++)
        turns[i].seconds = seconds_of(&turns[i], 1);
    for (int32_t round = 0; round < ROUNDS; round++)
        for (bench_turn *turn = turns; turn < turns + count; turn++)
            turn->seconds =
                fmin(turn->seconds, seconds_of(turn, 1 + (int64_t)(round_seconds / turn->seconds)));
}
