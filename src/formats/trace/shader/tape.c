#include "formats/trace/shader/tape.h"

#include <float.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { FIRST_TABLE_SIZE = 256, UNFOLDED = BLITREF_MAX_TAPE };

static uint64_t bits_of(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static blitref_node *table_slot(const blitref_tape *tape, const blitref_instruction *wanted) {
    uint64_t hash = bits_of(wanted->value) ^ (wanted->operation + 64 * (uint64_t)wanted->index);
    for (size_t i = 0; i < 4; i++)
        hash = (hash ^ hash >> 32 ^ wanted->args[i]) * 0x9e3779b97f4a7c15U;
    for (uint32_t at = (uint32_t)(hash >> 32);; at++) {
        blitref_node *slot = &tape->table[at & (tape->table_size - 1)];
        const blitref_instruction *found = &tape->code[*slot];
        if (!*slot || (found->operation == wanted->operation && found->index == wanted->index &&
                       bits_of(found->value) == bits_of(wanted->value) && found->reason == wanted->reason &&
                       memcmp(found->args, wanted->args, sizeof found->args) == 0))
            return slot;
    }
}

/* Room for half as many instructions as the table has slots. */
static bool resize(blitref_tape *tape, uint32_t table_size) {
    if (!blitref_block_own(tape->heap, &tape->table, table_size * sizeof *tape->table) ||
        !blitref_block_own(tape->heap, &tape->code, table_size / 2 * sizeof *tape->code))
        return false;
    tape->table_size = table_size;
    memset(tape->table, 0, table_size * sizeof *tape->table);
    for (blitref_node node = 1; node < tape->count; node++)
        *table_slot(tape, &tape->code[node]) = node;
    return true;
}

void blitref_tape_reset(blitref_tape *tape, blitref_heap *heap, uint32_t output_count) {
    tape->heap = heap;
    tape->count = tape->input_count = 0;
    tape->output_count = output_count;
    tape->digest = 0;
    memset(tape->outputs, 0, sizeof tape->outputs);
    tape->doubt = resize(tape, FIRST_TABLE_SIZE) ? NULL : "a shader without memory";
    if (tape->doubt)
        return;
    tape->code[tape->count++] = (blitref_instruction){BLITREF_DO_CONSTANT};
    blitref_tape_constant(tape, 1);
}

void blitref_tape_free(blitref_tape *tape) {
    blitref_drop(tape->code);
    blitref_drop(tape->table);
    *tape = (blitref_tape){0};
}

/* An argument that the instruction merely passes on, or UNFOLDED. */
static blitref_node passed_on(const blitref_tape *tape, const blitref_instruction *in) {
    const blitref_node a = in->args[0], b = in->args[1];
    switch (in->operation) {
    case BLITREF_DO_ADD:
        return a == BLITREF_NODE_ZERO ? b : b == BLITREF_NODE_ZERO ? a : UNFOLDED;
    case BLITREF_DO_SUBTRACT:
        return b == BLITREF_NODE_ZERO ? a : a == b ? BLITREF_NODE_ZERO : UNFOLDED;
    case BLITREF_DO_MULTIPLY:
        if (a == BLITREF_NODE_ZERO || b == BLITREF_NODE_ZERO)
            return BLITREF_NODE_ZERO;
        return a == BLITREF_NODE_ONE ? b : b == BLITREF_NODE_ONE ? a : UNFOLDED;
    case BLITREF_DO_DIVIDE:
        return b == BLITREF_NODE_ONE ? a : UNFOLDED;
    case BLITREF_DO_SELECT:
        if (blitref_tape_is_constant(tape, a))
            return a == BLITREF_NODE_ZERO ? in->args[2] : b;
        return b == in->args[2]                                            ? b
               : b == BLITREF_NODE_ONE && in->args[2] == BLITREF_NODE_ZERO ? a
                                                                           : UNFOLDED;
    default:
        return UNFOLDED;
    }
}

blitref_node blitref_tape_add(blitref_tape *tape, blitref_instruction in) {
    if (tape->doubt || (in.operation == BLITREF_DO_CONSTANT && in.value == 0))
        return BLITREF_NODE_ZERO;
    const blitref_node same = passed_on(tape, &in);
    if (same != UNFOLDED)
        return same;
    if (in.operation >= BLITREF_DO_FLOOR && in.operation < BLITREF_DO_SELECT &&
        blitref_tape_is_constant(tape, in.args[0]) && blitref_tape_is_constant(tape, in.args[1]))
        return blitref_tape_constant(tape, blitref_operate(in.operation, tape->code[in.args[0]].value,
                                                           tape->code[in.args[1]].value, 0));
    if (2 * tape->count == tape->table_size &&
        (tape->count == BLITREF_MAX_TAPE || !resize(tape, 2 * tape->table_size))) {
        tape->doubt = "a shader of so many instructions";
        return BLITREF_NODE_ZERO;
    }
    blitref_node *slot = table_slot(tape, &in);
    if (!*slot) {
        *slot = tape->count;
        tape->code[tape->count++] = in;
    }
    return *slot;
}

blitref_node blitref_tape_constant(blitref_tape *tape, double value) {
    return blitref_tape_add(tape, (blitref_instruction){BLITREF_DO_CONSTANT, .value = value});
}

blitref_node blitref_tape_input(blitref_tape *tape, uint32_t index) {
    return index < BLITREF_MAX_TAPE_INPUTS
               ? blitref_tape_add(tape, (blitref_instruction){BLITREF_DO_INPUT, index})
               : blitref_tape_unknown(tape, "a shader with so many inputs");
}

blitref_node blitref_tape_uniform(blitref_tape *tape, uint32_t index) {
    return blitref_tape_add(tape, (blitref_instruction){BLITREF_DO_UNIFORM, index});
}

blitref_node blitref_tape_unknown(blitref_tape *tape, const char *reason) {
    return blitref_tape_add(tape, (blitref_instruction){BLITREF_DO_UNKNOWN, .reason = reason});
}

blitref_node blitref_tape_apply(blitref_tape *tape, blitref_operation operation, blitref_node a,
                                blitref_node b) {
    return blitref_tape_add(tape,
                            (blitref_instruction){operation, 0, {a, operation < BLITREF_DO_ADD ? 0 : b}});
}

blitref_node blitref_tape_select(blitref_tape *tape, blitref_node condition, blitref_node yes,
                                 blitref_node no) {
    return blitref_tape_add(tape, (blitref_instruction){BLITREF_DO_SELECT, 0, {condition, yes, no}});
}

blitref_node blitref_tape_saturate(blitref_tape *tape, blitref_node value) {
    return blitref_tape_apply(tape, BLITREF_DO_MIN,
                              blitref_tape_apply(tape, BLITREF_DO_MAX, value, BLITREF_NODE_ZERO),
                              BLITREF_NODE_ONE);
}

blitref_node blitref_tape_mix(blitref_tape *tape, blitref_node from, blitref_node to, blitref_node share) {
    const blitref_node rest = blitref_tape_apply(tape, BLITREF_DO_SUBTRACT, BLITREF_NODE_ONE, share);
    const blitref_node kept = blitref_tape_apply(tape, BLITREF_DO_MULTIPLY, from, rest);
    return blitref_tape_apply(tape, BLITREF_DO_ADD, kept,
                              blitref_tape_apply(tape, BLITREF_DO_MULTIPLY, to, share));
}

void blitref_tape_sample(blitref_tape *tape, blitref_sample_kind kind, const blitref_node where[4],
                         blitref_node texel[4]) {
    const blitref_node sample = blitref_tape_add(
        tape, (blitref_instruction){BLITREF_DO_SAMPLE, kind, {where[0], where[1], where[2], where[3]}});
    for (uint32_t channel = 0; channel < 4; channel++)
        texel[channel] = blitref_tape_add(tape, (blitref_instruction){BLITREF_DO_TEXEL, channel, {sample}});
}

uint64_t blitref_tape_digest(const blitref_tape *tape) {
    const uint64_t of_code =
        XXH3_64bits(tape->code, tape->count * sizeof *tape->code) ^ (uintptr_t)tape->doubt;
    return XXH3_64bits_withSeed(tape->outputs, tape->output_count * sizeof *tape->outputs, of_code);
}

void blitref_tape_prune(blitref_tape *tape) {
    if (tape->doubt)
        return;
    blitref_node *places = tape->table; /* first whether each is needed, then where it goes */
    memset(places, 0, tape->count * sizeof *places);
    for (uint32_t i = 0; i < tape->output_count; i++)
        places[tape->outputs[i]] = true;
    for (blitref_node node = tape->count; node-- > 0;)
        for (size_t i = 0; places[node] && i < 4; i++)
            places[tape->code[node].args[i]] = true;
    uint32_t kept = 0;
    for (blitref_node node = 0; node < tape->count; node++) {
        if (!places[node] && node > BLITREF_NODE_ONE)
            continue;
        blitref_instruction in = tape->code[node];
        places[node] = kept;
        for (size_t i = 0; i < 4; i++)
            in.args[i] = places[in.args[i]];
        if (in.operation == BLITREF_DO_INPUT)
            tape->inputs[tape->input_count++] = (uint8_t)in.index;
        tape->code[kept++] = in;
    }
    tape->count = kept;
    for (uint32_t i = 0; i < tape->output_count; i++)
        tape->outputs[i] = places[tape->outputs[i]];
    tape->digest = blitref_tape_digest(tape);
}

typedef struct translated {
    blitref_node node;
    blitref_interval range;
    bool needed;
} translated;

/* `in` has the new tape's arguments, whose ranges are `a`, `b` and `c`. */
static translated translate_in_range(blitref_tape *to, const blitref_instruction *in, blitref_interval a,
                                     blitref_interval b, blitref_interval c) {
    const blitref_interval range = blitref_operate_on_ranges(in->operation, a, b, c);
    if (range.low == range.high)
        return (translated){blitref_tape_constant(to, range.low), range};
    const bool least = in->operation == BLITREF_DO_MIN;
    if ((least || in->operation == BLITREF_DO_MAX) && (a.high <= b.low || b.high <= a.low))
        return (translated){in->args[(a.high <= b.low) != least], range};
    if (in->operation == BLITREF_DO_ABS && a.low >= 0)
        return (translated){in->args[0], range};
    return (translated){blitref_tape_add(to, *in), range};
}

static blitref_interval texel_range(const blitref_tape *tape, const blitref_instruction *in,
                                    const blitref_knowledge *known) {
    const blitref_node unit = tape->code[in->args[0]].args[0];
    const double only = known->only_texel && blitref_tape_is_constant(tape, unit)
                            ? known->only_texel(known->context, tape->code[unit].value, in->index)
                            : -1;
    return only < 0 ? (blitref_interval){0, 1} : (blitref_interval){only, only};
}

static translated translate(blitref_tape *to, const blitref_instruction *from, const translated *earlier,
                            const blitref_knowledge *known) {
    blitref_instruction in = *from;
    for (size_t i = 0; i < 4; i++)
        in.args[i] = earlier[from->args[i]].node;
    if (known->inputs && in.operation >= BLITREF_DO_FLOOR && in.operation <= BLITREF_DO_SELECT)
        return translate_in_range(to, &in, earlier[from->args[0]].range, earlier[from->args[1]].range,
                                  earlier[from->args[2]].range);
    blitref_interval range = {-DBL_MAX, DBL_MAX};
    if (in.operation == BLITREF_DO_CONSTANT)
        range.low = range.high = in.value;
    else if (in.operation == BLITREF_DO_TEXEL)
        range = texel_range(to, &in, known);
    else if (in.operation == BLITREF_DO_INPUT && known->inputs)
        range = known->inputs[in.index];
    else if (in.operation == BLITREF_DO_UNIFORM && known->uniform)
        range.low = range.high = known->uniform(known->context, in.index);
    else if (in.operation == BLITREF_DO_SIZE && known->texture_size &&
             blitref_tape_is_constant(to, in.args[0]))
        range.low = range.high = known->texture_size(known->context, to->code[in.args[0]].value, in.index);
    if (in.operation == BLITREF_DO_UNIFORM && blitref_keeps_uniform(known, range.low))
        return (translated){blitref_tape_add(to, in)};
    return (translated){
        range.low < range.high ? blitref_tape_add(to, in) : blitref_tape_constant(to, range.low), range};
}

void blitref_tape_specialize(const blitref_tape *from, const blitref_knowledge *known, blitref_tape *to) {
    blitref_tape_reset(to, from->heap, from->output_count);
    translated *nodes = from->doubt ? NULL : blitref_block(from->heap, from->count * sizeof *nodes, NULL);
    if (!nodes) {
        to->doubt = from->doubt ? from->doubt : "a shader without memory";
        return;
    }
    for (uint32_t i = 0; i < (known->reader ? BLITREF_VARYING_COLOR : from->output_count); i++)
        to->outputs[i] = from->outputs[i];
    for (uint32_t i = 0; known->reader && i < known->reader->input_count; i++)
        to->outputs[known->reader->inputs[i]] = from->outputs[known->reader->inputs[i]];
    for (uint32_t i = 0; i < to->output_count; i++)
        nodes[to->outputs[i]].needed = true;
    for (blitref_node node = from->count; node-- > 0;)
        for (size_t i = 0; nodes[node].needed && i < 4; i++)
            nodes[from->code[node].args[i]].needed = true;
    for (blitref_node node = 0; node < from->count; node++)
        if (nodes[node].needed)
            nodes[node] = translate(to, &from->code[node], nodes, known);
    for (uint32_t i = 0; i < to->output_count; i++)
        to->outputs[i] = nodes[to->outputs[i]].node;
    blitref_drop(nodes);
    blitref_tape_prune(to);
}

void blitref_tape_run(const blitref_tape *tape, const double *inputs, double *values) {
    for (blitref_node node = 0; node < tape->count; node++) {
        const blitref_instruction *in = &tape->code[node];
        if (in->operation == BLITREF_DO_MULTIPLY)
            values[node] = values[in->args[0]] * values[in->args[1]];
        else if (in->operation == BLITREF_DO_ADD)
            values[node] = values[in->args[0]] + values[in->args[1]];
        else if (in->operation >= BLITREF_DO_FLOOR && in->operation <= BLITREF_DO_SELECT)
            values[node] =
                blitref_operate(in->operation, values[in->args[0]], values[in->args[1]], values[in->args[2]]);
        else if (in->operation == BLITREF_DO_INPUT)
            values[node] = inputs[in->index];
        else
            values[node] = in->operation == BLITREF_DO_TEXEL ? 1 : in->value;
    }
}

void blitref_tape_bound(const blitref_tape *tape, const double *values, blitref_interval *ranges) {
    for (blitref_node node = 0; node < tape->count; node++) {
        const blitref_instruction *in = &tape->code[node];
        ranges[node] = (blitref_interval){values[node], values[node]};
        if (in->operation >= BLITREF_DO_FLOOR && in->operation <= BLITREF_DO_SELECT)
            ranges[node] = blitref_operation_widen(
                in->operation, blitref_operate_on_ranges(in->operation, ranges[in->args[0]],
                                                         ranges[in->args[1]], ranges[in->args[2]]));
    }
}
