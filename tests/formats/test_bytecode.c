/* Direct3D's shader bytecode computes what Microsoft's reference for each instruction says. */
#include "formats/trace/direct3d/device.h"
#include "support/check.h"

#include <math.h>

#define PS_1_1 0xffff0101u
#define PS_2_0 0xffff0200u
#define VS_2_0 0xfffe0200u
#define END 0xffffu

/* Operands that write, or read in order, all four components. */
#define TO_R0 0x800f0000u
#define TO_COLOR 0x800f0800u
#define TO_POSITION 0xc00f0000u
#define R0 0x80e40000u
#define V0 0x90e40000u
#define C0 0xa0e40000u
#define C1 0xa0e40001u
#define C2 0xa0e40002u
#define SWIZZLED(source, order) (((source) & ~0xff0000u) | (order) << 16)
#define MODIFIED(operand, modifier) ((operand) | (modifier) << 24)

enum { MOST_TOKENS = 16 };

typedef struct example {
    const char *name;
    uint32_t tokens[MOST_TOKENS];
    double outputs[BLITREF_FRAGMENT_OUTPUTS]; /* the last is whether the pixel is discarded */
} example;

/* The first four constants of either stage. */
static double uniform(const void *context, uint32_t index) {
    static const double constants[] = {0.5, -2, 0.25, 4, 2, 3, 0.25, 0.5, 1, 0, -1, 8, 0, 0, 0, 1};
    (void)context;
    return constants[index % BLITREF_COUNT(constants)];
}

/* Gives the doubt, if there is one. Input N is N / 16. */
static const char *evaluate(const uint32_t tokens[MOST_TOKENS], double outputs[BLITREF_FRAGMENT_OUTPUTS]) {
    uint8_t bytes[4 * MOST_TOKENS];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (uint8_t)(tokens[i / 4] >> 8 * (i % 4));
    blitref_replay replay = {0};
    assert_int_equal(blitref_heap_create(&replay.heap, NULL), BLITREF_OK);
    blitref_tape tape = {0}, special = {0};
    blitref_d3d_translate(&replay, &(blitref_value){BLITREF_VALUE_BYTES, sizeof bytes, .bytes = bytes},
                          tokens[0] != VS_2_0, &tape);
    blitref_tape_specialize(&tape, &(blitref_knowledge){uniform}, &special);
    const char *doubt = special.doubt;
    if (!doubt) {
        double inputs[BLITREF_MAX_TAPE_INPUTS], values[256];
        for (size_t i = 0; i < BLITREF_COUNT(inputs); i++)
            inputs[i] = (double)i / 16;
        assert_true(special.count <= BLITREF_COUNT(values));
        blitref_tape_run(&special, inputs, values);
        for (size_t i = 0; i < BLITREF_FRAGMENT_OUTPUTS; i++)
            outputs[i] = values[special.outputs[i]];
    }
    blitref_tape_free(&special);
    blitref_tape_free(&tape);
    blitref_replay_free(&replay);
    return doubt;
}

