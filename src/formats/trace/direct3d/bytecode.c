/* Shader bytecode, models 1 to 3, to a tape. Flow control and relative addressing are not modelled. */
#include "formats/trace/direct3d/device.h"

#include "base/reader.h"

typedef enum opcode {
    NOP,
    MOV,
    ADD,
    SUB,
    MAD,
    MUL,
    RCP,
    RSQ,
    DP3,
    DP4,
    MIN,
    MAX,
    SLT,
    SGE,
    EXP,
    LOG,
    LRP = 18,
    FRC,
    M4X4,
    M4X3,
    M3X4,
    M3X3,
    M3X2,
    DCL = 31,
    POW,
    ABS = 35,
    TEXKILL = 65,
    TEX,
    CND = 80,
    DEF,
    CMP = 88,
    DP2ADD = 90,
    COMMENT = 0xfffe,
    END,
} opcode;

typedef enum bank {
    TEMPORARY,
    INPUT,
    CONSTANT,
    TEXTURE,
    POSITION,
    COLOR,
    OUTPUT,
    TARGET = 8,
    SAMPLER = 10,
    BANKS
} bank;

enum {
    RELATIVE = 1 << 13,
    SATURATE = 1 << 20,
    PROJECTED = 1 << 16,
    BIASED = 2 << 16,
    FLAT_SAMPLER = 2,
    REGISTERS = 32,
    MOST_OPERANDS = 5
};

typedef struct vector {
    blitref_node at[4];
} vector;

/* A block. */
typedef struct shader {
    blitref_tape *tape;
    bool pixel;
    uint32_t version; /* 0x104 for 1.4 */
    vector registers[BANKS][REGISTERS], constants[CONSTANTS];
    bool defined[CONSTANTS];
    uint32_t output_slots[REGISTERS]; /* of model 3; each is 1 + the slot */
} shader;

static bank bank_of(uint32_t token) {
    return (token >> 28 & 7) | (token >> 8 & 0x18);
}

static blitref_node apply(const shader *s, blitref_operation operation, blitref_node a, blitref_node b) {
    return blitref_tape_apply(s->tape, operation, a, b);
}

static blitref_node scaled(const shader *s, blitref_node a, double factor, double offset) {
    return apply(s, BLITREF_DO_ADD, apply(s, BLITREF_DO_MULTIPLY, a, blitref_tape_constant(s->tape, factor)),
                 blitref_tape_constant(s->tape, offset));
}

static vector *register_of(shader *s, uint32_t token) {
    const uint32_t number = token & 0x7ff;
    const bank b = bank_of(token);
    if (token & RELATIVE || b >= BANKS || number >= (b == CONSTANT ? CONSTANTS : REGISTERS) ||
        (b > OUTPUT && b != TARGET && b != SAMPLER)) {
        s->tape->doubt = "that kind of register in a shader";
        return &s->registers[SAMPLER][0];
    }
    for (uint32_t i = 0; b == CONSTANT && !s->defined[number] && i < 4; i++)
        s->constants[number].at[i] =
            blitref_tape_uniform(s->tape, 4 * (number + (s->pixel ? CONSTANTS : 0)) + i);
    return b == CONSTANT ? &s->constants[number] : &s->registers[b][number];
}

static vector read_source(shader *s, uint32_t token) {
    enum { ABSOLUTE = 11 };
    static const double modifiers[][2] = {{1, 0},  {-1, 0},   {1, -0.5}, {-1, 0.5}, {2, -1},
                                          {-2, 1}, {-1, 1},   {2, 0},    {-2, 0},   [ABSOLUTE] = {1, 0},
                                          {-1, 0}, [15] = {0}};
    const uint32_t modifier = token >> 24 & 15;
    const vector *from = register_of(s, token);
    vector out;
    if (modifiers[modifier][0] == 0)
        s->tape->doubt = "that modifier in a shader";
    for (uint32_t i = 0; i < 4; i++) {
        const blitref_node node = from->at[token >> (16 + 2 * i) & 3];
        out.at[i] = scaled(s, modifier >= ABSOLUTE ? apply(s, BLITREF_DO_ABS, node, 0) : node,
                           modifiers[modifier][0], modifiers[modifier][1]);
    }
    return out;
}

static void write_result(shader *s, uint32_t token, vector value) {
    const int32_t shift = (int32_t)(token >> 24 & 7) - (int32_t)(token >> 24 & 8);
    vector *to = register_of(s, token);
    for (uint32_t i = 0; i < 4; i++) {
        const blitref_node node = scaled(s, value.at[i], shift < 0 ? 1.0 / (1 << -shift) : 1 << shift, 0);
        if (token >> (16 + i) & 1)
            to->at[i] = token & SATURATE ? blitref_tape_saturate(s->tape, node) : node;
    }
}

static blitref_node dot(const shader *s, vector a, vector b, uint32_t count) {
    blitref_node sum = BLITREF_NODE_ZERO;
    for (uint32_t i = 0; i < count; i++)
        sum = apply(s, BLITREF_DO_ADD, sum, apply(s, BLITREF_DO_MULTIPLY, a.at[i], b.at[i]));
    return sum;
}

