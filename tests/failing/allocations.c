#include "failing/allocations.h"

#include <errno.h>
#include <execinfo.h>
#include <jansson.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { DEEPEST = 96, SLOTS = 2 * TEST_MAX_PATHS };

extern const char __executable_start[], etext[];

static test_allocations *watched;
static bool for_jansson;
static enum { NOT_PARSING, PARSE_STARTS, PARSE_GOES_ON } parse;

static bool in_program(const void *code) {
    return (uintptr_t)code >= (uintptr_t)__executable_start && (uintptr_t)code < (uintptr_t)etext;
}

void test_print_stack(const test_allocations *allocations) {
    for (int i = 1; i < allocations->depth; i++)
        if (in_program(allocations->stack[i]))
            fprintf(stderr, " %#tx", (const char *)allocations->stack[i] - __executable_start - 1);
    fputc('\n', stderr);
}

/* What Jansson allocates within one call has one chain: the program's own part of the stack. */
static uint64_t chain_of_calls(void) {
    void *frames[DEEPEST];
    uint64_t hash = 1;
    for (int i = backtrace(frames, DEEPEST); i-- > 0;)
        if (!for_jansson || in_program(frames[i]))
            hash = (hash ^ hash >> 29 ^ (uintptr_t)frames[i]) * 0x9E3779B97F4A7C15;
    return hash;
}

static void survey(void) {
    static uint64_t seen[SLOTS];
    const uint64_t chain = chain_of_calls();
    size_t slot = (chain >> 32) % SLOTS;
    while (seen[slot] && seen[slot] != chain)
        slot = (slot + 1) % SLOTS;
    if (seen[slot])
        return;
    if (watched->path_count == TEST_MAX_PATHS)
        abort();
    seen[slot] = chain;
    watched->firsts[watched->path_count++] = watched->count;
}

bool test_allocation_fails(void) {
    if (!watched || parse == PARSE_GOES_ON)
        return false;
    parse = parse == PARSE_STARTS ? PARSE_GOES_ON : parse;
    watched->count++;
    if (watched->surveying)
        survey();
    if (watched->count != watched->chosen)
        return false;
    watched->depth = backtrace(watched->stack, TEST_FRAMES);
    if (watched->signal)
        return raise(watched->signal) != 0;
    errno = ENOMEM;
    return true;
}

TEST_WRAP(malloc, (size_t size), (size))
TEST_WRAP(calloc, (size_t count, size_t size), (count, size))
TEST_WRAP(realloc, (void *old, size_t size), (old, size))
TEST_WRAP(aligned_alloc, (size_t alignment, size_t size), (alignment, size))
TEST_WRAP(strdup, (const char *text), (text))
TEST_WRAP(strndup, (const char *text, size_t size), (text, size))

json_t *__real_json_loadb(const char *text, size_t size, size_t flags, json_error_t *error);
json_t *__wrap_json_loadb(const char *text, size_t size, size_t flags, json_error_t *error);

/* Only a parse's first allocation can fail: Jansson 2.14's lexer overruns a buffer that fails to grow. */
json_t *__wrap_json_loadb(const char *text, size_t size, size_t flags, json_error_t *error) {
    parse = PARSE_STARTS;
    json_t *root = __real_json_loadb(text, size, flags, error);
    parse = NOT_PARSING;
    return root;
}

static void *allocate_for_jansson(size_t size) {
    for_jansson = true;
    void *block = __wrap_malloc(size);
    for_jansson = false;
    return block;
}

void test_watch_allocations(test_allocations *allocations) {
    json_set_alloc_funcs(allocate_for_jansson, free);
    watched = allocations;
}