static const example examples[] = {
    {"mov", {PS_2_0, 1, TO_COLOR, C0, END}, {0.5, -2, 0.25, 4}},
    {"add", {PS_2_0, 2, TO_COLOR, C0, C1, END}, {2.5, 1, 0.5, 4.5}},
    {"sub", {PS_2_0, 3, TO_COLOR, C0, C1, END}, {-1.5, -5, 0, 3.5}},
    {"mad", {PS_2_0, 4, TO_COLOR, C0, C1, C2, END}, {2, -6, -0.9375, 10}},
    {"rcp", {PS_2_0, 6, TO_COLOR, SWIZZLED(C0, 0x55u), END}, {-0.5, -0.5, -0.5, -0.5}},
    {"rsq", {PS_2_0, 7, TO_COLOR, MODIFIED(SWIZZLED(C0, 0xffu), 1u), END}, {0.5, 0.5, 0.5, 0.5}},
    {"dp3", {PS_2_0, 8, TO_COLOR, C0, C2, END}, {0.25, 0.25, 0.25, 0.25}},
    {"dp4", {PS_2_0, 9, TO_COLOR, C0, C2, END}, {32.25, 32.25, 32.25, 32.25}},
    {"min", {PS_2_0, 10, TO_COLOR, C0, C1, END}, {0.5, -2, 0.25, 0.5}},
    {"max", {PS_2_0, 11, TO_COLOR, C0, C1, END}, {2, 3, 0.25, 4}},
    {"slt", {VS_2_0, 12, TO_POSITION, C0, C1, END}, {1, 1, 0, 0}},
    {"sge", {VS_2_0, 13, TO_POSITION, C0, C1, END}, {0, 0, 1, 1}},
    {"exp", {PS_2_0, 14, TO_COLOR, SWIZZLED(C0, 0x55u), END}, {0.25, 0.25, 0.25, 0.25}},
    {"log", {PS_2_0, 15, TO_COLOR, SWIZZLED(C0, 0x55u), END}, {1, 1, 1, 1}},
    {"lrp", {PS_2_0, 18, TO_COLOR, C0, C1, C2, END}, {1.5, -6, -0.6875, -22}},
    {"frc", {PS_2_0, 19, TO_COLOR, MODIFIED(C0, 1u), END}, {0.5, 0, 0.75, 0}},
    {"pow", {PS_2_0, 32, TO_COLOR, SWIZZLED(C0, 0x55u), SWIZZLED(C1, 0x55u), END}, {8, 8, 8, 8}},
    {"abs", {PS_2_0, 35, TO_COLOR, C0, END}, {0.5, 2, 0.25, 4}},
    {"cnd", {PS_1_1, 80, TO_R0, C0, C1, C2, END}, {1, 0, -1, 0.5}},
    {"cmp of zero", {PS_2_0, 88, TO_COLOR, C2, C0, C1, END}, {0.5, -2, 0.25, 4}},
    {"cmp of a negative", {PS_2_0, 88, TO_COLOR, C0, C1, C2, END}, {2, 0, 0.25, 0.5}},
    {"dp2add", {PS_2_0, 90, TO_COLOR, C0, C1, SWIZZLED(C2, 0xffu), END}, {3, 3, 3, 3}},
    {"m4x4 of a declared position",
     {VS_2_0, 31, 0x80000000u, 0x900f0000u, 20, TO_POSITION, V0, C0, END},
     {0.65625, 0.3125, 1.375, 0.1875}},
    {"def", {PS_2_0, 81, 0xa00f0000u, 0xbf800000u, 0, 0x3f000000u, END, 1, TO_COLOR, C0, END}, {-1, 0, 0.5}},
    {"a comment", {PS_2_0, 0x2fffe, END, END, 1, TO_COLOR, C1, END}, {2, 3, 0.25, 0.5}},
    {"a swizzle and a write mask",
     {PS_2_0, 1, TO_R0, C0, 1, 0x80050000u, SWIZZLED(C1, 0x1bu), 1, TO_COLOR, R0, END},
     {0.5, -2, 3, 4}},
    {"_sat", {PS_2_0, 1, TO_COLOR | 1u << 20, C0, END}, {0.5, 0, 0.25, 1}},
    {"_bx2 and _d2", {PS_1_1, 1, MODIFIED(TO_R0, 15u), MODIFIED(V0, 4u), END}, {0, 0.0625, 0.125, 0.1875}},
    {"1-x and _x2", {PS_1_1, 1, MODIFIED(TO_R0, 1u), MODIFIED(V0, 6u), END}, {1, 0.875, 0.75, 0.625}},
    {"tex", {PS_1_1, 66, 0xb00f0000u, 5, TO_R0, 0xb0e40000u, V0, END}, {0.5, 0.5625, 0.625, 0.6875}},
    {"texkill", {PS_2_0, 1, TO_R0, C0, 65, TO_R0, END}, {0, 0, 0, 0, 1}},
    {"texkill of other components", {PS_2_0, 1, TO_R0, C0, 65, 0x800d0000u, END}, {0}},
};

TEST(each_instruction_and_modifier) {
    for (size_t i = 0; i < BLITREF_COUNT(examples); i++) {
        double outputs[BLITREF_FRAGMENT_OUTPUTS];
        const char *doubt = evaluate(examples[i].tokens, outputs);
        if (doubt)
            test_fail("%s: %s", examples[i].name, doubt);
        for (size_t k = 0; k < BLITREF_FRAGMENT_OUTPUTS; k++)
            if (fabs(outputs[k] - examples[i].outputs[k]) > 1e-9)
                test_fail("%s: output %zu is %g", examples[i].name, k, outputs[k]);
    }
}

TEST(what_is_not_modelled_is_a_doubt) {
    static const example unknown[] = {
        {"flow control", {VS_2_0, 40, C1, 1, TO_POSITION, C0, 43, END}},
        {"that kind of register", {VS_2_0, 1, TO_POSITION, C0 | 1u << 13, 0xb0000000u, END}},
        {"not 2D", {PS_2_0, 31, 0x98000000u, 0xa00f0800u, END}},
        {"rare instruction", {PS_2_0, 1, TO_COLOR, C0}},
    };
    for (size_t i = 0; i < BLITREF_COUNT(unknown); i++) {
        double outputs[BLITREF_FRAGMENT_OUTPUTS];
        const char *doubt = evaluate(unknown[i].tokens, outputs);
        if (!doubt || !strstr(doubt, unknown[i].name))
            test_fail("no doubt about %s", unknown[i].name);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_instruction_and_modifier),
                                       cmocka_unit_test(what_is_not_modelled_is_a_doubt)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
