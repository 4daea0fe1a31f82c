/* cmocka, and assertions on the library's errors. Both macros use a `blitref_error err` in scope. */
#ifndef BLITREF_TESTS_CHECK_H
#define BLITREF_TESTS_CHECK_H

#include <blitref.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

/* cmocka's failure does not return, which the abort tells analysers. */
#define test_fail(...)         \
    do {                       \
        fail_msg(__VA_ARGS__); \
        abort();               \
    } while (0)

#define assert_ok(call)                   \
    do {                                  \
        if ((call) != BLITREF_OK)         \
            test_fail("%s", err.message); \
    } while (0)

/* The call fails with `expected`, and its message holds `part`. */
#define assert_fails(call, expected, part)                             \
    do {                                                               \
        assert_int_equal((call), (expected));                          \
        if (!strstr(err.message, (part)))                              \
            test_fail("\"%s\" is not in \"%s\"", (part), err.message); \
    } while (0)

/* Declares a test that takes no cmocka state. */
#define TEST(name) static void name(void **state __attribute__((unused)))

#endif
