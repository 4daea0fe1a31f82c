#include "support/random.h"

/* SplitMix64, by Steele, Lea and Flood. */
uint64_t test_next(test_rng *rng) {
    uint64_t z = rng->state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

int32_t test_between(test_rng *rng, int32_t low, int32_t high) {
    return (int32_t)(low + (int64_t)(test_next(rng) % (uint64_t)((int64_t)high - low + 1)));
}

double test_real(test_rng *rng, double low, double high) {
    return low + (high - low) * ((double)(test_next(rng) >> 11) * 0x1p-53);
}

bool test_one_in(test_rng *rng, int32_t n) {
    return test_between(rng, 1, n) == 1;
}

uint8_t test_byte(test_rng *rng) {
    static const uint8_t edges[] = {0, 1, 127, 128, 254, 255};
    const uint64_t bits = test_next(rng);
    return bits % 16 < sizeof edges ? edges[bits % 16] : (uint8_t)(bits >> 8);
}

void test_fill(test_rng *rng, uint8_t *bytes, size_t count) {
    for (size_t i = 0; i < count; i++)
        bytes[i] = test_byte(rng);
}