static blitref_node compute(shader *s, opcode op, const uint32_t *tokens, const vector *in, uint32_t i) {
    static const blitref_operation plain[] = {
        [ADD] = BLITREF_DO_ADD,  [SUB] = BLITREF_DO_SUBTRACT, [MUL] = BLITREF_DO_MULTIPLY,
        [MIN] = BLITREF_DO_MIN,  [MAX] = BLITREF_DO_MAX,      [SLT] = BLITREF_DO_LESS,
        [EXP] = BLITREF_DO_EXP2, [ABS] = BLITREF_DO_ABS};
    const blitref_node a = in[0].at[i], b = in[1].at[i], c = in[2].at[i],
                       size = apply(s, BLITREF_DO_ABS, in[0].at[3], 0);
    if (op < BLITREF_COUNT(plain) && plain[op])
        return apply(s, plain[op], op == EXP ? in[0].at[3] : a, b);
    if (op >= M4X4 && op <= M3X2)
        return dot(s, in[0], read_source(s, tokens[2] + i), op <= M4X3 ? 4 : 3);
    switch (op) {
    case MOV:
        return a;
    case MAD:
        return apply(s, BLITREF_DO_ADD, apply(s, BLITREF_DO_MULTIPLY, a, b), c);
    case RCP:
    case RSQ:
        return apply(s, BLITREF_DO_DIVIDE, BLITREF_NODE_ONE,
                     op == RCP ? in[0].at[3] : apply(s, BLITREF_DO_SQRT, size, 0));
    case DP3:
    case DP4:
        return dot(s, in[0], in[1], op == DP3 ? 3 : 4);
    case DP2ADD:
        return apply(s, BLITREF_DO_ADD, dot(s, in[0], in[1], 2), c);
    case SGE:
        return scaled(s, apply(s, BLITREF_DO_LESS, a, b), -1, 1);
    case LOG:
    case POW:
        return apply(s, op == LOG ? BLITREF_DO_LOG2 : BLITREF_DO_POW, size, in[1].at[3]);
    case LRP:
        return blitref_tape_mix(s->tape, c, b, a);
    case FRC:
        return apply(s, BLITREF_DO_SUBTRACT, a, apply(s, BLITREF_DO_FLOOR, a, 0));
    case CND:
        return blitref_tape_select(s->tape, apply(s, BLITREF_DO_LESS, blitref_tape_constant(s->tape, 0.5), a),
                                   b, c);
    case CMP:
        return blitref_tape_select(s->tape, apply(s, BLITREF_DO_LESS, a, BLITREF_NODE_ZERO), c, b);
    default:
        s->tape->doubt = "flow control or a rare instruction in a shader";
        return BLITREF_NODE_ZERO;
    }
}

static vector inputs_from(const shader *s, uint32_t first) {
    vector out;
    for (uint32_t i = 0; i < 4; i++)
        out.at[i] = first < BLITREF_VARYING_OTHERS || (!s->pixel && first < 4 * SLOTS)
                        ? blitref_tape_input(s->tape, first + i)
                        : blitref_tape_unknown(s->tape, "that input of a shader");
    return out;
}

/* The varying of a slot; past the last for one that has none. */
static uint32_t varying_of(uint32_t slot) {
    return slot >= SLOT_COLOR && slot < SLOT_NORMAL ? BLITREF_VARYING_COLOR + 4 * (slot - SLOT_COLOR)
                                                    : BLITREF_VARYING_OTHERS;
}

static void declare(shader *s, const uint32_t *tokens) {
    const uint32_t slot = blitref_d3d_slot_of(tokens[0] & 31, tokens[0] >> 16 & 15);
    const bank b = bank_of(tokens[1]);
    if (b == SAMPLER && (tokens[0] >> 27 & 15) != FLAT_SAMPLER)
        s->tape->doubt = "a sampler that is not 2D";
    else if (b == OUTPUT)
        s->output_slots[tokens[1] % REGISTERS] = slot + 1;
    else if (b == INPUT && (!s->pixel || s->version >= 0x300))
        write_result(s, tokens[1],
                     inputs_from(s, s->pixel       ? varying_of(slot)
                                    : slot < SLOTS ? 4 * slot
                                                   : BLITREF_MAX_TAPE_INPUTS));
}

/* Before model 2, the register that is written names the sampler. */
static void sample(shader *s, uint32_t instruction, const uint32_t *tokens, uint32_t count) {
    const vector at = count > 1 ? read_source(s, tokens[1]) : *register_of(s, tokens[0]);
    blitref_node where[4] = {blitref_tape_constant(s->tape, tokens[count > 2 ? 2 : 0] % SAMPLERS), at.at[0],
                             at.at[1], instruction & BIASED ? at.at[3] : BLITREF_NODE_ZERO};
    for (size_t i = 1; instruction & PROJECTED && i <= 2; i++)
        where[i] = apply(s, BLITREF_DO_DIVIDE, where[i], at.at[3]);
    vector texel, picked;
    blitref_tape_sample(s->tape, BLITREF_SAMPLE_BIASED, where, texel.at);
    for (uint32_t i = 0; i < 4; i++)
        picked.at[i] = texel.at[count > 2 ? tokens[2] >> (16 + 2 * i) & 3 : i];
    write_result(s, tokens[0], picked);
}

