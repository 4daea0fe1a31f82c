/* The inside of the GLSL compiler. It works straight from the tokens, and gives up by a long jump. */
#ifndef BLITREF_FORMATS_TRACE_GLSL_COMPILER_H
#define BLITREF_FORMATS_TRACE_GLSL_COMPILER_H

#include "formats/trace/glsl/program.h"

#include <setjmp.h>
#include <string.h>

enum {
    GLSL_MAX_STEPS = 1 << 25,
    GLSL_MAX_BYTES = 1 << 27,
    GLSL_MAX_DEPTH = 200,
    GLSL_MAX_SCALARS = 1 << 16, /* in one variable */
    GLSL_MAX_PARAMETERS = 32,
    GLSL_MAX_TURNS = 4096,       /* of a loop */
    GLSL_MAX_UNKNOWN_TURNS = 64, /* of one whose end depends on uniforms or inputs */
};

typedef enum glsl_token_kind { GLSL_END, GLSL_NAME, GLSL_NUMBER, GLSL_SIGN } glsl_token_kind;

typedef struct glsl_token {
    const char *text;
    glsl_token_kind kind;
    bool starts_line, after_space;
} glsl_token;

typedef struct glsl_tokens {
    glsl_token *items;
    size_t count, capacity;
} glsl_tokens;

/* In the order in which they convert to one another. */
typedef enum glsl_base {
    GLSL_VOID,
    GLSL_BOOL,
    GLSL_INT,
    GLSL_UINT,
    GLSL_FLOAT,
    GLSL_SAMPLER,
    GLSL_RECTANGLE_SAMPLER,
    GLSL_OTHER_SAMPLER,
    GLSL_STRUCT,
    GLSL_ANY, /* for the built-in functions that are written in GLSL */
} glsl_base;

typedef struct glsl_type {
    glsl_base base;
    uint32_t rows, columns;
    uint32_t length; /* 0: no array */
    const struct glsl_struct *members;
} glsl_type;

enum { GLSL_UNSIZED = GLSL_MAX_SCALARS + 1 }; /* a length that the initialiser gives */

typedef struct glsl_member {
    const char *name;
    glsl_type type;
    bool copied_out; /* of a parameter */
    uint32_t offset; /* in a block: it starts no earlier */
    struct glsl_member *next;
} glsl_member;

typedef struct glsl_struct {
    const char *name;
    glsl_member *first;
    uint32_t size, depth;
    struct glsl_struct *next;
} glsl_struct;

typedef struct glsl_variable {
    const char *name;
    glsl_type type;
    blitref_node *nodes;
    blitref_node live;   /* where it was declared; under that same condition a store needs no select */
    const char *varying; /* the name by which the next stage reads it, or NULL */
    struct glsl_variable *next;
} glsl_variable;

typedef struct glsl_value {
    glsl_type type;
    blitref_node *nodes;
    glsl_variable *variable; /* NULL: it cannot be stored to */
    blitref_node *home;      /* NULL, or what `swizzle` picks from; else `nodes` are the variable's own */
    uint8_t swizzle[4];
} glsl_value;

typedef struct glsl_function {
    const char *name;
    glsl_type result;
    glsl_member *parameters;
    size_t body;
    struct glsl_function *next;
} glsl_function;

typedef struct glsl_compiler {
    blitref_replay *replay;
    blitref_glsl_program *program;
    blitref_tape *tape;
    bool fragment, es;
    jmp_buf escape;
    void *arena;
    size_t arena_left, bytes;
    int64_t steps;
    int32_t depth;

    glsl_tokens tokens; /* the last is GLSL_END */
    size_t at;
    glsl_struct *structs;
    glsl_function *functions;
    glsl_variable *variables, *globals, *color;

    /* Conditions: that this statement runs, that the loop was left or its turn ended, that the function
     * returned, that the fragment was discarded, and that a loop went on for longer than it was unrolled. */
    blitref_node live, broken, continued, returned, discarded, overrun;
    glsl_value *result; /* of the function in hand */
} glsl_compiler;

