/* GLSL and GLSL ES source to tapes. A shader is run once, on symbols: calls are inlined, loops unrolled, and
 * both sides of a branch are taken and joined by selects. */
#ifndef BLITREF_FORMATS_TRACE_GLSL_PROGRAM_H
#define BLITREF_FORMATS_TRACE_GLSL_PROGRAM_H

#include "formats/trace/frame/replay.h"

/* The first uniforms of every program, which are OpenGL's own state. */
enum {
    BLITREF_UNIFORM_MODELVIEW = 0,
    BLITREF_UNIFORM_PROJECTION = 16,
    BLITREF_UNIFORM_TEXTURE_MATRICES = 32, /* eight */
    BLITREF_UNIFORM_POINT_SIZE = 160,
    BLITREF_UNIFORM_PROGRAM_POINT_SIZE,
    BLITREF_UNIFORM_TARGET_HEIGHT,
    BLITREF_STATE_UNIFORMS,
};

/* A unit has a rectangle texture beside its 2D one. A tape reads it as the unit this much higher. */
enum { BLITREF_RECTANGLE_UNITS = 32 };

/* Attributes' locations. The generic ones come first. */
enum {
    BLITREF_ATTRIBUTE_VERTEX = 16,
    BLITREF_ATTRIBUTE_NORMAL,
    BLITREF_ATTRIBUTE_COLOR,
    BLITREF_ATTRIBUTE_SPECULAR,
    BLITREF_ATTRIBUTE_TEXTURE, /* eight */
    BLITREF_ATTRIBUTE_VERTEX_ID = 28,
    BLITREF_ATTRIBUTE_INSTANCE_ID,
    BLITREF_ATTRIBUTES,
};

typedef enum blitref_glsl_role {
    BLITREF_GLSL_UNIFORM,
    BLITREF_GLSL_BLOCK,
    BLITREF_GLSL_ATTRIBUTE,
    BLITREF_GLSL_VARYING,
} blitref_glsl_role;

/* A name that a program shows to the outside. A struct shows each member, as in "light[1].color". */
typedef struct blitref_glsl_symbol {
    blitref_glsl_role role;
    const char *name;
    uint32_t first;   /* of its scalars, or of the tape's inputs */
    uint32_t size;    /* scalars in one element */
    uint32_t length;  /* elements; for an attribute, locations */
    int64_t location; /* a block's binding; -1: none yet */
} blitref_glsl_symbol;

typedef struct blitref_glsl_scalar {
    double value;
    uint32_t block; /* 0, or 1 + the index of its block's symbol */
    uint32_t offset;
    bool is_float;
} blitref_glsl_scalar;

/* It starts zeroed. A tape with no instructions and no doubt is a stage that the program lacks. */
typedef struct blitref_glsl_program {
    blitref_tape vertex, fragment;
    blitref_glsl_symbol *symbols;
    blitref_glsl_scalar *scalars;
    uint32_t symbol_count, scalar_count, varying_count, attribute_count;
    uint64_t flat[BLITREF_MAX_TAPE_INPUTS / 64];
} blitref_glsl_program;

/* Compiles the fragment stage first, then the vertex stage. What is not understood gives the tape a doubt. */
void blitref_glsl_compile(blitref_replay *replay, blitref_glsl_program *program, bool fragment, bool es,
                          const char *const *sources, size_t count);
void blitref_glsl_program_free(blitref_glsl_program *program);

/* NULL if there is none. `length` is that of the name. */
blitref_glsl_symbol *blitref_glsl_find(const blitref_glsl_program *program, blitref_glsl_role role,
                                       const char *name, size_t length);

#endif
