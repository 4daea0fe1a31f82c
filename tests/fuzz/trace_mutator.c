/* For traces whose calls are one Snappy literal, as the tests write them. Most changes are made to the calls
 * and keep the container whole, so that calls can be added and taken away. */
#include <stddef.h>
#include <stdint.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t most);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned int seed);

/* The magic, the block's size, its unpacked size in up to three bytes, and the literal's tag and size. */
enum { UNPACKED_AT = 6, LONGEST_HEADER = UNPACKED_AT + 3 + 5, LONG_LITERAL = 0xfc };

static void put_u32(uint8_t *at, size_t value) {
    for (size_t i = 0; i < 4; i++)
        at[i] = (uint8_t)(value >> 8 * i);
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t most, unsigned int seed) {
    if (seed % 8 == 0 || size <= LONGEST_HEADER || memcmp(data, "at", 2) != 0)
        return LLVMFuzzerMutate(data, size, most);
    const size_t tag = UNPACKED_AT + (data[UNPACKED_AT] < 128 ? 1 : data[UNPACKED_AT + 1] < 128 ? 2 : 3);
    const size_t old_size = size - tag - 5;
    if (data[tag] != LONG_LITERAL || old_size + LONGEST_HEADER > most)
        return LLVMFuzzerMutate(data, size, most);
    uint8_t *calls = memmove(data + LONGEST_HEADER, data + tag + 5, old_size);
    const size_t new_size = LLVMFuzzerMutate(calls, old_size, most - LONGEST_HEADER);
    put_u32(data + 2, LONGEST_HEADER - UNPACKED_AT + new_size);
    for (size_t i = 0; i < 3; i++)
        data[UNPACKED_AT + i] = (uint8_t)((new_size >> 7 * i & 127) | (i < 2 ? 128 : 0));
    data[UNPACKED_AT + 3] = LONG_LITERAL;
    put_u32(data + UNPACKED_AT + 4, new_size - 1);
    return LONGEST_HEADER + new_size;
}
