#include "base/fused.h"
#include "support/check.h"

static void check(float a, float b, float c) {
    assert_true(blitref_fused(a, b, c) == fmaf(a, b, c));
}

static void agrees_with_the_c_library_on_keys(void **state) {
    (void)state;
    for (int from = -300; from <= 300; from += 7)
        for (int duration = 1; duration <= 60; duration++)
            for (int tick = 0; tick <= duration; tick++)
                check((float)(255 - from) / (float)duration, (float)tick, (float)from);
}

/* The product is a tie between two floats, and the addend that breaks it is too small for a double to hold.
 */
static void rounds_once(void **state) {
    (void)state;
    const float factor = 1 + 0x1p-12F;
    assert_true(blitref_fused(factor, factor, 0x1p-60F) > blitref_fused(factor, factor, -0x1p-60F));
    check(factor, factor, 0x1p-60F);
    check(factor, factor, -0x1p-60F);
    check(-factor, factor, -0x1p-60F);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(agrees_with_the_c_library_on_keys),
                                       cmocka_unit_test(rounds_once)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
