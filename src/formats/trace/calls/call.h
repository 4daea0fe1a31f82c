/* One traced call and its values. Asking for what is not there gives a null value, which reads as zero. */
#ifndef BLITREF_FORMATS_TRACE_CALLS_CALL_H
#define BLITREF_FORMATS_TRACE_CALLS_CALL_H

#include "formats/trace/calls/memory.h"

/* Of a function, a struct or an enum. */
typedef struct blitref_signature {
    char *name;
    size_t count;
    char **members;             /* parameters, members or enumerators */
    int64_t *values;            /* of enumerators */
    struct blitref_call *spare; /* a function's: held, with null values, for its next call */
    bool bound;                 /* the rest is for whoever replays the function, and is filled in once */
    const void *handler;
    uint32_t variant;
} blitref_signature;

typedef enum blitref_value_kind {
    BLITREF_VALUE_NULL,
    BLITREF_VALUE_INTEGER, /* also booleans, enums, bit masks and addresses */
    BLITREF_VALUE_REAL,
    BLITREF_VALUE_BYTES, /* a string or a blob, followed by a NUL */
    BLITREF_VALUE_LIST,  /* an array or a struct; a pointer to one thing is an array of one */
} blitref_value_kind;

typedef struct blitref_value {
    blitref_value_kind kind;
    uint32_t count; /* of bytes or items */
    const blitref_signature *type;
    union {
        int64_t integer;
        double real;
        uint8_t *bytes;              /* a block */
        struct blitref_value *items; /* a block */
    };
} blitref_value;

/* A block. */
typedef struct blitref_call {
    blitref_signature *signature;
    uint64_t number, thread;
    bool fake; /* the tracer's own, which says what the program did by other means */
    size_t count;
    blitref_value result, arguments[];
} blitref_call;

void blitref_value_release(blitref_value *value);

const blitref_value *blitref_arg(const blitref_call *call, size_t index);
const blitref_value *blitref_item(const blitref_value *list, size_t index);

/* These look through a pointer to one thing. */
const blitref_value *blitref_member(const blitref_value *value, const char *name);
int64_t blitref_integer(const blitref_value *value);
double blitref_real(const blitref_value *value);
const char *blitref_string(const blitref_value *value); /* "" for anything else */

/* The enumerator's name, or "an unknown value". */
const char *blitref_enumerator(const blitref_value *value);

/* Every number in `count` values, in order, through arrays and structs. Gives how many were stored. */
size_t blitref_numbers(const blitref_value *values, size_t count, double *numbers, size_t room);

static inline uint64_t blitref_arg_handle(const blitref_call *call, size_t index) {
    return (uint64_t)blitref_integer(blitref_arg(call, index));
}

static inline uint32_t blitref_arg_u32(const blitref_call *call, size_t index) {
    return (uint32_t)blitref_arg_handle(call, index);
}

static inline int32_t blitref_arg_i32(const blitref_call *call, size_t index) {
    return (int32_t)blitref_arg_u32(call, index);
}

static inline uint32_t blitref_member_u32(const blitref_value *value, const char *name) {
    return (uint32_t)blitref_integer(blitref_member(value, name));
}

/* blitref_numbers of the arguments from `first` on. */
size_t blitref_arg_numbers(const blitref_call *call, size_t first, double *numbers, size_t room);

/* The whole part; 0 for what has none that fits. */
int64_t blitref_whole(double number);

/* Whether `name` is among words that are parted by spaces. A word that ends in '*' is a prefix. */
bool blitref_name_among(const char *name, const char *words);

#endif