/* compiler.c */
_Noreturn void blitref_glsl_fail(glsl_compiler *g, const char *what);
void *blitref_glsl_allocate(glsl_compiler *g, size_t size);
void blitref_glsl_spend(glsl_compiler *g, int64_t steps);
void blitref_glsl_descend(glsl_compiler *g);
void blitref_glsl_release(glsl_compiler *g);
const glsl_token *blitref_glsl_next(glsl_compiler *g);
const char *blitref_glsl_name(glsl_compiler *g);
bool blitref_glsl_take(glsl_compiler *g, const char *text);
void blitref_glsl_expect(glsl_compiler *g, const char *text);
void blitref_glsl_skip_brackets(glsl_compiler *g);

static inline const char *blitref_glsl_peek(const glsl_compiler *g, size_t ahead) {
    return g->at + ahead < g->tokens.count ? g->tokens.items[g->at + ahead].text : "";
}

static inline bool blitref_glsl_sees(const glsl_compiler *g, const char *text) {
    return strcmp(blitref_glsl_peek(g, 0), text) == 0;
}

/* tokens.c and preprocess.c */
void blitref_glsl_push(glsl_compiler *g, glsl_tokens *tokens, glsl_token token);
glsl_tokens blitref_glsl_tokenize(glsl_compiler *g, const char *source);
double blitref_glsl_number(const char *text, glsl_base *base);
int32_t blitref_glsl_precedence(const char *sign); /* 0: no binary operator */
void blitref_glsl_preprocess(glsl_compiler *g, const char *source);

/* values.c */
uint32_t blitref_glsl_size(glsl_type type);
glsl_value blitref_glsl_value(glsl_compiler *g, glsl_type type);
glsl_value blitref_glsl_scalar_value(glsl_compiler *g, glsl_base base, blitref_node node);
glsl_value blitref_glsl_copy(glsl_compiler *g, glsl_value value);
blitref_node blitref_glsl_convert(glsl_compiler *g, blitref_node node, glsl_base from, glsl_base to);
blitref_node blitref_glsl_not(glsl_compiler *g, blitref_node a);
blitref_node blitref_glsl_and(glsl_compiler *g, blitref_node a, blitref_node b);
blitref_node blitref_glsl_or(glsl_compiler *g, blitref_node a, blitref_node b);
glsl_value blitref_glsl_each(glsl_compiler *g, blitref_operation operation, glsl_value a, glsl_value b);
glsl_value blitref_glsl_choose(glsl_compiler *g, glsl_value condition, glsl_value yes, glsl_value no);
glsl_value blitref_glsl_binary(glsl_compiler *g, const char *sign, glsl_value a, glsl_value b);
glsl_value blitref_glsl_construct(glsl_compiler *g, glsl_type type, const glsl_value *args, size_t count);
void blitref_glsl_store(glsl_compiler *g, glsl_value to, glsl_value from);

/* declarations.c and interface.c */
typedef struct glsl_qualifiers {
    bool in, out, uniform, flat, std140, upper_left, integer_centers;
    int64_t location, binding; /* -1: none */
    int64_t offset;
} glsl_qualifiers;

bool blitref_glsl_read_type(glsl_compiler *g, glsl_type *type); /* false if none is next */
bool blitref_glsl_declaration(glsl_compiler *g);                /* likewise */
glsl_variable *blitref_glsl_declare(glsl_compiler *g, const char *name, glsl_value value);
glsl_variable *blitref_glsl_variable(glsl_compiler *g, const char *name);
void blitref_glsl_connect(glsl_compiler *g, const glsl_qualifiers *qualifiers, const char *name,
                          glsl_variable *variable);
void blitref_glsl_connect_block(glsl_compiler *g, const glsl_qualifiers *qualifiers, glsl_value block);

/* expressions.c, statements.c and builtins.c */
glsl_value blitref_glsl_assignment(glsl_compiler *g);
glsl_value blitref_glsl_expression(glsl_compiler *g);
int64_t blitref_glsl_constant(glsl_compiler *g);
void blitref_glsl_statement(glsl_compiler *g);
glsl_value blitref_glsl_call(glsl_compiler *g, const char *name, const glsl_value *args, size_t count);
glsl_value blitref_glsl_builtin(glsl_compiler *g, const char *name, const glsl_value *args, size_t count);
extern const char blitref_glsl_library[];

#endif