static void run(shader *s, uint32_t instruction, const uint32_t *tokens, uint32_t count) {
    const opcode op = instruction & 0xffff;
    vector in[MOST_OPERANDS] = {0}, out;
    if (op == DCL) {
        declare(s, tokens);
    } else if (op == DEF) {
        s->defined[tokens[0] % CONSTANTS] = true;
        for (size_t i = 0; i < 4; i++)
            s->constants[tokens[0] % CONSTANTS].at[i] = blitref_tape_constant(
                s->tape, blitref_number_read((const uint8_t *)&tokens[1 + i], BLITREF_FLOAT32, false));
    } else if (op == TEX) {
        sample(s, instruction, tokens, count);
    } else if (op == TEXKILL) {
        blitref_node *discard = &s->tape->outputs[BLITREF_OUTPUT_DISCARD];
        for (uint32_t i = 0; i < (s->version < 0x200 ? 3 : 4); i++)
            if (tokens[0] >> (16 + i) & 1)
                *discard = blitref_tape_select(
                    s->tape, *discard, BLITREF_NODE_ONE,
                    apply(s, BLITREF_DO_LESS, register_of(s, tokens[0])->at[i], BLITREF_NODE_ZERO));
    } else if (op != NOP) {
        for (uint32_t i = 1; i < count; i++)
            in[i - 1] = read_source(s, tokens[i]);
        for (uint32_t i = 0; i < 4; i++)
            out.at[i] = compute(s, op, tokens, in, i);
        write_result(s, tokens[0], out);
    }
}

static void finish(shader *s) {
    blitref_node *outputs = s->tape->outputs;
    if (s->pixel) {
        memcpy(outputs, s->registers[s->version < 0x200 ? TEMPORARY : TARGET], sizeof(vector));
        return;
    }
    memcpy(outputs, s->registers[POSITION], sizeof(vector));
    outputs[BLITREF_OUTPUT_POINT_SIZE] = s->registers[POSITION][2].at[0];
    for (uint32_t i = 0; i < 8; i++)
        outputs[BLITREF_VARYING_COLOR + i] =
            blitref_tape_saturate(s->tape, s->registers[COLOR][i / 4].at[i % 4]);
    for (uint32_t i = 0; i < REGISTERS; i++) {
        const uint32_t slot = s->version >= 0x300 ? s->output_slots[i] - 1 : SLOT_TEXTURE + i;
        if (slot < SLOT_NORMAL)
            memcpy(outputs + (slot == SLOT_POSITION ? 0 : varying_of(slot)), &s->registers[OUTPUT][i],
                   sizeof(vector));
    }
}

static void read_instructions(shader *s, blitref_reader *in) {
    enum { COISSUED = 1 << 30 };
    for (uint32_t token = blitref_read_u32(in); token != END && !s->tape->doubt;
         token = blitref_read_u32(in)) {
        uint32_t operands[MOST_OPERANDS] = {0}, count = 0;
        if ((token & 0xffff) == COMMENT) {
            blitref_take(in, 4 * (size_t)(token >> 16 & 0x7fff));
            continue;
        }
        /* Every operand has its top bit set, but for the numbers of a definition. */
        while (count < MOST_OPERANDS && blitref_remaining(in) >= 4 &&
               ((token & 0xffff) == DEF || in->data[in->pos + 3] >> 7))
            operands[count++] = blitref_read_u32(in);
        if (in->overrun || token >> 28)
            s->tape->doubt = token & COISSUED ? "a pair of instructions in a shader"
                                              : "flow control or a rare instruction in a shader";
        run(s, token, operands, count);
    }
}

void blitref_d3d_translate(blitref_replay *replay, const blitref_value *code, bool pixel,
                           blitref_tape *tape) {
    blitref_tape_reset(tape, &replay->heap, pixel ? BLITREF_FRAGMENT_OUTPUTS : BLITREF_MAX_TAPE_INPUTS);
    shader *s = code->kind == BLITREF_VALUE_BYTES ? blitref_block(&replay->heap, sizeof *s, NULL) : NULL;
    if (!s) {
        tape->doubt = "a shader that the trace does not hold";
        return;
    }
    blitref_reader in = {code->bytes, code->count};
    s->tape = tape;
    s->pixel = pixel;
    s->version = blitref_read_u32(&in) & 0xffff;
    for (uint32_t i = 0; pixel && s->version < 0x300 && i < STAGES; i++) {
        s->registers[INPUT][i] = inputs_from(s, varying_of(i < 2 ? SLOT_COLOR + i : SLOTS));
        s->registers[TEXTURE][i] = inputs_from(s, varying_of(SLOT_TEXTURE + i));
    }
    read_instructions(s, &in);
    finish(s);
    blitref_tape_prune(tape);
    blitref_drop(s);
}
