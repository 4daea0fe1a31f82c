/* The instructions of a tape, on numbers and on ranges of numbers. */
#ifndef BLITREF_FORMATS_TRACE_SHADER_OPERATIONS_H
#define BLITREF_FORMATS_TRACE_SHADER_OPERATIONS_H

#include "formats/trace/calls/memory.h"

/* In order of how many arguments they take. Truth is 0 or 1. */
typedef enum blitref_operation {
    BLITREF_DO_CONSTANT,
    BLITREF_DO_INPUT,
    BLITREF_DO_UNIFORM,
    BLITREF_DO_UNKNOWN, /* something that is not modelled; it matters only if an output needs it */
    BLITREF_DO_TEXEL,   /* channel `index` of a sample */
    BLITREF_DO_SIZE,    /* of a unit's texture, along axis `index` */
    BLITREF_DO_FLOOR,
    BLITREF_DO_TRUNCATE,
    BLITREF_DO_ABS,
    BLITREF_DO_SQRT,
    BLITREF_DO_EXP2,
    BLITREF_DO_LOG2,
    BLITREF_DO_SIN,
    BLITREF_DO_ADD,
    BLITREF_DO_SUBTRACT,
    BLITREF_DO_MULTIPLY,
    BLITREF_DO_DIVIDE,
    BLITREF_DO_MIN,
    BLITREF_DO_MAX,
    BLITREF_DO_LESS,
    BLITREF_DO_EQUAL,
    BLITREF_DO_POW,
    BLITREF_DO_ATAN2,
    BLITREF_DO_AND, /* these four give a signed 32-bit integer */
    BLITREF_DO_OR,
    BLITREF_DO_XOR,
    BLITREF_DO_MULTIPLY_INTEGERS,
    BLITREF_DO_SELECT,
    BLITREF_DO_SAMPLE, /* `index` is its kind */
} blitref_operation;

typedef enum blitref_sample_kind {
    BLITREF_SAMPLE_BIASED,
    BLITREF_SAMPLE_AT_LEVEL,
    BLITREF_SAMPLE_FETCH, /* at a level, with no filter */
} blitref_sample_kind;

typedef struct blitref_instruction {
    blitref_operation operation;
    uint32_t index;
    uint32_t args[4];
    double value;
    const char *reason; /* of an unknown */
} blitref_instruction;

typedef struct blitref_interval {
    double low, high;
} blitref_interval;

static inline uint32_t blitref_operation_arity(blitref_operation operation) {
    if (operation < BLITREF_DO_ADD)
        return operation >= BLITREF_DO_TEXEL;
    return operation < BLITREF_DO_SELECT ? 2 : operation == BLITREF_DO_SELECT ? 3 : 4;
}

/* Both are for the operations from FLOOR to SELECT. */
double blitref_operate(blitref_operation operation, double a, double b, double c);
blitref_interval blitref_operate_on_ranges(blitref_operation operation, blitref_interval a,
                                           blitref_interval b, blitref_interval c);

/* The result's range, with the error that a GPU's 32-bit arithmetic may add. */
blitref_interval blitref_operation_widen(blitref_operation operation, blitref_interval exact);

#endif
