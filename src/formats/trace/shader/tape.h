/* A shader as a tape: a straight list of scalar instructions, each of which reads only earlier ones. GLSL,
 * Direct3D's bytecode and the fixed functions all become one, so a shader is judged by what it computes.
 * Adding an instruction folds constants and finds an equal one that is already there. */
#ifndef BLITREF_FORMATS_TRACE_SHADER_TAPE_H
#define BLITREF_FORMATS_TRACE_SHADER_TAPE_H

#include "formats/trace/shader/operations.h"

/* A fragment tape's inputs. The first eight come from the rasteriser, and the rest from the vertices. */
enum {
    BLITREF_VARYING_POSITION = 0, /* x, y, depth and 1 / w in the target */
    BLITREF_VARYING_POINT = 4,    /* s and t within a point */
    BLITREF_VARYING_FRONT = 6,
    BLITREF_VARYING_COLOR = 8,
    BLITREF_VARYING_SPECULAR = 12,
    BLITREF_VARYING_TEXTURE = 16, /* eight sets of four */
    BLITREF_VARYING_OTHERS = 48,
    BLITREF_MAX_TAPE_INPUTS = 192,
};

/* Outputs. A fragment tape has a colour and whether to discard it. A vertex tape has a position, a point's
 * size, and from BLITREF_VARYING_COLOR on the fragment tape's inputs. */
enum { BLITREF_OUTPUT_DISCARD = 4, BLITREF_OUTPUT_POINT_SIZE = 4, BLITREF_FRAGMENT_OUTPUTS = 5 };

enum { BLITREF_NODE_ZERO, BLITREF_NODE_ONE, BLITREF_MAX_TAPE = 1 << 16 };

typedef uint32_t blitref_node; /* an instruction's index */

/* It starts zeroed, and needs a reset before use. */
typedef struct blitref_tape {
    blitref_heap *heap;
    blitref_instruction *code;
    uint32_t count;
    blitref_node *table; /* finds equal instructions; 0 is empty */
    uint32_t table_size;
    const char *doubt; /* why it cannot be run, if it cannot */
    blitref_node outputs[BLITREF_MAX_TAPE_INPUTS];
    uint32_t output_count;
    uint8_t inputs[BLITREF_MAX_TAPE_INPUTS]; /* once pruned: those that it reads */
    uint32_t input_count;
    uint64_t digest; /* once pruned; else 0 */
} blitref_tape;

void blitref_tape_reset(blitref_tape *tape, blitref_heap *heap, uint32_t output_count);
void blitref_tape_free(blitref_tape *tape);

blitref_node blitref_tape_add(blitref_tape *tape, blitref_instruction instruction);
blitref_node blitref_tape_constant(blitref_tape *tape, double value);
blitref_node blitref_tape_input(blitref_tape *tape, uint32_t index);
blitref_node blitref_tape_uniform(blitref_tape *tape, uint32_t index);
blitref_node blitref_tape_unknown(blitref_tape *tape, const char *reason);
blitref_node blitref_tape_apply(blitref_tape *tape, blitref_operation operation, blitref_node a,
                                blitref_node b);
blitref_node blitref_tape_select(blitref_tape *tape, blitref_node condition, blitref_node yes,
                                 blitref_node no);
blitref_node blitref_tape_saturate(blitref_tape *tape, blitref_node value);
blitref_node blitref_tape_mix(blitref_tape *tape, blitref_node from, blitref_node to, blitref_node share);

/* `where` is the texture unit, u, v, and the bias or the level. */
void blitref_tape_sample(blitref_tape *tape, blitref_sample_kind kind, const blitref_node where[4],
                         blitref_node texel[4]);

static inline bool blitref_tape_is_constant(const blitref_tape *tape, blitref_node node) {
    return node < tape->count && tape->code[node].operation == BLITREF_DO_CONSTANT;
}

/* 0 for what is no constant. */
static inline double blitref_tape_value(const blitref_tape *tape, blitref_node node) {
    return blitref_tape_is_constant(tape, node) ? tape->code[node].value : 0;
}

/* Keeps only what the outputs need. Nothing can be added afterwards. */
void blitref_tape_prune(blitref_tape *tape);

/* Equal for tapes that compute the same. */
uint64_t blitref_tape_digest(const blitref_tape *tape);

/* What is known at one draw, or in one primitive. Each part may be NULL. */
typedef struct blitref_knowledge {
    double (*uniform)(const void *context, uint32_t index);
    double (*texture_size)(const void *context, double unit, uint32_t axis);
    /* A channel that is the same all over the unit's texture, or -1. */
    double (*only_texel)(const void *context, double unit, uint32_t channel);
    const void *context;
    const blitref_interval *inputs;
    const blitref_tape *reader; /* the pruned fragment tape; varyings that it does not read are left out */
    bool keeps_uniforms;        /* those but 0 and 1 are not folded in, and get their `value` later */
} blitref_knowledge;

static inline bool blitref_keeps_uniform(const blitref_knowledge *known, double value) {
    return known->keeps_uniforms && value != 0 && value != 1;
}

/* Makes `to` the pruned tape that is left of `from` with this knowledge. */
void blitref_tape_specialize(const blitref_tape *from, const blitref_knowledge *known, blitref_tape *to);

/* Fills `values`, one for each instruction. Every texel reads as 1. */
void blitref_tape_run(const blitref_tape *tape, const double *inputs, double *values);

/* After blitref_tape_run: the range that a GPU may get in place of each value. */
void blitref_tape_bound(const blitref_tape *tape, const double *values, blitref_interval *ranges);

#endif
